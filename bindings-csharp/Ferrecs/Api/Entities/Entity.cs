using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.CRUD;

namespace Ferrecs;

/// <summary>
/// A handle to an entity: 8 bytes that find their world by themselves, and stay dead once the entity is despawned.
/// </summary>
/// <remarks>
/// Changes are queued while the world is locked. Changing a despawned entity gives
/// <see cref="ObjectDisposedException"/>. Adding what is there, removing what is not, and using a default handle or one
/// of a disposed world give <see cref="InvalidOperationException"/>.
/// </remarks>
public readonly partial record struct Entity
    : IAddRemove<Entity>, IHasTyped, IAddRemoveBoxed<Entity>, IComparable<Entity>
{
    /// <summary>A wildcard for every relation.</summary>
    public static Match Any => Match.Entity;

    /// <summary>The world that the entity lives in, or lived in.</summary>
    /// <exception cref="InvalidOperationException">The handle is a default one, or its world is disposed.</exception>
    public World World => WorldSlots.Of(this).Facade;

    /// <summary>Copies of all the components: the plain ones, then the relations, then the links.</summary>
    public IReadOnlyList<Component> Components => Component.AllOf(this);

    /// <summary>The same as <see cref="Alive"/>.</summary>
    public static implicit operator bool(Entity entity) => entity.Alive;

    /// <inheritdoc/>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool Has<T>() where T : notnull => ColumnCache<T>.Has(this);

    /// <summary>Whether there is a component of the type that the match, which may be a wildcard, selects.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool Has<T>(Match match) => match.IsPlain ? ColumnCache<T>.Has(this) : Reading.Has<T>(this, match);

    /// <inheritdoc/>
    public bool Has<T>(Link<T> link) where T : class => Has<T>(Match.Link(link.Object));

    /// <summary>The plain component, in place.</summary>
    /// <remarks>After a structural change the reference may be stale, but it is always safe to use.</remarks>
    /// <exception cref="InvalidOperationException">The entity has no such component.</exception>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ref C Ref<C>()
    {
        if (ColumnCache<C>.Find(this, out int row) is { } column && (uint)row < (uint)column.Length)
        {
            return ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(column), (uint)row);
        }

        return ref Reading.Ref<C>(this);
    }

    /// <summary>The component with a key, in place.</summary>
    /// <exception cref="InvalidOperationException">
    /// The entity has no such component, or the match is a wildcard.
    /// </exception>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ref C Ref<C>(Match match) where C : notnull =>
        ref match.IsPlain ? ref Ref<C>() : ref Reading.Ref<C>(this, match);

    /// <summary>A link's value, in place. Assigning to it does not change the link's key.</summary>
    /// <exception cref="InvalidOperationException">The entity has no such link.</exception>
    public ref L Ref<L>(Link<L> link) where L : class => ref Reading.Ref<L>(this, link);

    /// <summary>The component, in place, added first if it is absent.</summary>
    /// <exception cref="InvalidOperationException">
    /// It is absent and the world is locked. The addition is queued all the same.
    /// </exception>
    public ref C Ensure<C>(C defaultValue = default, Match match = default) where C : struct
    {
        if ((match.IsWildcard || !Has<C>(match)) && !With(defaultValue, match).Has<C>(match))
        {
            throw Keys.IsRelation(match.Key) && !new Entity(match.Key).Alive
                ? Errors.Dead(new Entity(match.Key))
                : new InvalidOperationException(
                $"{this} has no {typeof(C).Name} yet, because the world is locked and adding it was queued. " +
                "Call Ensure before the lock or runner.");
        }

        return ref Ref<C>(match);
    }

    /// <summary>Copies of all the components that the match selects.</summary>
    public T[] Get<T>(Match match) => Reading.Copies<T>(this, match);

    /// <summary>Despawns the entity and removes every relation to it.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Despawn()
    {
        if (!QuickChange.Despawn(WorldSlots.Occupant(this), this))
        {
            Despawning.One(WorldSlots.Of(this), this);
        }
    }

    /// <inheritdoc/>
    public bool Has(Type type, Match match) => Alive && Reading.Find(this, type, match, out _, out _) is not null;

    /// <inheritdoc/>
    public bool Get([MaybeNullWhen(false)] out object value, Type type, Match match = default) =>
        Reading.TryBox(this, type, match, out value);

    /// <inheritdoc/>
    public object? Get(Type type, Match match = default) => Get(out object? value, type, match) ? value : null;

    /// <inheritdoc/>
    public void Set(object value, Match match = default)
    {
        ArgumentNullException.ThrowIfNull(value);
        ComponentType.Of(value.GetType()).AddBoxed(this, value, match);
    }

    /// <inheritdoc/>
    public Entity Clear(Type type, Match match = default) =>
        Changing.Remove(
            this, ComponentType.Of(type), match, match.IsWildcard ? RemoveConflict.Allow : RemoveConflict.Strict);

    /// <summary>Orders by generation, then world, then index.</summary>
    public int CompareTo(Entity other) => _raw.CompareTo(other._raw);

    /// <summary>The handle and the types and keys of its components. It never throws.</summary>
    public string Dump() => Alive
        ? $"{this} {string.Join(" ", Components.Select(TypeAndKey))}"
        : $"{this} -DEAD-";

    private static string TypeAndKey(Component held) =>
        held.Match.IsPlain ? $"<{held.Type}>" : $"<{held.Type}> >> {held.Match}";

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Entity With<T>(T value, Match match) =>
        match.IsDirect && QuickChange.Add(this, value, key: match.Key) ? this : Changing.Add(this, value, match);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Entity Without<T>(Match match, RemoveConflict mode = default) =>
        match.IsDirect && QuickChange.Remove(this, Label<T>.Value with { High = match.Key })
            ? this
            : Changing.Remove(this, ComponentType<T>.Instance, match, mode);

    /// <summary>Lets <see cref="Entity"/> and <see cref="EntityRef"/> share the text of their fluent members.</summary>
    private static Entity After(Entity changed) => changed;
}

using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs;

/// <summary>Reaches one plain component of any entity of one world, sooner than the entity's own members do.</summary>
/// <remarks>
/// <see cref="World.Lookup{T}"/> gives one. It follows every change to its world, so keep it in a field or pass it to a
/// loop. Each member does what the same member of <see cref="Entity"/> does, and counts an entity of another world as
/// dead.
/// </remarks>
public sealed class ComponentLookup<T> : IColumnReader where T : notnull
{
    private readonly WorldCore _world;
    private readonly uint _tag;
    private Record[] _records = [];
    private T[]?[] _columns = [];
    private byte[] _answers = [];

    internal ComponentLookup(WorldCore world) => (_world, _tag) = (world, (uint)world.Tag);

    /// <summary>The component, in place.</summary>
    /// <remarks>After a structural change the reference may be stale, but it is always safe to use.</remarks>
    /// <exception cref="InvalidOperationException">The entity has no such component.</exception>
    [SuppressMessage("Design", "CA1043", Justification = "An entity is the key of its components.")]
    public ref T this[Entity entity]
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get
        {
            if (ColumnCache<T>.Find(_records, IndexOf(entity), _columns, entity, out uint row) is { } column &&
                row < (uint)column.Length)
            {
                // SAFETY: the row was checked, and the array's type is exactly `T[]`.
                return ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(column), row);
            }

            return ref Search(entity);
        }
    }

    /// <summary>Whether the entity lives in this world and has the component.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool Has(Entity entity) =>
        ColumnCache<T>.TryAsk(_records, IndexOf(entity), _answers, entity, out bool has) ? has : SearchWhether(entity);

    /// <summary>
    /// The component for reading, which does not count as a change. A shared type may come from a base.
    /// </summary>
    /// <exception cref="InvalidOperationException">The entity has no such component.</exception>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ref readonly T Read(Entity entity)
    {
        if (ColumnCache<T>.Find(_records, IndexOf(entity), _columns, entity, out uint row) is { } column &&
            row < (uint)column.Length)
        {
            // SAFETY: the row was checked, and the array's type is exactly `T[]`.
            return ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(column), row);
        }

        return ref SearchToRead(entity);
    }

    /// <summary>Copies the component that <see cref="Read"/> would give, if there is one.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool TryRead(Entity entity, [MaybeNullWhen(false)] out T value)
    {
        ref T found =
            ref ColumnCache<T>.Find(_records, IndexOf(entity), _columns, entity, out uint row) is { } column &&
            row < (uint)column.Length
            ? ref Arrays.At(column, (int)row)
            : ref SearchOrNull(entity);
        value = Unsafe.IsNullRef(ref found) ? default : found;
        return !Unsafe.IsNullRef(ref found);
    }

    void IColumnReader.Refresh()
    {
        _records = WorldSlots.UncheckedRecordsOf(_world);
        (_columns, _answers) = _world.IsDisposed ? ([], []) : ColumnCache<T>.TablesOf(_world.Slot);
    }

    /// <summary>Of another world's bits, those in the low half put the index out of range.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private uint IndexOf(Entity entity) => (uint)entity.ToRaw() ^ _tag;

    [MethodImpl(MethodImplOptions.NoInlining)]
    private ref T Search(Entity entity) => ref Reading.Ref<T>(_world.Own(entity));

    [MethodImpl(MethodImplOptions.NoInlining)]
    private bool SearchWhether(Entity entity) => _world.Owns(entity) && Reading.Has<T>(entity, default);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private ref T SearchOrNull(Entity entity) =>
        ref _world.Owns(entity) ? ref Reading.Read<T>(entity, default) : ref Unsafe.NullRef<T>();

    [MethodImpl(MethodImplOptions.NoInlining)]
    private ref T SearchToRead(Entity entity)
    {
        ref T value = ref Reading.Read<T>(_world.Own(entity), default);
        return ref Unsafe.IsNullRef(ref value) ? ref Reading.ThrowNotOne<T>(entity, default) : ref value;
    }
}

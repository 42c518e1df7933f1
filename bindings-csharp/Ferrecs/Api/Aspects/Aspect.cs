using System.Collections;

namespace Ferrecs;

/// <summary>
/// A set of archetypes of its own within a world. Changing an entity's components in one aspect moves no row in
/// another.
/// </summary>
/// <remarks>
/// An entity is a member while it has a component of a type that the aspect owns. Every entity is a member of the main
/// aspect.
/// </remarks>
public sealed partial class Aspect : IAspect, IEnumerable<Entity>
{
    private NativeQuery? _members;
    private Query? _all;

    internal Aspect(WorldCore core, int id) => (Core, Id) = (core, id);

    /// <inheritdoc/>
    public string Name => Core.Types.AspectNames[Id];

    /// <inheritdoc/>
    public World World => Core.Facade;

    /// <summary>Whether this is the aspect that stores every type that no other owns.</summary>
    public bool IsMain => Id == 0;

    /// <inheritdoc/>
    public Query All => _all is { IsDisposed: false } ? _all : _all = Core.Queries().CompileAll(this);

    /// <inheritdoc/>
    public int Count => IsMain ? World.Count : Members.Count;

    internal WorldCore Core { get; }

    internal int Id { get; }

    internal int ArchetypeCount
    {
        get
        {
            using WorldAccess access = Core.Enter();
            return access.ArchetypeCount(Id);
        }
    }

    internal NativeQuery Members =>
        _members ??= NativeQuery.Acquire(Core, this, [], Include.Disabled | Include.Abstract);

    internal NativeQuery Concrete => field ??= NativeQuery.Acquire(Core, this, [], Include.Disabled);

    /// <summary>Stores a type, under all its keys, in this aspect.</summary>
    /// <exception cref="InvalidOperationException">
    /// Another aspect owns the type, or the world has stored it before.
    /// </exception>
    public Aspect Owns<T>() where T : notnull => Owns(ComponentType<T>.Instance.Type);

    /// <summary>Stores types, under all their keys, in this aspect: all of them, or none.</summary>
    /// <exception cref="InvalidOperationException">
    /// Another aspect owns one, or the world has stored it before.
    /// </exception>
    public Aspect Owns(params Type[] types)
    {
        Core.Aspects().Own(this, Name, types);
        return this;
    }

    /// <inheritdoc/>
    public QueryBuilder Query() => new(Core, this);

    /// <summary>Enumerates the members, the oldest archetype first.</summary>
    public IEnumerator<Entity> GetEnumerator() => new Query.Enumerator(Members.RowsByAge);

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    /// <summary>The name, and how many archetypes, members and queries there are.</summary>
    public override string ToString() =>
        $"Aspect \"{Name}\" of {World.Name}: {ArchetypeCount} Archetypes, {Count} Entities, " +
        $"{Core.Queries().Live.Count(query => query.Native.Aspect == this)} Queries";
}

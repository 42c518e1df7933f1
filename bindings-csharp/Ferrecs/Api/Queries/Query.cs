using System.Collections;
using Ferrecs.CRUD;

namespace Ferrecs;

/// <summary>
/// The live set of the entities that match some terms. It sees entities and archetypes that appear later.
/// </summary>
public sealed partial class Query : IReadOnlySet<Entity>, IDisposable, IBatchBegin, Streamable
{
    /// <summary>A view holds its links' objects, so a query keeps only its latest few.</summary>
    private const int MaxViews = 8;

    private StreamView[] _views = [];

    internal Query(NativeQuery native) => Native = native;

    /// <summary>How <see cref="Truncate"/> chooses. Rows go from the end of each archetype.</summary>
    public enum TruncateMode
    {
        /// <summary>The total is the limit, and each archetype keeps its share of it.</summary>
        /// <remarks>Matches that would go with another, such as its children, go first and count.</remarks>
        Proportional = (int)Truncation.Proportional,

        /// <summary>Each archetype keeps at most the limit.</summary>
        PerArchetype = (int)Truncation.PerArchetype,

        /// <summary>The same as <see cref="Proportional"/>.</summary>
        Exact = (int)Truncation.Exact,
    }

    /// <summary>The number of matching entities.</summary>
    public int Count => Native.Count;

    /// <summary>Whether no entity matches.</summary>
    public bool IsEmpty => Count == 0;

    internal NativeQuery Native { get; }

    internal bool IsDisposed { get; private set; }

    /// <summary>
    /// The entity at a position in the order of enumeration. The cost follows the number of archetypes.
    /// </summary>
    /// <exception cref="IndexOutOfRangeException">The index is negative, or not below <see cref="Count"/>.</exception>
    public Entity this[int index] => index >= 0 && Native.Rows.EntityAt(index) is { } entity
        ? entity
        : throw new IndexOutOfRangeException(
            $"The query has {Count} entities, so there is none at index {index}. Test Count first.");

    /// <summary>Whether the entity lives in this query's world and matches.</summary>
    public bool Contains(Entity entity) => Native.Contains(entity);

    /// <summary>Whether a matched archetype, even an empty one, has a component that the match selects.</summary>
    public bool Contains<T>(Match match = default)
    {
        WorldCore world = Native.World;
        ulong key = world.KeyOf(match);
        using WorldAccess access = world.Enter();
        return access.QueryCovers(Native.Id, ComponentType<T>.Instance, key);
    }

    /// <summary>One of the entities, at random.</summary>
    /// <exception cref="IndexOutOfRangeException">The query is empty.</exception>
    public Entity Random() => this[System.Random.Shared.Next(Count)];

    /// <summary>Does ahead of time the sorting that the first loop would do.</summary>
    public Query Warmup()
    {
        Native.Rows.Begin().End();
        return this;
    }

    /// <summary>Adds <c>new T()</c> to every entity. The query needs a Not term for it.</summary>
    public void Add<T>() where T : notnull, new() => Add(new T());

    /// <summary>Adds a plain component to every entity. The query needs a Not term for it.</summary>
    public void Add<T>(T data) where T : notnull => Batch().Add(data).Submit();

    /// <summary>Removes a plain component from every entity. The query needs a Has or Any term for it.</summary>
    public void Remove<T>() where T : notnull => Remove<T>(Match.Plain);

    /// <summary>
    /// Removes the components that a match selects from every entity. The query needs a Has or Any term for them.
    /// </summary>
    public void Remove<T>(Match match) where T : notnull => Batch().Remove<T>(match).Submit();

    /// <inheritdoc/>
    public Batch Batch() => new(Native, null, default, default);

    /// <summary>Despawns all the entities, and those that match only once a relation's target is gone.</summary>
    /// <exception cref="InvalidOperationException">The world is locked and the query is not empty.</exception>
    public void Despawn()
    {
        if (!IsEmpty)
        {
            BulkDespawn.Truncate(Native.World, Native.Id, 0, default, "Query.Despawn");
        }
    }

    /// <summary>Despawns entities until <paramref name="maxEntityCount"/> are left.</summary>
    /// <exception cref="InvalidOperationException">The world is locked.</exception>
    public void Truncate(int maxEntityCount, TruncateMode mode = default) =>
        BulkDespawn.Truncate(Native.World, Native.Id, maxEntityCount, mode, "Truncate");

    /// <inheritdoc/>
    public bool IsProperSubsetOf(IEnumerable<Entity> other) =>
        Compare(other) is { Outside: > 0 } found && found.Inside == Count;

    /// <inheritdoc/>
    public bool IsProperSupersetOf(IEnumerable<Entity> other) =>
        Compare(other) is { Outside: 0 } found && found.Inside < Count;

    /// <inheritdoc/>
    public bool IsSubsetOf(IEnumerable<Entity> other) => Compare(other).Inside == Count;

    /// <inheritdoc/>
    public bool IsSupersetOf(IEnumerable<Entity> other) => Compare(other).Outside == 0;

    /// <inheritdoc/>
    public bool Overlaps(IEnumerable<Entity> other) => Compare(other).Inside > 0;

    /// <inheritdoc/>
    public bool SetEquals(IEnumerable<Entity> other) => Compare(other) == (Count, 0);

    /// <summary>
    /// Enumerates the archetypes that have rows, with access to any of their columns. The loop locks the world, and
    /// allocates nothing.
    /// </summary>
    public Systems.ChunkWalk Chunks() => new(Native.Rows, null);

    /// <summary>Enumerates the entities, without allocating and without locking the world.</summary>
    public Enumerator GetEnumerator() => new(Native.Rows);

    IEnumerator<Entity> IEnumerable<Entity>.GetEnumerator() => GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    /// <summary>Takes the query out of its world's cache. It stays correct for whoever still holds it.</summary>
    /// <exception cref="ObjectDisposedException">It is disposed already.</exception>
    public void Dispose()
    {
        ObjectDisposedException.ThrowIf(IsDisposed, this);
        IsDisposed = true;
        Native.World.Queries().Remove(this);
    }

    internal StreamView ViewOf(ReadOnlySpan<Term> fields)
    {
        StreamView[] views = _views;
        foreach (StreamView view in views)
        {
            if (fields.SequenceEqual(view.Fields))
            {
                return view;
            }
        }

        var made = new StreamView(Native, fields.ToArray()) { Query = this };
        _views = [made, .. views.AsSpan(0, Math.Min(views.Length, MaxViews - 1))];
        return made;
    }

    /// <summary>How many distinct entities of <paramref name="other"/> match, and how many do not.</summary>
    private (int Inside, int Outside) Compare(IEnumerable<Entity> other)
    {
        ArgumentNullException.ThrowIfNull(other);
        HashSet<Entity> distinct = [.. other];
        int inside = distinct.Count(Contains);
        return (inside, distinct.Count - inside);
    }

    /// <summary>
    /// Walks a query's entities. It throws if the archetype that it is in changes while rows are left, or a new one
    /// joins.
    /// </summary>
    /// <remarks>Under a lock, a spawn is no such change.</remarks>
    public struct Enumerator : IEnumerator<Entity>
    {
        private RowWalk _walk;

        internal Enumerator(StreamView view) => _walk = new RowWalk(view, null, toleratesLastRow: true);

        /// <inheritdoc/>
        public Entity Current { get; private set; }

        readonly object IEnumerator.Current => Current;

        /// <inheritdoc/>
        public bool MoveNext()
        {
            bool moved = _walk.MoveNext();
            Current = moved ? _walk.Entity : default;
            return moved;
        }

        /// <inheritdoc/>
        public void Reset() => _walk.Reset();

        /// <inheritdoc/>
        public readonly void Dispose() => _walk.Dispose();
    }
}

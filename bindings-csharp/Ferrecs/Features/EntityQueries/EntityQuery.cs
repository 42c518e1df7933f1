using System.Buffers;
using Ferrecs.EntityQueries;
using Ferrecs.Spatial;

namespace Ferrecs;

/// <summary>
/// A question about a world's entities. Each filter changes the query and returns it, and each terminal evaluates it
/// afresh.
/// </summary>
/// <remarks>
/// The stages run in a fixed order, whatever the order of the calls: archetype filters, enabled bits and spatial tests,
/// component predicates, Where, the sort, Skip, Take. A terminal locks the world, so structural changes made by its
/// delegates apply when it ends. It may be called inside another, but not from a Job. The query needs no disposal.
/// </remarks>
public sealed partial class EntityQuery
{
    private readonly WorldCore _world;
    private readonly Aspect? _aspect;
    private Filters _filters = Filters.None;
    private Area _area;
    private SpatialIndex? _index;
    private Ordering? _ordering;
    private int? _skip;
    private int? _take;

    /// <summary>The builder whose terms apply too, even those that it gets later.</summary>
    private QueryBuilder? _builder;
    private Include _included;

    private Compiled? _plain;
    private Compiled? _visiting;

    internal EntityQuery(WorldCore world, Aspect? aspect, QueryBuilder builder) =>
        (_world, _aspect, _builder) = (world, aspect, builder);

    /// <summary>Whether it has anything that its builder's terms do not express.</summary>
    internal bool IsFiltered => !ReferenceEquals(_filters, Filters.None) || _area.IsSet || _index is not null ||
        _ordering is not null || _skip is not null || _take is not null;

    /// <summary>Requires a plain component, whose value must pass the filter if there is one.</summary>
    public EntityQuery With<T>(Func<T, bool>? filter = null) where T : notnull =>
        Narrow(_filters.With(filter is null ? Requirement<T>.Present : new Requirement<T>(filter)));

    /// <summary>
    /// Answers the spatial filters from an index's snapshot of positions, in the index's order, instead of by a scan.
    /// </summary>
    /// <exception cref="ArgumentException">The index is of another world.</exception>
    public EntityQuery UseIndex(SpatialIndex index)
    {
        ArgumentNullException.ThrowIfNull(index);
        _index = index.Grid.World == _world ? index : throw new ArgumentException(
            "The index belongs to another World. Pass one that this query's world created.", nameof(index));
        return this;
    }

    /// <summary>Keeps the direct children of an entity. A dead or default entity has none.</summary>
    public EntityQuery ChildrenOf(Entity parent) =>
        Narrow(_filters.WithParent(parent == default ? new Entity(ulong.MaxValue) : parent));

    /// <summary>Keeps the entities that have no parent.</summary>
    public EntityQuery Roots() => Narrow(_filters.WithParent(default));

    /// <summary>Sorts by a key, least first, in place of any earlier keys. The sort is stable.</summary>
    public EntityQuery OrderBy<TKey>(Func<Entity, TKey> selector) =>
        Sort(new(new SortKey<TKey>(selector, descending: false)));

    /// <summary>Sorts by a key, greatest first, in place of any earlier keys. The sort is stable.</summary>
    public EntityQuery OrderByDescending<TKey>(Func<Entity, TKey> selector) =>
        Sort(new(new SortKey<TKey>(selector, descending: true)));

    /// <summary>Breaks the ties of the earlier keys, least first.</summary>
    /// <exception cref="InvalidOperationException">There is no earlier key.</exception>
    public EntityQuery ThenBy<TKey>(Func<Entity, TKey> selector) =>
        Then(new SortKey<TKey>(selector, descending: false));

    /// <summary>Breaks the ties of the earlier keys, greatest first.</summary>
    /// <exception cref="InvalidOperationException">There is no earlier key.</exception>
    public EntityQuery ThenByDescending<TKey>(Func<Entity, TKey> selector) =>
        Then(new SortKey<TKey>(selector, descending: true));

    /// <summary>Leaves out the first matches, in place of an earlier Skip. A negative number counts as zero.</summary>
    public EntityQuery Skip(int n)
    {
        _skip = Math.Max(n, 0);
        return this;
    }

    /// <summary>
    /// Keeps at most this many matches, in place of an earlier Take. A negative number counts as zero.
    /// </summary>
    public EntityQuery Take(int n)
    {
        _take = Math.Max(n, 0);
        return this;
    }

    /// <summary>A copy that later changes to this query, or to its builder, do not reach.</summary>
    public EntityQuery Clone()
    {
        var copy = (EntityQuery)MemberwiseClone();
        copy.LeaveBuilder();
        return copy;
    }

    /// <summary>The matches, as a snapshot. The world may be changed while looping over it.</summary>
    public IReadOnlyList<Entity> Execute() => Evaluate().Execute();

    /// <summary>Clears a list and fills it with the matches.</summary>
    public void Execute(List<Entity> results) => Evaluate().Execute(results);

    /// <summary>The first match, or null. Without a sort, it looks no further than that.</summary>
    public Entity? First() => Evaluate().First();

    /// <summary>The number of matches. With only archetype filters, it touches no rows.</summary>
    public int Count() => Evaluate().Count();

    /// <summary>Whether there is a match. It looks no further than the first.</summary>
    public bool Any() => Evaluate().Any();

    /// <summary>One match, each with the same chance, or null if there is none.</summary>
    /// <param name="random">The source of chance, by default <see cref="System.Random.Shared"/>.</param>
    public Entity? Random(Random? random = null) => Evaluate().Pick(random ?? System.Random.Shared);

    /// <summary>
    /// Distinct matches in random order, each with the same chance: all of them, if there are fewer than asked for.
    /// </summary>
    /// <param name="n">How many to pick.</param>
    /// <param name="random">The source of chance, by default <see cref="System.Random.Shared"/>.</param>
    /// <exception cref="ArgumentOutOfRangeException"><paramref name="n"/> is negative.</exception>
    public List<Entity> Random(int n, Random? random = null)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(n);
        return Evaluate().Sample(n, random ?? System.Random.Shared);
    }

    /// <summary>Visits each match on this thread. The matches are fixed before the first call.</summary>
    public void ForEach(Action<Entity> action) => Visit([], action, static (matches, action) =>
    {
        foreach (Entity entity in matches)
        {
            action(entity);
        }
    });

    /// <summary>Takes over the builder's terms as they are now.</summary>
    internal void LeaveBuilder()
    {
        if (_builder is not null)
        {
            (_filters, _included, _builder) = (WithBuilderTerms(_filters), _builder.IncludedSoFar, null);
        }
    }

    private Filters WithBuilderTerms(Filters filters) =>
        _builder is { TermsSoFar: { IsEmpty: false } terms }
            ? filters with { Terms = filters.Terms.AddRange(terms) }
            : filters;

    private EntityQuery Narrow(Filters filters)
    {
        _filters = filters;
        return this;
    }

    private EntityQuery Sort(Ordering ordering)
    {
        _ordering = ordering;
        return this;
    }

    private EntityQuery Then(SortKey key) =>
        Sort(_ordering?.Then(key) ?? throw new InvalidOperationException("ThenBy breaks the ties of an earlier key, " +
            "and the query has none. Call OrderBy or OrderByDescending first."));

    private void Visit<TAction>(ReadOnlySpan<Requirement> visited, TAction action,
        ReadOnlySpanAction<Entity, TAction> visit) where TAction : Delegate
    {
        ArgumentNullException.ThrowIfNull(action);
        Evaluate(visited).Visit(action, visit);
    }

    private Evaluation Evaluate(ReadOnlySpan<Requirement> visited = default)
    {
        Selection.Admit(_world, "Running an entity query");
        // The core reads as many axes as the area has, so the one that is checked must be the one that is used.
        Area area = _area;
        NativeGrid? grid = area.IsSet ? _index?.Grid : null;
        PositionSource? position = area.IsSet ? grid?.Position ?? _world.Facade.PositionSource : null;
        if (position is not null)
        {
            area.Check(position);
        }

        Selection selection = Compile(ref visited.IsEmpty ? ref _plain : ref _visiting, visited, position);
        return new(selection, selection.Query.Rows, area)
        { Grid = grid, Ordering = _ordering, Skip = _skip ?? 0, Take = _take ?? int.MaxValue };
    }

    private Selection Compile(ref Compiled? last, ReadOnlySpan<Requirement> visited, PositionSource? position)
    {
        Filters filters = _filters;
        (int builderTerms, Include included) =
            _builder is null ? (0, _included) : (_builder.TermsSoFar.Length, _builder.IncludedSoFar);
        if (last is { } known && ReferenceEquals(known.Filters, filters) && known.BuilderTerms == builderTerms &&
            known.Included == included
            && known.Selection.Position == position && visited.SequenceEqual(known.Visited) &&
                known.Selection.IsCurrent())
        {
            return known.Selection;
        }

        Filters all = WithBuilderTerms(filters);
        var selection = new Selection(_world, _aspect, visited.IsEmpty ? all : all.With(visited), included, position);
        last = new Compiled(selection, filters, builderTerms, included, visited.ToArray());
        return selection;
    }

    /// <summary>A selection and what it was made from, so that a stored query runs again without allocating.</summary>
    private sealed record Compiled(
        Selection Selection, Filters Filters, int BuilderTerms, Include Included, Requirement[] Visited);
}

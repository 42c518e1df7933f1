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
    internal bool IsFiltered => !ReferenceEquals(Filters, Filters.None) || _area.IsSet || _index is not null ||
        _ordering is not null || _skip is not null || _take is not null;

    internal Filters Filters { get; private set; } = Filters.None;

    internal ref Area Area => ref _area;

    /// <summary>Takes over the builder's terms as they are now.</summary>
    internal void LeaveBuilder()
    {
        if (_builder is not null)
        {
            (Filters, _included, _builder) = (WithBuilderTerms(Filters), _builder.IncludedSoFar, null);
        }
    }

    private Filters WithBuilderTerms(Filters filters) =>
        _builder is { TermsSoFar: { IsEmpty: false } terms }
            ? filters with { Terms = filters.Terms.AddRange(terms) }
            : filters;

    internal EntityQuery Narrow(Filters filters)
    {
        Filters = filters;
        return this;
    }

    internal EntityQuery Page(int? skip = null, int? take = null)
    {
        (_skip, _take) = (skip ?? _skip, take ?? _take);
        return this;
    }

    internal EntityQuery Use(SpatialIndex index)
    {
        ArgumentNullException.ThrowIfNull(index);
        _index = index.Grid.World == _world ? index : throw new ArgumentException(
            "The index belongs to another World. Pass one that this query's world created.", nameof(index));
        return this;
    }

    internal EntityQuery Copy()
    {
        var copy = (EntityQuery)MemberwiseClone();
        copy.LeaveBuilder();
        return copy;
    }

    internal EntityQuery Sort(Ordering ordering)
    {
        _ordering = ordering;
        return this;
    }

    internal EntityQuery Then(SortKey key) =>
        Sort(_ordering?.Then(key) ?? throw new InvalidOperationException("ThenBy breaks the ties of an earlier key, " +
            "and the query has none. Call OrderBy or OrderByDescending first."));

    internal void Visit<TAction>(ReadOnlySpan<Requirement> visited, TAction action,
        ReadOnlySpanAction<Entity, TAction> visit) where TAction : Delegate
    {
        ArgumentNullException.ThrowIfNull(action);
        Evaluate(visited).Visit(action, visit);
    }

    internal Evaluation Evaluate(ReadOnlySpan<Requirement> visited = default)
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
        Filters filters = Filters;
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

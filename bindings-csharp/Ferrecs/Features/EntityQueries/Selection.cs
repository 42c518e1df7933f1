using System.Buffers;
using System.Numerics;
using Ferrecs.Spatial;

namespace Ferrecs.EntityQueries;

/// <summary>Filters bound to a query of the core. It finds their matches in a pass that the caller has begun.</summary>
internal sealed class Selection
{
    private readonly bool _mayTestRows;
    private readonly (ComponentType Type, int Aspect)[] _homes;

    /// <param name="world">The world.</param>
    /// <param name="aspect">The aspect, or null to let the types choose.</param>
    /// <param name="filters">The filters.</param>
    /// <param name="include">What is included unless the filters choose.</param>
    /// <param name="position">The position, if and only if the runs will have an area.</param>
    public Selection(WorldCore world, Aspect? aspect, Filters filters, Include include, PositionSource? position)
    {
        (World, Filters, Position) = (world, filters, position);
        position?.RefuseSparse(world);
        Term[] terms = [.. filters.Required.Select(required => required.Term), .. filters.Terms, .. position is null
            ? []
            : new[] { position.Term }];
        Query = QueryHolds.Of(world).Acquire(AspectOfBehaviors(aspect), terms, filters.Including(include));
        _homes = [.. terms.Select(term => term.Type).Concat(filters.Behaviors.Select(filter => filter.Type)).Select(
            type => (type, world.Types.AspectOf(type)))];
        _mayTestRows = filters.OnlyEnabled || !filters.Parents.IsEmpty || !filters.Predicates.IsEmpty ||
            filters.Required.Any(required => required.HasPredicate);
    }

    public WorldCore World { get; }

    public Filters Filters { get; }

    public PositionSource? Position { get; }

    public NativeQuery Query { get; }

    /// <summary>Whether the matches are exactly the entities of <see cref="Query"/>.</summary>
    public bool IsWholeQuery => !_mayTestRows && Position is null && Filters.Behaviors.IsEmpty;

    /// <summary>Whether <see cref="Count"/> has no entity to test but by its position.</summary>
    public bool CountsInBulk => !_mayTestRows;

    /// <summary>The checks that come before every terminal.</summary>
    public static void Admit(WorldCore world, string what)
    {
        world.RefuseIfDisposed();
        world.RefuseInJob(what, "Run it before the Job, or look up neighbours with a SpatialIndex.");
    }

    /// <summary>
    /// False once an aspect has taken over one of its types, which is possible until the type is first stored.
    /// </summary>
    public bool IsCurrent()
    {
        foreach ((ComponentType type, int aspect) in World.Types.AspectCount > 1 ? _homes : [])
        {
            if (World.Types.AspectOf(type) != aspect)
            {
                return false;
            }
        }

        return true;
    }

    /// <summary>Needs <see cref="CountsInBulk"/>.</summary>
    public int Count(in Pass pass, in Area area)
    {
        int total = 0;
        for (Cursor cursor = pass.All(); cursor.MoveNext();)
        {
            Archetype archetype = World.Archetypes[cursor.Block.Archetype];
            total += !HasBehaviors(archetype) ? 0
                : Position is null ? cursor.Count
                : Position.Count(archetype.Find(Position.Type), cursor.Start, cursor.Count, area);
        }

        return total;
    }

    /// <summary>Gives the matches to a sink, in storage order.</summary>
    public void Scan<TSink>(in Pass pass, Area area, ref TSink sink) where TSink : struct, ISink
    {
        RowTester? tester = _mayTestRows ? RowTester.Rent(World, Filters) : null;
        bool takesAll = tester is null && Position is null && Filters.Behaviors.IsEmpty;
        try
        {
            Cursor cursor = pass.All();
            for (bool more = true; more && cursor.MoveNext();)
            {
                int archetype = cursor.Block.Archetype;
                more = takesAll
                    ? sink.Take(cursor.Handles, archetype, cursor.Start)
                    : ScanBlock(
                        World.Archetypes[archetype], cursor.Start, cursor.Start + cursor.Count, tester, area, ref sink);
            }
        }
        finally
        {
            tester?.Return();
        }
    }

    /// <summary>
    /// Gives a sink the matches among the entities that an index has in the area. The world must be locked.
    /// </summary>
    public void LookUp<TSink>(NativeGrid grid, Area area, ref TSink sink) where TSink : struct, ISink
    {
        Entity[] found = ArrayPool<Entity>.Shared.Rent(256);
        RowTester? tester = _mayTestRows ? RowTester.Rent(World, Filters) : null;
        try
        {
            int count;
            while ((count = grid.Within(area, onlyActive: false, found)) > found.Length)
            {
                Entity[] tooShort = found;
                found = ArrayPool<Entity>.Shared.Rent(count);
                ArrayPool<Entity>.Shared.Return(tooShort);
            }

            (int Id, bool Matches) last = default;
            for (int n = 0; n < count; n++)
            {
                Record place = World.Heap.PlaceOf(Query.Aspect.Id, found[n]);
                if (place.Archetype != last.Id || Query.Picks)
                {
                    Archetype archetype = World.Archetypes[place.Archetype];
                    last = (place.Archetype, Query.Contains(found[n]) && HasBehaviors(archetype));
                    tester?.Enter(archetype);
                }

                if (last.Matches && (tester?.Passes(found[n], place.Row) ?? true) &&
                    !sink.Take(found.AsSpan(n, 1), place.Archetype, place.Row))
                {
                    break;
                }
            }
        }
        finally
        {
            tester?.Return();
            ArrayPool<Entity>.Shared.Return(found);
        }
    }

    private bool ScanBlock<TSink>(
        Archetype archetype, int first, int end, RowTester? tester, in Area area, ref TSink sink)
        where TSink : struct, ISink
    {
        ReadOnlySpan<Entity> entities = archetype.Entities.AsSpan(0, end);
        if (!HasBehaviors(archetype))
        {
            return true;
        }

        tester?.Enter(archetype);
        if (Position is not null)
        {
            return ScanArea(archetype, entities, first, tester, area, ref sink);
        }

        if (tester is null)
        {
            return sink.Take(entities[first..], archetype.Id, first);
        }

        for (int row = first; row < entities.Length; row++)
        {
            if (tester.Passes(entities[row], row) && !sink.Take(entities.Slice(row, 1), archetype.Id, row))
            {
                return false;
            }
        }

        return true;
    }

    private bool ScanArea<TSink>(
        Archetype archetype, ReadOnlySpan<Entity> entities, int first, RowTester? tester, Area area, ref TSink sink)
        where TSink : struct, ISink
    {
        Cells column = archetype.Find(Position!.Type);
        Span<ulong> mask = stackalloc ulong[PositionSource.Window / 64];
        for (int start = first; start < entities.Length; start += PositionSource.Window)
        {
            int length = Math.Min(PositionSource.Window, entities.Length - start);
            int left = Position.Mask(column, start, length, area, mask);
            for (int word = 0; left > 0; word++)
            {
                for (ulong bits = mask[word]; bits != 0; bits &= bits - 1, left--)
                {
                    int row = start + word * 64 + BitOperations.TrailingZeroCount(bits);
                    if ((tester?.Passes(entities[row], row) ?? true) &&
                        !sink.Take(entities.Slice(row, 1), archetype.Id, row))
                    {
                        return false;
                    }
                }
            }
        }

        return true;
    }

    private bool HasBehaviors(Archetype archetype)
    {
        foreach (BehaviorFilter filter in Filters.Behaviors)
        {
            bool has = false;
            foreach (ref readonly Column column in archetype.Columns.AsSpan())
            {
                has |= column.Key == KeyBits.Plain && filter.Type.Type.IsAssignableFrom(column.Type.Type);
            }

            if (has != filter.IsWanted)
            {
                return false;
            }
        }

        return true;
    }

    /// <summary>Behavior filters are not terms, so the core cannot hold them to one aspect.</summary>
    private Aspect? AspectOfBehaviors(Aspect? aspect)
    {
        foreach (BehaviorFilter filter in Filters.Behaviors)
        {
            Aspect home = World.Aspects().All[World.Types.AspectOf(filter.Type)];
            aspect = aspect is null || aspect == home ? home : throw new InvalidOperationException(
                $"{filter.Type} is stored in the aspect \"{home.Name}\", and the query is of \"{aspect.Name}\". " +
                "Test it with Where and HasBehavior.");
        }

        return aspect;
    }
}

using System.Runtime.CompilerServices;

namespace Ferrecs.Api;

/// <summary>The core's parents-first order for a view's rows, kept until the hierarchy or the rows change.</summary>
internal sealed class CascadePlan
{
    /// <summary>The bit of the field that is written.</summary>
    private const int Results = 0b10;

    private BoundRun[] _runs = [];
    private CascadeRow[] _rows = [];

    /// <summary>By archetype, the column of each that a row has its ancestor in.</summary>
    private Cells[] _parents = [];

    /// <summary>The one of those, unless there are several or none.</summary>
    private Cells _onlyParents;
    private int _count;

    /// <summary>How many loops are going through it.</summary>
    private int _users;
    private ulong _version;

    public static void Run<C0, C1>(StreamView view, StreamFilter<C0, C1>? filter, C1 root, CascadeAction<C0, C1> action)
    {
        ArgumentNullException.ThrowIfNull(action);
        view.RefuseWildcards("Cascade");
        RefuseScattered(view);
        Pass pass = view.Begin(filter?.WritesOf(Results) ?? Results, filter?.Terms);
        bool testsEach = filter is not null && (filter.HasTests || pass.Picked is not null);
        bool completed = false;
        CascadePlan? plan = null;
        try
        {
            plan = Use(view);
            int first = 0;
            foreach (ref readonly BoundRun run in plan._runs.AsSpan(0, plan._count))
            {
                if (run.Locals.Values is not null &&
                    (testsEach || filter?.Terms?.Accepts(view.World, run.Archetype) != false))
                {
                    ReadOnlySpan<CascadeRow> rows = plan._rows.AsSpan(first, run.Length);
                    if (testsEach)
                    {
                        VisitPassing(view, run, rows, plan._parents, root, action, filter!);
                    }
                    else if (plan._onlyParents.Values is not null)
                    {
                        Visit(run, rows, plan._onlyParents.Rows<C1>(), root, action);
                    }
                    else
                    {
                        Visit(run, rows, plan._parents, root, action);
                    }
                }

                first += run.Length;
            }

            completed = true;
        }
        finally
        {
            if (plan is not null)
            {
                Interlocked.Decrement(ref plan._users);
            }

            pass.End(completed);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Visit<C0, C1>(
        in BoundRun run, ReadOnlySpan<CascadeRow> rows, Cells[] parents, in C1 root, CascadeAction<C0, C1> action)
    {
        Span<C0> locals = run.Locals.Rows<C0>();
        Span<C1> results = run.Results.Rows<C1>();
        foreach (ref readonly CascadeRow row in rows)
        {
            ref readonly Cells above = ref parents[row.ParentArchetype];
            ref readonly C1 parent = ref above.Values is null ? ref root : ref above.At<C1>(row.ParentRow);
            action(in parent, in locals[row.Row], ref results[row.Row]);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Visit<C0, C1>(
        in BoundRun run, ReadOnlySpan<CascadeRow> rows, Span<C1> parents, in C1 root, CascadeAction<C0, C1> action)
    {
        Span<C0> locals = run.Locals.Rows<C0>();
        Span<C1> results = run.Results.Rows<C1>();
        foreach (CascadeRow row in rows)
        {
            ref readonly C1 parent = ref row.ParentArchetype == 0 ? ref root : ref parents[row.ParentRow];
            action(in parent, in locals[row.Row], ref results[row.Row]);
        }
    }

    private static void VisitPassing<C0, C1>(
        StreamView view, in BoundRun run, ReadOnlySpan<CascadeRow> rows, Cells[] parents, in C1 root,
        CascadeAction<C0, C1> action, StreamFilter<C0, C1> filter)
    {
        ArraySegment<Entity> entities = view.World.Archetypes[run.Archetype].Entities;
        foreach (ref readonly CascadeRow row in rows)
        {
            if (filter.Terms?.Accepts(view.World, entities[row.Row]) != false &&
                filter.Passes(in run.Locals.At<C0>(row.Row), in run.Results.At<C1>(row.Row)))
            {
                view.Lend(entities[row.Row], Results);
                Visit(run, new ReadOnlySpan<CascadeRow>(in row), parents, root, action);
            }
        }
    }

    private static void RefuseScattered(StreamView view)
    {
        foreach ((ComponentType type, Match match, _) in view.Fields)
        {
            if (view.World.Types.IsSparse(type, match) ||
                (view.Source.Picks && view.World.Types.AspectOf(type) != view.Source.Aspect.Id))
            {
                throw new InvalidOperationException(
                    $"Cascade works on columns, and the stream's rows have none of {type}, " +
                    "which is sparse or of another aspect. Keep its two types in the archetypes of its query.");
            }
        }
    }

    /// <summary>The current plan, with one more user.</summary>
    private static CascadePlan Use(StreamView view)
    {
        (WorldCore world, Term local, Term result) = (view.World, view.Fields[0], view.Fields[1]);
        (ulong localKey, ulong resultKey) = (world.KeyOf(local.Match), world.KeyOf(result.Match));
        using WorldAccess access = world.Enter();
        ulong version = access.CascadeVersion(view.Source.Id, result.Type);
        if (view.Cascade?._version == version)
        {
            Interlocked.Increment(ref view.Cascade._users);
            return view.Cascade;
        }

        access.CascadePlan(
            view.Source.Id, result.Type, resultKey, out Span<CascadeRun> runs, out Span<CascadeRow> rows);
        CascadePlan plan = view.Cascade is { _users: 0 } idle ? idle : new();
        view.Cascade = null;
        Arrays.Reach(ref plan._rows, rows.Length);
        Arrays.Reach(ref plan._runs, runs.Length);
        rows.CopyTo(plan._rows);
        plan._runs.AsSpan(0, plan._count).Clear();
        plan._count = 0;
        foreach (CascadeRun run in runs)
        {
            Archetype own = world.Archetypes.Get(access, run.Archetype);
            plan._runs[plan._count++] = new BoundRun(
                own.Find(local.Type, localKey), own.Find(result.Type, resultKey), own.Id, run.Length);
        }

        Arrays.Reach(ref plan._parents, world.Heap.States.Length);
        Cells[] parents = plan._parents;
        Array.Clear(parents);
        (Cells last, int found) = (default, 0);
        foreach (CascadeRow row in rows)
        {
            if (parents[row.ParentArchetype].Values is null && row.ParentArchetype != 0)
            {
                found++;
                parents[row.ParentArchetype] = last =
                    world.Archetypes.Get(access, row.ParentArchetype).Find(result.Type, resultKey);
            }
        }

        (plan._version, plan._users, plan._onlyParents) = (version, 1, found == 1 ? last : default);
        return view.Cascade = plan;
    }

    /// <summary>A run with its columns. <paramref name="Locals"/> has no array if the rows lack that type.</summary>
    private readonly record struct BoundRun(Cells Locals, Cells Results, int Archetype, int Length);
}

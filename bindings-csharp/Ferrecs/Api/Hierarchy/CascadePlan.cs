using System.Runtime.CompilerServices;

namespace Ferrecs.Api;

/// <summary>The core's parents-first order for a view's rows, kept until the hierarchy or the rows change.</summary>
internal sealed class CascadePlan
{
    /// <summary>The bit of the field that is written.</summary>
    private const int Results = 0b10;

    private BoundRun[] _runs = [];
    private CascadeRow[] _rows = [];
    private int _count;
    private ulong _version;

    public static void Run<C0, C1>(StreamView view, StreamFilter<C0, C1>? filter, C1 root, CascadeAction<C0, C1> action)
    {
        ArgumentNullException.ThrowIfNull(action);
        view.RefuseWildcards("Cascade");
        RefuseScattered(view);
        Pass pass = view.Begin(filter?.WritesOf(Results) ?? Results, filter?.Archetypes);
        bool testsEach = filter is not null && (filter.HasTests || pass.Picked is not null);
        bool completed = false;
        try
        {
            CascadePlan plan = Of(view);
            int first = 0;
            foreach (ref readonly BoundRun run in plan._runs.AsSpan(0, plan._count))
            {
                if (run.Locals is not null &&
                    (testsEach || filter?.Archetypes?.Accepts(view.World, run.Archetype) != false))
                {
                    ReadOnlySpan<CascadeRow> rows = plan._rows.AsSpan(first, run.Length);
                    var (locals, results, parents) = ((C0[])run.Locals, (C1[])run.Results, (C1[]?)run.Parents);
                    if (testsEach)
                    {
                        VisitPassing(view, run.Archetype, rows, locals, results, parents, root, action, filter!);
                    }
                    else
                    {
                        Visit(rows, locals, results, parents, root, action);
                    }
                }

                first += run.Length;
            }

            completed = true;
        }
        finally
        {
            pass.End(completed);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Visit<C0, C1>(ReadOnlySpan<CascadeRow> rows, C0[] locals, C1[] results, C1[]? parents,
        in C1 root, CascadeAction<C0, C1> action)
    {
        foreach (CascadeRow row in rows)
        {
            ref readonly C1 parent = ref parents is null ? ref root : ref Arrays.At(parents, row.ParentRow);
            action(in parent, in Arrays.At(locals, row.Row), ref Arrays.At(results, row.Row));
        }
    }

    private static void VisitPassing<C0, C1>(
        StreamView view, int archetype, ReadOnlySpan<CascadeRow> rows, C0[] locals, C1[] results, C1[]? parents,
        in C1 root, CascadeAction<C0, C1> action, StreamFilter<C0, C1> filter)
    {
        Entity[] entities = view.World.Archetypes[archetype].Entities;
        foreach (ref readonly CascadeRow row in rows)
        {
            if (filter.Archetypes?.Accepts(view.World, entities[row.Row]) != false &&
                filter.Passes(in Arrays.At(locals, row.Row), in Arrays.At(results, row.Row)))
            {
                view.Lend(entities[row.Row], Results);
                Visit(new ReadOnlySpan<CascadeRow>(in row), locals, results, parents, root, action);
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

    private static CascadePlan Of(StreamView view)
    {
        (WorldCore world, Term local, Term result) = (view.World, view.Fields[0], view.Fields[1]);
        (ulong localKey, ulong resultKey) = (world.KeyOf(local.Match), world.KeyOf(result.Match));
        using WorldAccess access = world.Enter();
        ulong version = access.CascadeVersion(view.Source.Id, result.Type);
        if (view.Cascade?._version == version)
        {
            return view.Cascade;
        }

        access.CascadePlan(
            view.Source.Id, result.Type, resultKey, out Span<CascadeRun> runs, out Span<CascadeRow> rows);
        // Another loop may be going through the old plan.
        CascadePlan plan = world.Locks.Runners == 1 ? view.Cascade ?? new() : new();
        Arrays.Reach(ref plan._rows, rows.Length);
        Arrays.Reach(ref plan._runs, runs.Length);
        rows.CopyTo(plan._rows);
        plan._runs.AsSpan(0, plan._count).Clear();
        plan._count = 0;
        foreach (CascadeRun run in runs)
        {
            Archetype own = world.Archetypes.Get(access, run.Archetype);
            Array? parents = run.ParentArchetype == 0
                ? null
                : world.Archetypes.Get(access, run.ParentArchetype).Find(result.Type, resultKey);
            plan._runs[plan._count++] = new BoundRun(
                own.Find(local.Type, localKey), own.Find(result.Type, resultKey)!, parents, own.Id, run.Length);
        }

        plan._version = version;
        return view.Cascade = plan;
    }

    /// <summary>A run with its columns. <paramref name="Locals"/> is null if the rows lack the first type.</summary>
    private readonly record struct BoundRun(Array? Locals, Array Results, Array? Parents, int Archetype, int Length);
}

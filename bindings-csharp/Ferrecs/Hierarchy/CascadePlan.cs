using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.Interop;
using Ferrecs.Queries;
using Ferrecs.Storage;
using Ferrecs.Streams;
using Ferrecs.Worlds;

namespace Ferrecs.Hierarchy;

/// <summary>The core's parents-first order for a view's rows, kept until the hierarchy or the rows change.</summary>
internal sealed class CascadePlan
{
    private BoundRun[] _runs = [];
    private Step[] _steps = [];
    private int _count;
    private ulong _version;

    public static void Run<C0, C1>(StreamView view, Sieve<C0, C1>? sieve, C1 root, CascadeAction<C0, C1> action)
    {
        ArgumentNullException.ThrowIfNull(action);
        view.RefuseWildcards("Cascade");
        Pass pass = view.Begin(writes: 0b10, sieve?.Filter);
        bool completed = false;
        try
        {
            CascadePlan plan = Of(view);
            int first = 0;
            foreach (ref readonly BoundRun run in plan._runs.AsSpan(0, plan._count))
            {
                if (run.Locals is not null && (sieve?.Filter?.Accepts(view.World, run.Archetype) ?? true))
                {
                    ReadOnlySpan<Step> steps = plan._steps.AsSpan(first, run.Length);
                    var (locals, results, parents) = ((C0[])run.Locals, (C1[])run.Results, (C1[]?)run.Parents);
                    if (sieve is { HasTests: true })
                    {
                        VisitPassing(steps, locals, results, parents, root, action, sieve);
                    }
                    else
                    {
                        Visit(steps, locals, results, parents, root, action);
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
    private static void Visit<C0, C1>(ReadOnlySpan<Step> steps, C0[] locals, C1[] results, C1[]? parents, in C1 root, CascadeAction<C0, C1> action)
    {
        foreach (Step step in steps)
        {
            ref readonly C1 parent = ref parents is null ? ref root : ref Arrays.At(parents, step.ParentRow);
            action(in parent, in Arrays.At(locals, step.Row), ref Arrays.At(results, step.Row));
        }
    }

    private static void VisitPassing<C0, C1>(
        ReadOnlySpan<Step> steps, C0[] locals, C1[] results, C1[]? parents, in C1 root,
        CascadeAction<C0, C1> action, Sieve<C0, C1> sieve)
    {
        foreach (ref readonly Step step in steps)
        {
            if (sieve.Passes(in Arrays.At(locals, step.Row), in Arrays.At(results, step.Row)))
            {
                Visit(new ReadOnlySpan<Step>(in step), locals, results, parents, root, action);
            }
        }
    }

    private static unsafe CascadePlan Of(StreamView view)
    {
        (WorldCore world, Term local, Term result) = (view.World, view.Slots[0], view.Slots[1]);
        (ulong localKey, ulong resultKey) = (world.KeyOf(local.Match), world.KeyOf(result.Match));
        using Guard guard = world.Enter();
        ulong version = Native.ferrecs_cascade_version(world.Handle, view.Source.Id, result.Type.Token);
        if (view.Cascade?._version == version)
        {
            return view.Cascade;
        }

        CascadeListing listing;
        Outcome.Of(Native.ferrecs_cascade_plan(world.Handle, view.Source.Id, result.Type.Token, resultKey, (nint)(&listing)))?.Throw();
        // Another loop may be going through the old plan.
        CascadePlan plan = world.Locks.Runners == 1 ? view.Cascade ?? new() : new();
        Arrays.Reach(ref plan._steps, (int)listing.step_count);
        Arrays.Reach(ref plan._runs, (int)listing.run_count);
        new ReadOnlySpan<Step>((void*)listing.steps, (int)listing.step_count).CopyTo(plan._steps);
        plan._runs.AsSpan(0, plan._count).Clear();
        plan._count = 0;
        foreach (ListedRun run in new ReadOnlySpan<ListedRun>((void*)listing.runs, (int)listing.run_count))
        {
            Archetype own = world.Archetypes.Guarded(run.Archetype);
            Array? parents = run.ParentArchetype == 0 ? null : world.Archetypes.Guarded(run.ParentArchetype).Find(result.Type, resultKey);
            plan._runs[plan._count++] = new BoundRun(own.Find(local.Type, localKey), own.Find(result.Type, resultKey)!, parents, own.Id, run.Length);
        }

        plan._version = version;
        return view.Cascade = plan;
    }

    /// <summary>Steps whose rows are in one archetype, and whose ancestors' are in one too, or are none.</summary>
    [StructLayout(LayoutKind.Sequential)]
    private readonly record struct ListedRun(int Archetype, int ParentArchetype, int Length);

    /// <summary>A run with its columns. <paramref name="Locals"/> is null if the rows lack the first type.</summary>
    private readonly record struct BoundRun(Array? Locals, Array Results, Array? Parents, int Archetype, int Length);

    [StructLayout(LayoutKind.Sequential)]
    private readonly record struct Step(int Row, int ParentRow);
}

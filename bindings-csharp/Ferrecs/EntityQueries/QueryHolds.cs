using System.Runtime.CompilerServices;
using Ferrecs.Interop;
using Ferrecs.Queries;
using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.EntityQueries;

/// <summary>Lets all entity queries with equal terms share one hold on the core's query, until none of them is reachable.</summary>
/// <remarks>A one-shot query thus finds its archetypes listed already, and needs no lease of its own.</remarks>
internal sealed class QueryHolds(WorldCore world)
{
    private static readonly ConditionalWeakTable<WorldCore, QueryHolds> s_byWorld = [];

    private WeakReference<NativeQuery>?[] _byId = [];

    public static QueryHolds Of(WorldCore world) => s_byWorld.GetValue(world, static world => new QueryHolds(world));

    public NativeQuery Acquire(Aspect? aspect, ReadOnlySpan<Term> terms, Include include)
    {
        NativeQuery fresh = NativeQuery.Acquire(world, aspect, terms, include);
        using Guard guard = world.Enter();
        WeakReference<NativeQuery> entry = Arrays.Reach(ref _byId, (int)fresh.Id) ??= new(null!);
        if (entry.TryGetTarget(out NativeQuery? shared))
        {
            Native.ferrecs_query_release(world.Handle, fresh.Id);
            return shared;
        }

        world.Queries.Leases.Add(fresh);
        entry.SetTarget(fresh);
        return fresh;
    }
}

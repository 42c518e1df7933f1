namespace Ferrecs.Api;

/// <summary>
/// Lets all entity queries with equal terms share one hold on the core's query, until none of them is reachable.
/// </summary>
/// <remarks>A one-shot query thus finds its archetypes listed already, and needs no lease of its own.</remarks>
internal sealed class QueryHolds(WorldCore world) : IFeature<QueryHolds>
{
    private WeakReference<NativeQuery>?[] _byId = [];

    public static QueryHolds Of(WorldCore world) => world.Features.Of<QueryHolds>();

    public static QueryHolds Create(WorldCore world) => new(world);

    public NativeQuery Acquire(Aspect? aspect, ReadOnlySpan<Term> terms, Include include)
    {
        NativeQuery fresh = NativeQuery.Acquire(world, aspect, terms, include);
        using WorldAccess access = world.Enter();
        WeakReference<NativeQuery> entry = Arrays.Reach(ref _byId, (int)fresh.Id) ??= new(null!);
        if (entry.TryGetTarget(out NativeQuery? shared))
        {
            access.QueryRelease(fresh.Id);
            return shared;
        }

        world.Queries().Leases.Add(access, fresh);
        entry.SetTarget(fresh);
        return fresh;
    }
}

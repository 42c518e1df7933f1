using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Streams;
using Ferrecs.Worlds;

namespace Ferrecs.Queries;

/// <summary>The one <see cref="Query"/> object for each of the core's queries in a world.</summary>
internal sealed class QueryCache(WorldCore world)
{
    private Dictionary<uint, Query>? _byId;
    private HashSet<Query>? _live;
    private Dictionary<(Label Types, Aspect? Aspect), StreamView>? _shortcuts;
    private Leases? _leases;

    public HashSet<Query> Live => _live ?? Interlocked.CompareExchange(ref _live, [], null) ?? _live;

    /// <summary>Needs the guard.</summary>
    public Leases Leases => _leases ??= new();

    public Query Compile(Aspect? aspect, ReadOnlySpan<Term> terms, Include include = Include.None)
    {
        world.RefuseInJob("Compiling a query");
        NativeQuery native = NativeQuery.Acquire(world, aspect, terms, include);
        using Guard guard = world.Enter();
        if ((_byId ??= []).TryGetValue(native.Id, out Query? query))
        {
            Native.ferrecs_query_release(world.Handle, native.Id);
            return query;
        }

        Live.Add(query = _byId[native.Id] = new Query(native));
        return query;
    }

    public Query CompileAll(Aspect aspect)
    {
        var query = new Query(NativeQuery.Acquire(world, aspect, [], Include.Disabled | Include.Abstract));
        using Guard guard = world.Enter();
        Live.Add(query);
        return query;
    }

    /// <summary>The view of the query that has just these slots as its terms. Asking again for plain ones allocates nothing.</summary>
    public StreamView ViewOf(Aspect? aspect, Label types, ReadOnlySpan<Term> slots)
    {
        foreach (Term slot in slots)
        {
            if (!slot.Match.IsPlain)
            {
                return Compile(aspect, slots).ViewOf(slots);
            }
        }

        world.RefuseInJob("Compiling a query");
        using (world.Enter())
        {
            if (_shortcuts?.GetValueOrDefault((types, aspect)) is { Query.IsDisposed: false } known)
            {
                return known;
            }
        }

        StreamView view = Compile(aspect, slots).ViewOf(slots);
        using Guard guard = world.Enter();
        return (_shortcuts ??= [])[(types, aspect)] = view;
    }

    /// <summary>Needs the guard.</summary>
    public void ForgetShortcuts() => _shortcuts = null;

    public void Remove(Query query)
    {
        using Guard guard = world.Enter();
        Leases.Add(query.Native);
        Live.Remove(query);
        if (_byId?.GetValueOrDefault(query.Native.Id) == query)
        {
            _byId.Remove(query.Native.Id);
        }
    }

    /// <summary>Lets the core free the queries that nothing can reach. Needs the guard.</summary>
    public void ReleaseDropped() => _leases?.Sweep(world.Handle);
}

using System.Runtime.InteropServices;

namespace Ferrecs.Api;

/// <summary>The one <see cref="Query"/> object for each of the core's queries in a world.</summary>
/// <remarks>
/// A query that names a dead target or an unused link is retired: the cache refers to it only weakly, so it works as
/// before for whoever holds it, and is freed once nobody does.
/// </remarks>
internal sealed class QueryCache(WorldCore world) : IFeature<QueryCache>
{
    /// <summary>How many keys, beyond twice those that the last search for unused ones left, start another.</summary>
    private const int KeysBeforeSearch = 16;

    private Dictionary<uint, Query>? _byId;
    private Dictionary<ulong, HashSet<Query>>? _byKey;
    private Dictionary<uint, WeakReference<Query>>? _retired;
    private int _keysAfterSearch;
    private HashSet<Query>? _live;
    private Dictionary<(Label Types, Aspect? Aspect), StreamView>? _shortcuts;
    private Leases? _leases;

    public HashSet<Query> Live => _live ?? Interlocked.CompareExchange(ref _live, [], null) ?? _live;

    public Leases Leases => _leases ??= new();

    public static QueryCache Create(WorldCore world) => new(world);

    public Query Compile(Aspect? aspect, ReadOnlySpan<Term> terms, Include include = Include.None)
    {
        world.RefuseInJob("Compiling a query");
        NativeQuery native = NativeQuery.Acquire(world, aspect, terms, include);
        using WorldAccess access = world.Enter();
        if ((_byId ??= []).TryGetValue(native.Id, out Query? query))
        {
            access.QueryRelease(native.Id);
            return query;
        }

        if (_byKey?.Count >= KeysBeforeSearch + 2 * _keysAfterSearch)
        {
            RetireUnused(access);
        }

        if (_retired?.Remove(native.Id, out WeakReference<Query>? retired) == true &&
            retired.TryGetTarget(out query) && !query.IsDisposed)
        {
            access.QueryRelease(native.Id);
        }
        else
        {
            query = new Query(native);
        }

        Live.Add(_byId[native.Id] = query);
        foreach (ulong key in native.NamedKeys)
        {
            (CollectionsMarshal.GetValueRefOrAddDefault(_byKey ??= [], key, out _) ??= []).Add(query);
            if (Keys.IsLink(key))
            {
                world.Links.Released ??= RetireIfUnused;
            }
        }

        return query;
    }

    public Query CompileAll(Aspect aspect)
    {
        var query = new Query(NativeQuery.Acquire(world, aspect, [], Include.Disabled | Include.Abstract));
        using WorldAccess access = world.Enter();
        Live.Add(query);
        return query;
    }

    /// <summary>
    /// The view of the query that has just these fields as its terms. Asking again for plain ones allocates nothing.
    /// </summary>
    public StreamView ViewOf(Aspect? aspect, Label types, ReadOnlySpan<Term> fields)
    {
        foreach (Term field in fields)
        {
            if (!field.Match.IsPlain)
            {
                return Compile(aspect, fields).ViewOf(fields);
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

        StreamView view = Compile(aspect, fields).ViewOf(fields);
        using WorldAccess access = world.Enter();
        return (_shortcuts ??= [])[(types, aspect)] = view;
    }

    public void ForgetShortcuts(WorldAccess _) => _shortcuts = null;

    /// <summary>Frees every query that nothing can use any more.</summary>
    public void Collect(WorldAccess access)
    {
        RetireUnused(access);
        ReleaseDropped(access);
    }

    public void Remove(Query query)
    {
        using WorldAccess access = world.Enter();
        Drop(access, query);
    }

    /// <summary>Retires all queries that name a dead target or an unused link.</summary>
    private void RetireUnused(WorldAccess access)
    {
        if (_byKey is not null)
        {
            foreach (ulong key in _byKey.Keys)
            {
                RetireIfUnused(access, key);
            }

            _keysAfterSearch = _byKey.Count;
        }
    }

    /// <summary>It throws nothing, so it may run between the halves of a change.</summary>
    private void RetireIfUnused(WorldAccess access, ulong key)
    {
        if (_byKey?.GetValueOrDefault(key) is not { } queries || access.KeyInUse(key))
        {
            return;
        }

        try
        {
            foreach (Query query in queries)
            {
                (_retired ??= [])[query.Native.Id] = new(query);
                Drop(access, query);
            }
        }
        catch (OutOfMemoryException)
        {
            // The queries that are left stay in the cache until the next search.
        }
    }

    /// <summary>Lets the core free the queries that nothing can reach.</summary>
    public void ReleaseDropped(WorldAccess access)
    {
        if (_leases?.Sweep(access) == true && _retired is not null)
        {
            foreach ((uint id, WeakReference<Query> retired) in _retired)
            {
                if (!retired.TryGetTarget(out _))
                {
                    _retired.Remove(id);
                }
            }
        }
    }

    private void Drop(WorldAccess access, Query query)
    {
        Leases.Add(access, query.Native);
        Live.Remove(query);
        if (_byId?.GetValueOrDefault(query.Native.Id) == query)
        {
            _byId.Remove(query.Native.Id);
        }

        foreach (ulong key in query.Native.NamedKeys)
        {
            if (_byKey?.GetValueOrDefault(key) is { } queries && queries.Remove(query) && queries.Count == 0)
            {
                _byKey.Remove(key);
            }
        }
    }
}

using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;
using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Streams;
using Ferrecs.Worlds;

namespace Ferrecs.Queries;

/// <summary>The one <see cref="Query"/> object for each of the core's queries in a world.</summary>
/// <remarks>
/// A query that names a dead target or an unused link is retired: the cache refers to it only weakly, so it works as
/// before for whoever holds it, and is freed once nobody does.
/// </remarks>
internal sealed class QueryCache(WorldCore world)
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

    /// <summary>Needs the guard.</summary>
    public Leases Leases => _leases ??= new();

    /// <summary>Needs the guard. Setting it to null lets go of the spare arrays.</summary>
    [AllowNull]
    public LoopBuffers LoopBuffers { get => field ??= new(world); set; }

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

        if (_byKey?.Count >= KeysBeforeSearch + 2 * _keysAfterSearch)
        {
            RetireUnused();
        }

        if (_retired?.Remove(native.Id, out WeakReference<Query>? retired) == true &&
            retired.TryGetTarget(out query) && !query.IsDisposed)
        {
            Native.ferrecs_query_release(world.Handle, native.Id);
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
        Drop(query);
    }

    /// <summary>Retires all queries that name a dead target or an unused link. Needs the guard.</summary>
    public void RetireUnused()
    {
        if (_byKey is not null)
        {
            foreach (ulong key in _byKey.Keys)
            {
                RetireIfUnused(key);
            }

            _keysAfterSearch = _byKey.Count;
        }
    }

    /// <summary>Needs the guard. It throws nothing, so it may run between the halves of a change.</summary>
    private void RetireIfUnused(ulong key)
    {
        if (_byKey?.GetValueOrDefault(key) is not { } queries ||
            Native.ferrecs_key_in_use_quick(world.Handle, key) != 0)
        {
            return;
        }

        try
        {
            foreach (Query query in queries)
            {
                (_retired ??= [])[query.Native.Id] = new(query);
                Drop(query);
            }
        }
        catch (OutOfMemoryException)
        {
            // The queries that are left stay in the cache until the next search.
        }
    }

    /// <summary>Lets the core free the queries that nothing can reach. Needs the guard.</summary>
    public void ReleaseDropped()
    {
        if (_leases?.Sweep(world.Handle) == true && _retired is not null)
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

    private void Drop(Query query)
    {
        Leases.Add(query.Native);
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

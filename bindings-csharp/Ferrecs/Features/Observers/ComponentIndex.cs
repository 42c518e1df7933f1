using System.Runtime.InteropServices;
using Ferrecs.Observers;

namespace Ferrecs;

/// <summary>
/// Finds entities by a key, in constant time. It passes over bases, and is current whenever an observer runs.
/// </summary>
/// <remarks>
/// It follows every way of writing the component. A change inside an object that was only read needs
/// <see cref="Rebuild"/>. While a job runs, it answers as at the job's start.
/// </remarks>
public sealed class ComponentIndex<C, K> : IDisposable, IWorldHooks, IRefiles
    where C : notnull where K : notnull
{
    private const int MaxSpares = 64;

    private readonly Dictionary<K, EntitySet> _byKey = [];
    private readonly Dictionary<Entity, K> _byEntity = [];
    private readonly Stack<EntitySet> _spares = [];
    private readonly SortedKeys<K, EntitySet> _sorted;
    private readonly Func<C, K> _key;
    private readonly StreamView _view;
    private readonly ObserverHandle _observer;
    private readonly LentEntities _lent;
    private bool _disposed;

    internal ComponentIndex(WorldCore world, Func<C, K> key)
    {
        world.RefuseInJob("Creating an index");
        _sorted = new(_byKey);
        Term[] fields = [Term.Of<C>(default)];
        (_key, _view) = (key, new StreamView(NativeQuery.Acquire(world, null, fields, Include.Disabled), fields));
        _view.Source.ReleaseWhenUnreachable();
        using (WorldAccess access = world.Enter())
        {
            ChangeLog? log = ChangeStamps.Report(access, fields[0].Type);
            _lent = log is null ? null! : world.Stamps!.Follow<C>(access, log);
        }

        Rebuild();
        _observer = ObserverHandle.Add(world, Event.Stale, fields[0].Type, new Follower(this), null, default);
        world.Features.Listen(this);
        _lent.Add(this);
    }

    /// <summary>The entities that have the key, in ascending order.</summary>
    /// <remarks>
    /// A loop over the span may change or despawn them. It is good until the key is looked up again, or has no entity
    /// left.
    /// </remarks>
    public ReadOnlySpan<Entity> this[K key]
    {
        get
        {
            RefuseIfDisposed();
            _lent.CatchUp();
            return _byKey.TryGetValue(key, out EntitySet? entities) ? entities.Sorted : [];
        }
    }

    /// <summary>
    /// Finds the entities whose keys are from <paramref name="min"/> to <paramref name="max"/>, both included, in the
    /// order of the keys. Strings compare ordinally.
    /// </summary>
    /// <returns>
    /// How many there are. If that is more than <paramref name="results"/> holds, the rest are not written.
    /// </returns>
    /// <exception cref="InvalidOperationException"><typeparamref name="K"/> is not comparable.</exception>
    public int Range(K min, K max, Span<Entity> results)
    {
        RefuseIfDisposed();
        _lent.CatchUp();
        int found = 0;
        foreach ((_, EntitySet set) in _sorted.Between(min, max))
        {
            ReadOnlySpan<Entity> entities = set.Sorted;
            if (entities.Length == 1 && found < results.Length)
            {
                results[found] = entities[0];
            }
            else if (found < results.Length)
            {
                entities[..Math.Min(entities.Length, results.Length - found)].CopyTo(results[found..]);
            }

            found += entities.Length;
        }

        return found;
    }

    /// <summary>Works out every entity's key anew.</summary>
    public void Rebuild()
    {
        RefuseIfDisposed();
        _view.World.RefuseInJob("Rebuilding an index");
        foreach (Entity entity in _byEntity.Keys)
        {
            if (!Belongs(entity))
            {
                Unfile(entity);
            }
        }

        var rows = new EntityRows<C>((in EntityRef entity, ref C value) => File(entity, value));
        Runner.For(_view, ref rows, 0, writes: 0);
    }

    /// <summary>Stops following the world. Doing so again does nothing.</summary>
    public void Dispose()
    {
        _observer.Dispose();
        _lent.Remove(this);
        _disposed = true;
        _byKey.Clear();
        _byEntity.Clear();
    }

    void IWorldHooks.OnRestored()
    {
        if (!_disposed)
        {
            Rebuild();
        }
    }

    void IWorldHooks.OnFrameStart() => _lent.EndSpans();

    void IRefiles.Refile(Entity entity)
    {
        if (Belongs(entity))
        {
            File(entity, entity.Read<C>());
        }
        else
        {
            Unfile(entity);
        }
    }

    private static bool Belongs(Entity entity) => entity.Has<C>() && !entity.Has<Abstract>();

    private void RefuseIfDisposed() => ObjectDisposedException.ThrowIf(_disposed || _view.World.IsDisposed, this);

    private void File(Entity entity, C value)
    {
        K? key = default;
        bool isKnown = false;
        try
        {
            key = _key(value) ?? throw new InvalidOperationException(
                $"The key of {entity}'s {typeof(C).Name} is null, which an index cannot hold. " +
                "Return a key for every value.");
            isKnown = _byEntity.TryGetValue(entity, out K? filed) && EqualityComparer<K>.Default.Equals(filed, key);
        }
        finally
        {
            if (!isKnown)
            {
                Unfile(entity);
            }
        }

        if (!isKnown)
        {
            ref EntitySet? entities = ref CollectionsMarshal.GetValueRefOrAddDefault(_byKey, key, out bool wasThere);
            (entities ??= _spares.Count > 0 ? _spares.Pop() : new()).Add(entity);
            _byEntity[entity] = key;
            if (!wasThere)
            {
                _sorted.Toggle(key, added: true);
            }
        }
    }

    private void Unfile(Entity entity)
    {
        if (_byEntity.Remove(entity, out K? key) && _byKey.TryGetValue(key, out EntitySet? entities))
        {
            entities.Remove(entity);
            if (entities.Count == 0 && _byKey.Remove(key))
            {
                _sorted.Toggle(key, added: false);
                if (_spares.Count < MaxSpares)
                {
                    _spares.Push(entities);
                }
            }
        }
    }

    private sealed class Follower(IRefiles index) : Observer
    {
        public override void Fire(WorldCore world, in Firing due) => index.Refile(new Entity(due.entity));
    }
}

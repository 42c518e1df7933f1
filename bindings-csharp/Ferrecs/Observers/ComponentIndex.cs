using System.Runtime.InteropServices;
using Ferrecs.Interop;
using Ferrecs.Observers;
using Ferrecs.Queries;
using Ferrecs.Snapshots;
using Ferrecs.Streams;
using Ferrecs.Worlds;

namespace Ferrecs;

/// <summary>Finds entities by a key, in constant time. It follows OnSet and OnRemove, so a write through a reference needs <see cref="Rebuild"/>.</summary>
public sealed class ComponentIndex<C, K> : IDisposable, IRestoreListener where C : notnull where K : notnull
{
    private const int MaxSpares = 64;

    private readonly Dictionary<K, List<Entity>> _byKey = [];
    private readonly Dictionary<Entity, (K Key, int Position)> _byEntity = [];
    private readonly Stack<List<Entity>> _spares = [];
    private readonly Func<C, K> _key;
    private readonly StreamView _view;
    private readonly ObserverHandle[] _observers;
    private bool _disposed;

    internal ComponentIndex(WorldCore world, Func<C, K> key)
    {
        world.RefuseInJob("Creating an index");
        Term[] slots = [Term.Of<C>(default)];
        (_key, _view) = (key, new StreamView(NativeQuery.Acquire(world, null, slots, Include.Disabled | Include.Abstract), slots));
        _view.Source.ReleaseWhenUnreachable();
        Rebuild();
        ObserverTable table = ObserverTable.Of(world);
        _observers =
        [
            table.Add(Event.Set, (Entity entity, Entity _, in C value) => File(entity, value), null, default, builtIn: true),
            table.Add(Event.Remove, (Entity entity, Entity _, in C _) => Unfile(entity), null, default, builtIn: true),
        ];
        world.Rollback.Listen(this);
    }

    /// <summary>The entities that have the key, in no set order. The span is good until the index next changes.</summary>
    public ReadOnlySpan<Entity> this[K key]
    {
        get
        {
            ObjectDisposedException.ThrowIf(_disposed || _view.World.IsDisposed, this);
            return CollectionsMarshal.AsSpan(_byKey.GetValueOrDefault(key));
        }
    }

    /// <summary>Works out every entity's key anew.</summary>
    public void Rebuild()
    {
        ObjectDisposedException.ThrowIf(_disposed || _view.World.IsDisposed, this);
        _view.World.RefuseInJob("Rebuilding an index");
        var rows = new EntityRows<C>((in EntityRef entity, ref C value) => File(entity, value));
        Runner.For(_view, ref rows, 0, writes: 0);
    }

    /// <summary>Stops following the world. Doing so again does nothing.</summary>
    public void Dispose()
    {
        Array.ForEach(_observers, observer => observer.Dispose());
        _disposed = true;
        _byKey.Clear();
        _byEntity.Clear();
    }

    void IRestoreListener.OnRestored()
    {
        if (!_disposed)
        {
            _byEntity.Clear();
            foreach (List<Entity> entities in _byKey.Values)
            {
                entities.Clear();
                _spares.Push(entities);
            }

            _byKey.Clear();
            Rebuild();
        }
    }

    private void File(Entity entity, C value)
    {
        K key = _key(value) ?? throw new InvalidOperationException($"The key of {entity}'s {typeof(C).Name} is null, which an index cannot hold. Return a key for every value.");
        if (_byEntity.TryGetValue(entity, out (K Key, int Position) filed) && EqualityComparer<K>.Default.Equals(filed.Key, key))
        {
            return;
        }

        Unfile(entity);
        List<Entity> entities = CollectionsMarshal.GetValueRefOrAddDefault(_byKey, key, out _) ??= _spares.Count > 0 ? _spares.Pop() : new(1);
        _byEntity[entity] = (key, entities.Count);
        entities.Add(entity);
    }

    private void Unfile(Entity entity)
    {
        if (!_byEntity.Remove(entity, out (K Key, int Position) filed))
        {
            return;
        }

        List<Entity> entities = _byKey[filed.Key];
        Entity last = entities[filed.Position] = entities[^1];
        entities.RemoveAt(entities.Count - 1);
        if (last != entity)
        {
            _byEntity[last] = filed;
        }

        if (entities.Count == 0 && _byKey.Remove(filed.Key) && _spares.Count < MaxSpares)
        {
            _spares.Push(entities);
        }
    }
}

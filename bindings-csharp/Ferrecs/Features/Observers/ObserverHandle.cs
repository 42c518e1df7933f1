using Ferrecs.Observers;

namespace Ferrecs;

/// <summary>
/// Hears of one event. The world is locked meanwhile. Its changes are applied before the next queued change.
/// </summary>
/// <param name="entity">The entity that it happened to.</param>
/// <param name="target">A relation's target, and otherwise the default entity.</param>
/// <param name="value">The component, or the emitted value.</param>
public delegate void ObserverAction<T>(Entity entity, Entity target, in T value);

/// <summary>Like an <see cref="ObserverAction{T}"/>, for a component that has been set.</summary>
/// <param name="entity">The entity that has it.</param>
/// <param name="target">A relation's target, and otherwise the default entity.</param>
/// <param name="old">The value that was overwritten, or the default if the component has just been added.</param>
/// <param name="value">The component.</param>
public delegate void SetAction<T>(Entity entity, Entity target, in T? old, in T value);

/// <summary>A registered observer. Disposing it removes the observer.</summary>
public sealed class ObserverHandle : IDisposable
{
    private readonly WorldCore _world;
    private readonly ulong _key;
    private uint _id;
    private bool _enabled = true;
    private bool _disposed;

    private ObserverHandle(WorldCore world, ulong key) => (_world, _key) = (world, key);

    /// <summary>Whether the observer hears of events. What happens while it does not is not made up for.</summary>
    public bool Enabled
    {
        get => _disposed ? throw new ObjectDisposedException(nameof(ObserverHandle)) : _enabled;
        set
        {
            using WorldAccess access = Enter();
            _enabled = access.ObserverEnable(_id, value) ? value : _enabled;
        }
    }

    /// <summary>Removes the observer. Doing so again does nothing.</summary>
    public void Dispose()
    {
        if (_disposed)
        {
            return;
        }

        using WorldAccess access = Enter();
        if (!_disposed)
        {
            Remove(access);
        }
    }

    internal static ObserverHandle Add<T>(
        WorldCore world, Event happening, ObserverAction<T> action, Query? filter, Match match)
    {
        ArgumentNullException.ThrowIfNull(action);
        return Add(world, happening, ComponentType<T>.Instance, new ActionObserver<T>(action), filter, match);
    }

    /// <summary>The observer of an index, which listens for <see cref="Event.Stale"/>, belongs to no module.</summary>
    internal static ObserverHandle Add(
        WorldCore world, Event happening, ComponentType type, Observer observer, Query? filter, Match match)
    {
        world.RefuseIfDisposed();
        world.RefuseInJob("Adding an observer");
        if (filter is not null && filter.Native.World != world)
        {
            throw new ArgumentException(
                "The filter is a query of another World. Compile it on this one.", nameof(filter));
        }

        observer.Token = type.Token;
        ObserverTable table = world.Observers;
        var handle = new ObserverHandle(world, match.IsLink ? world.Links.Pin(match) : match.Key);
        using WorldAccess access = world.Enter();
        handle._id = access.ObserverAdd(
            happening, type, handle._key, filter?.Native.Id ?? uint.MaxValue, happening == Event.Stale);
        try
        {
            observer.Handle = handle;
            table.Add(access, handle._id, observer);
            return handle;
        }
        catch (OutOfMemoryException)
        {
            handle.Remove(access);
            throw;
        }
    }

    private WorldAccess Enter()
    {
        _world.RefuseInJob("Changing an observer");
        return _world.Enter();
    }

    private void Remove(WorldAccess access)
    {
        _disposed = access.ObserverRemove(_id);
        _world.Observers.Remove(access, _id);
        if (Keys.IsLink(_key))
        {
            _world.Links.Unpin(_key);
        }
    }
}

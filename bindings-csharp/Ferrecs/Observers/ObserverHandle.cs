using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Observers;
using Ferrecs.Worlds;

namespace Ferrecs;

/// <summary>Hears of one event. The world is locked meanwhile, so its changes join the end of the queue.</summary>
/// <param name="entity">The entity that it happened to.</param>
/// <param name="target">A relation's target, and otherwise the default entity.</param>
/// <param name="value">The component, or the emitted value.</param>
public delegate void ObserverAction<T>(Entity entity, Entity target, in T value);

/// <summary>A registered observer. Disposing it removes the observer.</summary>
public sealed class ObserverHandle : IDisposable
{
    private readonly WorldCore _world;
    private readonly uint _id;
    private readonly ulong _key;
    private bool _disposed;

    internal ObserverHandle(WorldCore world, uint id, ulong key) => (_world, _id, _key) = (world, id, key);

    /// <summary>Whether the observer hears of events. What happens while it does not is not made up for.</summary>
    public bool Enabled
    {
        get => _disposed ? throw new ObjectDisposedException(nameof(ObserverHandle)) : field;
        set
        {
            Edit(value ? 1u : 0u);
            field = value;
        }
    } = true;

    /// <summary>Removes the observer. Doing so again does nothing.</summary>
    public void Dispose()
    {
        if (_disposed)
        {
            return;
        }

        Edit(uint.MaxValue);
        _disposed = true;
        ObserverTable.Of(_world).Remove(_id);
        if (Keys.IsLink(_key))
        {
            _world.Links.Unpin(_key);
        }
    }

    private void Edit(uint enabled)
    {
        _world.RefuseInJob("Changing an observer");
        _world.Call((_id, enabled), static (handle, call) => Native.ferrecs_observer_edit(handle, call._id, call.enabled));
    }
}

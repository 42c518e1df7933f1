using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Observers;
using Ferrecs.Worlds;

namespace Ferrecs;

/// <summary>Hears of one event. The world is locked meanwhile. Its changes are applied before the next queued change.</summary>
/// <param name="entity">The entity that it happened to.</param>
/// <param name="target">A relation's target, and otherwise the default entity.</param>
/// <param name="value">The component, or the emitted value.</param>
public delegate void ObserverAction<T>(Entity entity, Entity target, in T value);

/// <summary>A registered observer. Disposing it removes the observer.</summary>
public sealed class ObserverHandle : IDisposable
{
    /// <summary>The edit that is neither one, to enable, nor zero.</summary>
    internal const uint Removal = uint.MaxValue;

    private readonly WorldCore _world;
    private readonly uint _id;
    private readonly ulong _key;
    private bool _enabled = true;
    private bool _disposed;

    internal ObserverHandle(WorldCore world, uint id, ulong key) => (_world, _id, _key) = (world, id, key);

    /// <summary>Whether the observer hears of events. What happens while it does not is not made up for.</summary>
    public bool Enabled
    {
        get => _disposed ? throw new ObjectDisposedException(nameof(ObserverHandle)) : _enabled;
        set => Edit(value ? 1u : 0u);
    }

    /// <summary>Removes the observer. Doing so again does nothing.</summary>
    public void Dispose()
    {
        if (!_disposed)
        {
            Edit(Removal);
        }
    }

    private void Edit(uint edit)
    {
        _world.RefuseInJob("Changing an observer");
        _world.Call((Self: this, edit), static (handle, call) => call.Self.EditGuarded(handle, call.edit));
    }

    /// <summary>Does both halves of an edit at once, since the call around it may throw another thread's failure.</summary>
    private uint EditGuarded(nint world, uint edit)
    {
        uint status = Native.ferrecs_observer_edit(world, _id, edit);
        if (status == (uint)Status.Ok)
        {
            (_enabled, _disposed) = (edit == 1, edit == Removal);
            if (_disposed)
            {
                _world.Observers!.Remove(_id);
                if (Keys.IsLink(_key))
                {
                    _world.Links.Unpin(_key);
                }
            }
        }

        return status;
    }
}

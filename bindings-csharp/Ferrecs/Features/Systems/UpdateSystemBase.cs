using Ferrecs.Systems;

namespace Ferrecs;

/// <summary>A system as a class. It belongs to one world, which disposes it with itself.</summary>
public abstract class UpdateSystemBase : IDisposable
{
    private ClassRun? _run;
    private bool _disposed;

    /// <summary>
    /// Whether the system runs. Once it is registered, this is its handle's <see cref="SystemHandle.Enabled"/>.
    /// </summary>
    public bool IsEnabled
    {
        get => _run?.Handle is { IsDisposed: false } handle ? handle.Enabled : field && !_disposed;
        set
        {
            _run?.Handle?.Enabled = value;
            field = value;
        }
    } = true;

    /// <summary>The change stamp of the system's last run, or zero before the first.</summary>
    protected ulong LastRun => _run?.LastStamp ?? 0;

    /// <summary>
    /// Runs once, before the first <see cref="Update"/>, with the world unlocked. If it throws, the system is disabled.
    /// </summary>
    /// <remarks>It runs again after a restore of a snapshot from before it ran.</remarks>
    public virtual void OnStart(World world)
    {
    }

    /// <summary>Runs whenever the system is due, with the world locked.</summary>
    public abstract void Update(World world, FrameTime time);

    /// <summary>Removes the system from its world, and releases what it holds. Doing so again does nothing.</summary>
    public void Dispose()
    {
        _run?.Handle?.Dispose();
        if (!_disposed)
        {
            _disposed = true;
            Dispose(disposing: true);
        }

        GC.SuppressFinalize(this);
    }

    internal SystemHandle Register(WorldCore world, string name, Phase phase)
    {
        ObjectDisposedException.ThrowIf(_disposed, this);
        if (_run is not null)
        {
            throw new InvalidOperationException(
                $"This {GetType().Name} is registered already, as \"{_run.Handle?.Name}\". Make another instance.");
        }

        var run = new ClassRun(world, this);
        SystemHandle handle = Scheduler.Of(world).Add(name, phase, run);
        (handle.Enabled, _run) = (IsEnabled, run);
        return handle;
    }

    /// <summary>Releases what the system holds. It is called once.</summary>
    protected virtual void Dispose(bool disposing)
    {
    }

    private sealed class ClassRun(WorldCore world, UpdateSystemBase system) : SystemRun(world)
    {
        public override bool Prepare(bool isFirst)
        {
            if (isFirst)
            {
                try
                {
                    system.OnStart(World.Facade);
                }
                catch when (!Handle!.IsDisposed)
                {
                    Handle.Enabled = false;
                    throw;
                }
            }

            return system.IsEnabled;
        }

        public override void Release() => system.Dispose();

        protected override int Execute()
        {
            system.Update(World.Facade, Time);
            return TakeLoopRows();
        }
    }
}

using Ferrecs.Copying;
using Ferrecs.Reflection;
using Ferrecs.Worlds;

namespace Ferrecs.Snapshots;

/// <summary>Something that keeps what it has learnt of a world, and has to learn it again after a restore.</summary>
internal interface IRestoreListener
{
    void OnRestored();
}

/// <summary>What one world keeps for its snapshots.</summary>
internal sealed class Rollback(WorldCore world)
{
    private readonly List<WeakReference<IRestoreListener>> _listeners = [];
    private int _nextSweep = 16;
    private Copier? _copier;

    /// <summary>Needs the guard.</summary>
    public WorldHost Host => field ??= new WorldHost(world);

    /// <summary>
    /// A copier that nobody else has until <see cref="Return"/>. All of a world's snapshots share its tables.
    /// </summary>
    public Copier RentCopier() => Interlocked.Exchange(ref _copier, null) ?? new Copier();

    public void Return(Copier copier)
    {
        copier.Abandon();
        Volatile.Write(ref _copier, copier);
    }

    /// <summary>Tells a listener of every restore, for as long as somebody else keeps it alive.</summary>
    public void Listen(IRestoreListener listener)
    {
        using Guard guard = world.Enter();
        _listeners.Add(new(listener));
        if (_listeners.Count >= _nextSweep)
        {
            _listeners.RemoveAll(static listener => !listener.TryGetTarget(out _));
            _nextSweep = 2 * _listeners.Count + 16;
        }
    }

    /// <summary>Tells every listener, and collects what they throw. It runs user code.</summary>
    public void TellListeners(ref List<Exception>? failures)
    {
        for (int n = 0; ; n++)
        {
            IRestoreListener? listener;
            using (world.Enter())
            {
                if (n >= _listeners.Count || world.IsDisposed)
                {
                    return;
                }

                _listeners[n].TryGetTarget(out listener);
            }

            try
            {
                listener?.OnRestored();
            }
            catch (Exception thrown)
            {
                (failures ??= []).Add(thrown);
            }
        }
    }
}

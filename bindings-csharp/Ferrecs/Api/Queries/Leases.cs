using System.Runtime.InteropServices;

namespace Ferrecs.Api;

/// <summary>The holds on one world's queries that end when nothing can reach them.</summary>
/// <remarks>
/// A finalizer on each hold would come too early: a user's finalizer may still have the hold, and by then its number
/// could name another query. A handle that tracks resurrection is cleared only once that cannot happen.
/// </remarks>
internal sealed class Leases : IFinalized
{
    private (GCHandle Hold, uint Id)[] _leases = [];
    private int _count;

    /// <summary>The number of garbage collections before the last sweep. Only another one can clear a handle.</summary>
    private int _collections;

    ~Leases() => Finalizer.Run(this);

    /// <summary>Adding a hold again does nothing.</summary>
    public void Add(WorldAccess _, NativeQuery hold)
    {
        // The finalizer has no guard, and a user's finalizer can hand the world to another thread.
        lock (this)
        {
            if (!hold.IsLeased)
            {
                Arrays.Reach(ref _leases, _count) = (GCHandle.Alloc(hold, GCHandleType.WeakTrackResurrection), hold.Id);
                (_count, hold.IsLeased) = (_count + 1, true);
            }
        }
    }

    /// <summary>Gives the core back the holds that have been collected, and says whether there were any.</summary>
    public bool Sweep(WorldAccess access)
    {
        int collections = GC.CollectionCount(0);
        if (collections == _collections)
        {
            return false;
        }

        lock (this)
        {
            int kept = 0;
            foreach ((GCHandle hold, uint id) in _leases.AsSpan(0, _count))
            {
                if (hold.Target is null)
                {
                    hold.Free();
                    access.QueryRelease(id);
                }
                else
                {
                    _leases[kept++] = (hold, id);
                }
            }

            bool released = kept < _count;
            (_count, _collections) = (kept, collections);
            return released;
        }
    }

    public void Free()
    {
        lock (this)
        {
            while (_count > 0)
            {
                _leases[--_count].Hold.Free();
            }
        }
    }
}

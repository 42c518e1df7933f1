using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using Ferrecs.Interop;

namespace Ferrecs.Worlds;

/// <summary>Who holds one world's locks, and what waits for the last of them to be released.</summary>
internal sealed class Locks(WorldCore world)
{
    private HashSet<long>? _open;
    private long _issued;
    private Queue<Action<World>>? _waiting;
    private bool _closeWaits;

    /// <summary>How many of the locks belong to loops, which hold references into the columns. Needs the guard.</summary>
    public int Runners { get; set; }

    /// <summary>Needs the guard.</summary>
    public bool IsLocked => Native.ferrecs_world_is_locked_quick(world.Handle) != 0;

    /// <summary>Takes a lock for the user. Its ticket makes a second release harmless.</summary>
    public long Open()
    {
        using Guard guard = world.Enter();
        (_open ??= []).Add(++_issued);
        Native.ferrecs_lock_quick(world.Handle);
        return _issued;
    }

    public void Close(long ticket)
    {
        bool open;
        using (world.Enter())
        {
            open = _open!.Remove(ticket);
        }

        if (open)
        {
            Release(runners: 0, report: true);
        }
    }

    /// <summary>Releases a loop's lock. A loop that is ending with an exception does not <paramref name="report"/> a queued change's.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void EndRun(bool report)
    {
        Guard guard = world.Enter();
        bool done = _waiting is not { Count: > 0 } && !_closeWaits && !world.IsUntidy && Native.ferrecs_unlock_quick(world.Handle) != 0;
        Runners -= done ? 1 : 0;
        guard.Dispose();
        if (!done)
        {
            Release(runners: 1, report);
        }
    }

    public void Defer(Action<World> action)
    {
        if (ThreadContext.Current.ChunkIn(world) is { } chunk)
        {
            chunk.Defer(action);
            return;
        }

        using (world.Enter())
        {
            if (IsLocked)
            {
                (_waiting ??= new()).Enqueue(action);
                return;
            }
        }

        action(world.Facade);
    }

    /// <summary>Needs the guard.</summary>
    public bool PostponeClose() => _closeWaits = Runners > 0;

    private void Release(int runners, bool report)
    {
        Outcome? outcome;
        using (world.Enter())
        {
            Runners -= runners;
            outcome = world.Finish(Native.ferrecs_unlock(world.Handle));
        }

        Exception? failure = outcome?.ToException(world);
        while (NextWaiting() is { } action)
        {
            try
            {
                action(world.Facade);
            }
            catch (Exception thrown)
            {
                failure ??= thrown;
            }
        }

        if (_closeWaits)
        {
            world.Close();
        }

        if (report && failure is not null)
        {
            ExceptionDispatchInfo.Throw(failure);
        }
    }

    private Action<World>? NextWaiting()
    {
        using Guard guard = world.Enter();
        return _waiting is { Count: > 0 } && !IsLocked ? _waiting.Dequeue() : null;
    }
}

using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;

namespace Ferrecs.Engine;

/// <summary>Who holds one world's locks, and what waits for the last of them to be released.</summary>
internal sealed class Locks(WorldCore world)
{
    /// <summary>The first ticket that is out, which spares a lock that is not nested the dictionary.</summary>
    private (long Ticket, bool Runner) _outermost;
    private Dictionary<long, bool>? _open;
    private long _issued;
    private Queue<Action<World>>? _waiting;

    /// <summary>
    /// Whether a call is running the waiting actions. Those under it leave them alone, or the stack would grow with
    /// each.
    /// </summary>
    private bool _runsWaiting;
    private bool _closeWaits;

    public bool IsClosing { get; private set; }

    /// <summary>
    /// How many of the locks belong to loops, which hold references into the columns. It changes only under the guard.
    /// </summary>
    public int Runners { get; set; }

    /// <summary>Whether the last unlock has more to do than the core knows of.</summary>
    public bool HasUnlockWork(WorldAccess _) =>
        (_waiting is { Count: > 0 } && !_runsWaiting) || _closeWaits || world.HoldsUnused;

    /// <summary>Takes a lock that a copyable struct holds. Its ticket makes a second release harmless.</summary>
    public long Open()
    {
        world.KeepAfterClose();
        using WorldAccess access = world.Enter();
        long ticket = Issue(runner: false);
        access.TakeLock();
        return ticket;
    }

    /// <summary>
    /// Gives a ticket for a loop's lock that the caller holds, to be released with <see cref="Close(long, ref int)"/>
    /// instead.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public long Adopt()
    {
        if (world.TryEnterUnflushed(out WorldAccess access))
        {
            long ticket = _outermost.Ticket == 0 ? Issue(runner: true) : 0;
            access.Exit();
            if (ticket != 0)
            {
                return ticket;
            }
        }

        return AdoptNested();
    }

    /// <summary>Releases the lock of a ticket, unless that has been done.</summary>
    public void Close(long ticket)
    {
        int uncounted = 0;
        Close(ticket, ref uncounted);
    }

    /// <summary>The same for a loop that its caller counts.</summary>
    public void Close(long ticket, ref int loops)
    {
        WorldAccess access = world.EnterToLock();
        bool runner = _outermost.Runner;
        if (ticket != 0 && ticket == _outermost.Ticket)
        {
            _outermost = default;
        }
        else if (_open?.Remove(ticket, out runner) != true)
        {
            access.Exit();
            return;
        }

        Runners += runner ? 0 : 1;
        loops--;
        Release(access, report: true);
    }

    /// <summary>Takes a lock for a callback. The caller must call <see cref="EndRun"/>.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void BeginRun() => BeginRun(world.EnterToLock());

    /// <summary>The same for a caller that has the guard, which this releases.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void BeginRun(WorldAccess access)
    {
        Runners++;
        access.World.Pending.Kind = PendingCall.Lock;
        access.World.Pending.Locks++;
        access.Exit();
    }

    /// <summary>
    /// Releases a loop's lock. A loop that is ending with an exception does not <paramref name="report"/> a queued
    /// change's.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void EndRun(bool report) => Release(world.EnterToLock(), report);

    /// <inheritdoc cref="EndRun"/>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void EndLoop(ref int loops, bool report)
    {
        WorldAccess access = world.EnterToLock();
        loops--;
        Release(access, report);
    }

    /// <summary>
    /// Ends a run that has completed, and gives the <see cref="Stopwatch"/> ticks of its flush, if any.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public long EndTimedRun()
    {
        if (TryReleaseQuickly(world.EnterToLock()))
        {
            return 0;
        }

        long start = Stopwatch.GetTimestamp();
        Flush(null, release: true);
        return Stopwatch.GetTimestamp() - start;
    }

    public void Defer(Action<World> action)
    {
        if (ThreadContext.Current.ChunkIn(world) is { } chunk)
        {
            chunk.Defer(action);
            return;
        }

        using (WorldAccess access = world.Enter())
        {
            if (access.IsLocked())
            {
                (_waiting ??= new()).Enqueue(action);
                return;
            }
        }

        action(world.Facade);
    }

    /// <summary>Whether the caller is the one to close the world. If a loop is running, its end will.</summary>
    public bool TryBeginClose(WorldAccess _) => !IsClosing && (IsClosing = !(_closeWaits = Runners > 0));

    /// <summary>
    /// Applies the queue, calls the observers and deferred actions that are due, and throws the first failure.
    /// </summary>
    /// <param name="failure">The failure of the call that led here, which comes before all others.</param>
    /// <param name="release">Whether to release a loop's lock first.</param>
    /// <param name="report">Whether to throw at all.</param>
    /// <param name="observed">What observers have thrown so far.</param>
    /// <param name="first">The same for one observer, which needs no list.</param>
    public void Flush(Exception? failure, bool release = false, bool report = true, List<Exception>? observed = null,
        Exception? first = null)
    {
        first ??= observed?[0];
        for (; ; release = true)
        {
            Firing due = default;
            (Observer? observer, Action? finishCopies) = (null, null);
            WorldAccess access = world.Enter();
            try
            {
                if (!access.QuickAdvance(release, out due) || (due.entity == 0 && world.HoldsUnused))
                {
                    access.Advance(out due);
                }

                finishCopies = world.TakeUnfinishedCopies(access);
                observer = due.entity == 0 ? null : world.Observers.Prepare(access, due);
            }
            catch (Exception thrown)
            {
                // The core may have locked the world for an observer, so the loop has to go on.
                failure ??= thrown;
            }

            Runners += (due.entity != 0 ? 1 : 0) - (release ? 1 : 0);
            Failure? flushed = access.PostponeFlush();
            access.Exit();
            try
            {
                finishCopies?.Invoke();
            }
            catch (Exception thrown)
            {
                failure ??= thrown;
            }

            if (due.entity == 0)
            {
                failure ??= flushed?.ToException();
                break;
            }

            try
            {
                observer?.Fire(world, due);
            }
            catch (Exception thrown)
            {
                Collect(ref first, ref observed, thrown);
            }
        }

        failure ??= observed is { Count: > 1 } ? new AggregateException("Several observers threw.", observed) : first;
        RunWaiting(ref failure);
        if (_closeWaits)
        {
            world.Close();
        }

        if (report && failure is not null)
        {
            ExceptionDispatchInfo.Throw(failure);
        }
    }

    /// <summary>
    /// Keeps what an observer threw. Only the first needs no memory, and the others are dropped if there is none.
    /// </summary>
    private static void Collect(ref Exception? first, ref List<Exception>? several, Exception thrown)
    {
        try
        {
            if (first is not null)
            {
                (several ??= [first]).Add(thrown);
            }
        }
        catch (OutOfMemoryException)
        {
            several = null;
        }

        first ??= thrown;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Release(WorldAccess access, bool report)
    {
        if (!TryReleaseQuickly(access))
        {
            Flush(null, release: true, report);
        }
    }

    /// <summary>Releases a loop's lock if that leaves nothing to flush. It leaves the guard either way.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool TryReleaseQuickly(WorldAccess access)
    {
        // Locks are only counted, so it does not matter whose is pending. Nothing has happened under that one.
        ref PendingCalls pending = ref access.World.Pending;
        if (pending.Kind == PendingCall.Lock)
        {
            pending.Kind = --pending.Locks == 0 ? PendingCall.None : PendingCall.Lock;
        }
        else if (HasUnlockWork(access) || !access.QuickUnlock())
        {
            access.Exit();
            return false;
        }

        Runners--;
        access.Exit();
        return true;
    }

    private long AdoptNested()
    {
        try
        {
            using WorldAccess access = world.Enter();
            return Issue(runner: true);
        }
        catch (OutOfMemoryException)
        {
            EndRun(report: false);
            throw;
        }
    }

    private long Issue(bool runner)
    {
        if (_outermost.Ticket == 0)
        {
            _outermost = (++_issued, runner);
        }
        else
        {
            (_open ??= []).Add(++_issued, runner);
        }

        return _issued;
    }

    /// <summary>Runs the deferred actions, and keeps the first failure.</summary>
    private void RunWaiting(ref Exception? failure)
    {
        for (Action<World>? action = NextWaiting(isRunning: false); action is not null; action = NextWaiting(
            isRunning: true))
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
    }

    private Action<World>? NextWaiting(bool isRunning)
    {
        if (_waiting is null)
        {
            return null;
        }

        using WorldAccess access = world.Enter();
        if (_runsWaiting && !isRunning)
        {
            return null;
        }

        _runsWaiting = _waiting.Count > 0 && !access.IsLocked();
        return _runsWaiting ? _waiting.Dequeue() : null;
    }
}

namespace Ferrecs.Systems;

/// <summary>A system's code, and the state of its current run.</summary>
internal abstract class SystemRun(WorldCore world) : RunningSystem(world)
{
    private Dictionary<ComponentType, Entity[]>? _removed;

    /// <summary>Null for a built-in system.</summary>
    public SystemHandle? Handle { get; set; }

    /// <summary>The vector program of its callback, if the source generator made one.</summary>
    public Generated.CompiledLoop? Compiled { get; set; }

    public FrameTime Time { get; set; }

    /// <summary>The nanoseconds that applying the last run's queued changes took, and those of all runs.</summary>
    public (ulong Last, ulong Total) Flushes { get; private set; }

    /// <summary>
    /// Runs before each run, on the world's thread and with the world unlocked. Returns whether the run is still
    /// wanted.
    /// </summary>
    /// <param name="isFirst">Whether the system has had no turn yet, or none that a restore has left.</param>
    public virtual bool Prepare(bool isFirst) => true;

    /// <summary>Runs the system under a lock of its own, and fills in how far it got.</summary>
    /// <param name="locks">Its world's, which the caller has at hand sooner.</param>
    /// <param name="thread">The current one.</param>
    /// <param name="turn">Its turn.</param>
    public void Run(Locks locks, ThreadContext thread, ref Turn turn)
    {
        RunningSystem? outer = thread.System;
        Flushes = (0, Flushes.Total);
        TakeLoopRows();
        locks.BeginRun();
        try
        {
            thread.System = this;
            turn.Entities = (ulong)Execute();
            turn.Completed = 1;
            World.Stamps?.EndSpans();
        }
        finally
        {
            // Observers of the queued changes are no part of the system.
            thread.System = outer;
            if (turn.Completed == 0)
            {
                locks.EndRun(report: false);
            }
        }

        // The JIT inlines no native call in a finally block.
        if (locks.EndTimedRun() is > 0 and long ticks)
        {
            ulong took = Scheduler.NanosecondsBetween(0, ticks);
            Flushes = (took, Flushes.Total + took);
        }
    }

    /// <summary>The entities that have lost a type since the last run. The span is good until the next.</summary>
    public ReadOnlySpan<Entity> Removed(ComponentType type)
    {
        World.CheckAccess(type, writes: false);
        using WorldAccess access = World.Enter();
        var since = new NativeSince { stamp = LastStamp, system = Id, run = Stamp };
        if (ChangeStamps.Report(access, type) is null || !access.StampRemoved(type, since, out Span<Entity> removed))
        {
            return [];
        }

        ref Entity[]? copy = ref System.Runtime.InteropServices.CollectionsMarshal.GetValueRefOrAddDefault(
            _removed ??= [], type, out _);
        copy = copy?.Length >= removed.Length ? copy : new Entity[removed.Length * 2];
        removed.CopyTo(copy);
        return copy.AsSpan(0, removed.Length);
    }

    /// <summary>Follows the system's removal.</summary>
    public virtual void Release()
    {
    }

    protected abstract int Execute();
}

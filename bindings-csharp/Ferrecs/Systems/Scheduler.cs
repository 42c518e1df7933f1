using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using Ferrecs.Interop;
using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.Systems;

/// <summary>Holds one world's systems, and runs those that the core says are due.</summary>
internal sealed unsafe class Scheduler
{
    private static readonly double s_nanosecondsPerTick = 1e9 / Stopwatch.Frequency;

    private readonly WorldCore _world;
    private SystemRun?[] _byId = [];

    /// <summary>How many systems there have been, which is the core's number for the next.</summary>
    private int _registered;
    private ParallelWave? _wave;
    private bool _closing;

    private Scheduler(WorldCore world) => (_world, Modules) = (world, new Modules(world));

    public Modules Modules { get; }

    /// <summary>The open explorers. The array is replaced, never changed.</summary>
    public WorldExplorer[] Explorers { get; private set; } = [];

    public static Scheduler Of(WorldCore world)
    {
        world.RefuseIfDisposed();
        return world.Scheduler ??= new Scheduler(world);
    }

    public static NativeTime TimeOf(WorldCore world)
    {
        NativeTime time;
        using Guard guard = world.Enter();
        Native.ferrecs_time_get_quick(world.Handle, (nint)(&time));
        return time;
    }

    public static long NanosecondsBetween(long start, long end) => s_nanosecondsPerTick == 1 ? end - start : (long)((end - start) * s_nanosecondsPerTick);

    public SystemHandle? HandleOf(uint id) => _byId[id]?.Handle;

    /// <summary>A system with a <paramref name="query"/> is not called while that is empty.</summary>
    public SystemHandle Add(string name, Phase phase, SystemRun run, uint query = uint.MaxValue)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        run.Handle = new SystemHandle(name, phase, run);
        Register(name, phase, run, query);
        return run.Handle;
    }

    /// <summary>Adds a system that has no handle, and comes last in its phase.</summary>
    public void AddBuiltIn(Phase phase, SystemRun run) => Register(null, phase, run, uint.MaxValue);

    public void Forget(uint id) => _byId[id] = null;

    /// <summary>Returns false if the world is being disposed, and so would never stop the explorer.</summary>
    public bool Adopt(WorldExplorer explorer)
    {
        using Guard guard = _world.Enter();
        Explorers = _closing || _world.IsDisposed ? Explorers : [.. Explorers, explorer];
        return Explorers.Contains(explorer);
    }

    public void Forget(WorldExplorer explorer)
    {
        using Guard guard = _world.Enter();
        Explorers = Array.FindAll(Explorers, other => other != explorer);
    }

    public SystemHandle[] InOrder()
    {
        using Guard guard = _world.Enter();
        uint count;
        uint* ids = (uint*)Native.ferrecs_system_order(_world.Handle, (nint)(&count));
        return Array.ConvertAll(new ReadOnlySpan<uint>(ids, (int)count).ToArray(), id => HandleOf(id)!);
    }

    /// <summary>Runs a system, or else a phase, or else a frame. All ones stands for none.</summary>
    public void Run(uint system, uint phase, double seconds)
    {
        uint begun = 0;
        try
        {
            // The call may throw after the run has begun, since it applies what other threads have queued.
            _world.Call((system, phase, seconds, (nint)(&begun)), static (handle, call) => Native.ferrecs_run_begin(handle, call.system, call.phase, call.seconds, call.Item4));
            if (begun != 0)
            {
                if ((system & phase) == uint.MaxValue)
                {
                    StartFrame();
                }

                TakeTurns();
                begun = 0;
            }
        }
        finally
        {
            if (begun != 0)
            {
                Next(stop: true, out _);
            }
        }
    }

    /// <summary>Disposes the explorers, the systems, the newest first, and then the modules. One that throws does not stop the rest.</summary>
    public void DisposeOwned()
    {
        using (_world.Enter())
        {
            _closing = true;
        }

        Array.ForEach(Explorers, static explorer => explorer.Dispose());
        ExceptionDispatchInfo? failure = null;
        foreach (IDisposable owned in Enumerable.Reverse(_byId).Select(run => run?.Handle).OfType<IDisposable>().Concat(Modules.Disposables).ToArray())
        {
            try
            {
                owned.Dispose();
            }
            catch (Exception thrown)
            {
                failure ??= ExceptionDispatchInfo.Capture(thrown);
            }
        }

        failure?.Throw();
    }

    private void Register(string? name, Phase phase, SystemRun run, uint query)
    {
        _world.RefuseInJob("Changing the schedule");
        fixed (char* units = name)
        {
            _world.Call((Self: this, Units: (nint)units, Length: (uint)(name?.Length ?? -1), Phase: phase.NumberIn(_world), query, run), static (handle, call) =>
            {
                // The room comes first, so that the core never has a system that is missing here.
                Arrays.Reach(ref call.Self._byId, call.Self._registered);
                uint id, status = Native.ferrecs_system_add(handle, call.Units, call.Length, call.Phase, call.query, (nint)(&id));
                if (status == (uint)Status.Ok)
                {
                    (call.Self._byId[id], call.Self._registered, call.run.Id) = (call.run, (int)id + 1, id);
                }

                return status;
            });
        }
    }

    private void StartFrame()
    {
        List<WeakReference<IFrameStart>> listeners = _world.FrameStarts;
        listeners.RemoveAll(static listener => !listener.TryGetTarget(out _));
        for (int n = 0; n < listeners.Count; n++)
        {
            if (listeners[n].TryGetTarget(out IFrameStart? listener))
            {
                listener.OnFrameStart();
            }
        }
    }

    /// <summary>Reports the turns that were taken, and fetches the next. There are none once the run is over.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Turn* Next(bool stop, out int count)
    {
        int listed;
        Guard guard = _world.Enter();
        var turns = (Turn*)Native.ferrecs_run_next_quick(_world.Handle, (nint)(&listed), stop ? 1u : 0u);
        guard.Dispose();
        count = listed;
        return turns;
    }

    /// <summary>Reading the clock costs more than all else here, so one turn's end is the next one's start.</summary>
    private void TakeTurns()
    {
        (NativeTime time, ThreadContext thread, long start) = (TimeOf(_world), ThreadContext.Current, 0);
        for (Turn* turns = Next(_world.IsDisposed, out int count); count > 0; turns = Next(_world.IsDisposed, out count))
        {
            if (turns->Parallel != 0)
            {
                TakeTogether(turns, count, time);
                start = 0;
                continue;
            }

            start = start == 0 ? Stopwatch.GetTimestamp() : start;
            Prepare(*turns, time)?.Run(thread, ref *turns);
            long end = Stopwatch.GetTimestamp();
            (turns->Nanoseconds, start) = (NanosecondsBetween(start, end), end);
        }
    }

    private void TakeTogether(Turn* turns, int count, in NativeTime time)
    {
        ParallelWave wave = _wave ??= new ParallelWave(_world);
        wave.Clear();
        for (int n = 0; n < count; n++)
        {
            wave.Add(Prepare(turns[n], time));
        }

        wave.Run(turns);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private SystemRun? Prepare(in Turn turn, in NativeTime time)
    {
        if (_byId[turn.System] is not { } run)
        {
            return null;
        }

        (run.Stamp, run.LastStamp, run.IsParallel) = (turn.Stamp, turn.LastStamp, turn.Parallel != 0);
        run.Time = new FrameTime((float)turn.Delta, time.total, (long)time.frame);
        return run.Prepare(turn.First != 0) ? run : null;
    }
}

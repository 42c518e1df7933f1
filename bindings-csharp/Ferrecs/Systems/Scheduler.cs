using System.Diagnostics;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Ferrecs.Interop;
using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.Systems;

/// <summary>One run of one system, as the core lists it. The last two fields go back filled in.</summary>
[StructLayout(LayoutKind.Sequential)]
internal record struct Turn(double Delta, ulong Stamp, ulong LastStamp, int System, uint Parallel, long Nanoseconds, long Entities);

/// <summary>Holds one world's systems, and runs those that the core says are due.</summary>
internal sealed unsafe class Scheduler
{
    private static readonly double s_nanosecondsPerTick = 1e9 / Stopwatch.Frequency;

    private readonly WorldCore _world;
    private SystemRun?[] _byId = [];
    private Turn[] _turns = [];
    private int _turnCount;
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

    public static long NanosecondsBetween(long start, long end) => (long)((end - start) * s_nanosecondsPerTick);

    public SystemHandle? HandleOf(uint id) => _byId[id]?.Handle;

    /// <summary>A system with a <paramref name="query"/> is not called while that is empty.</summary>
    public SystemHandle Add(string name, Phase phase, SystemRun run, uint query = uint.MaxValue)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        return run.Handle = new SystemHandle(Register(name, phase, run, query), name, phase, run);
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
        uint begun;
        _world.Call((system, phase, seconds, (nint)(&begun)), static (handle, call) => Native.ferrecs_run_begin(handle, call.system, call.phase, call.seconds, call.Item4));
        bool through = begun == 0;
        try
        {
            if (!through && (system & phase) == uint.MaxValue)
            {
                StartFrame();
            }

            NativeTime time = TimeOf(_world);
            for (long clock = 0; !through && !(through = !Next(stop: _world.IsDisposed));)
            {
                clock = TakeTurns(time, clock);
            }
        }
        finally
        {
            if (!through)
            {
                Next(stop: true);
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

    private uint Register(string? name, Phase phase, SystemRun run, uint query)
    {
        _world.RefuseInJob("Changing the schedule");
        uint id;
        fixed (char* units = name)
        {
            _world.Call((Units: (nint)units, Length: (uint)(name?.Length ?? -1), Phase: phase.NumberIn(_world), query, Id: (nint)(&id)), static (handle, call) =>
                Native.ferrecs_system_add(handle, call.Units, call.Length, call.Phase, call.query, call.Id));
        }

        Arrays.Reach(ref _byId, (int)id) = run;
        return id;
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

    /// <summary>Reports the turns that were taken, and fetches the next. Returns false once the run is over.</summary>
    private bool Next(bool stop)
    {
        using Guard guard = _world.Enter();
        int count = _turnCount;
        Turn* next;
        fixed (Turn* taken = _turns)
        {
            next = (Turn*)Native.ferrecs_run_next_quick(_world.Handle, (nint)taken, (nint)(&count), stop ? 1u : 0u);
        }

        for (int n = count - 1; n >= 0; n--)
        {
            Arrays.Reach(ref _turns, n) = next[n];
        }

        _turnCount = count;
        return count > 0;
    }

    /// <summary>Reading the clock costs as much as an idle system, so one turn's end is the next one's start.</summary>
    private long TakeTurns(in NativeTime time, long start)
    {
        Span<Turn> turns = _turns.AsSpan(0, _turnCount);
        if (turns[0].Parallel != 0)
        {
            ParallelWave wave = _wave ??= new ParallelWave(_world);
            wave.Clear();
            for (int n = 0; n < turns.Length; n++)
            {
                wave.Add(Prepare(turns[n], time));
            }

            wave.Run(_turns);
            return 0;
        }

        start = start == 0 ? Stopwatch.GetTimestamp() : start;
        turns[0].Entities = Prepare(turns[0], time)?.Run() ?? 0;
        long end = Stopwatch.GetTimestamp();
        turns[0].Nanoseconds = NanosecondsBetween(start, end);
        return end;
    }

    private SystemRun? Prepare(in Turn turn, in NativeTime time)
    {
        if (_byId[turn.System] is not { } run)
        {
            return null;
        }

        (run.Stamp, run.LastStamp, run.IsParallel) = (turn.Stamp, turn.LastStamp, turn.Parallel != 0);
        run.Time = new FrameTime((float)turn.Delta, time.total, (long)time.frame);
        return run.Prepare() ? run : null;
    }
}

using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;

namespace Ferrecs.Systems;

/// <summary>Holds one world's systems, and runs those that the core says are due.</summary>
internal sealed class Scheduler : IFeature<Scheduler>
{
    private static readonly double s_nanosecondsPerTick = 1e9 / Stopwatch.Frequency;

    private readonly WorldCore _world;
    private SystemRun?[] _byId = [];

    /// <summary>How many systems there have been, which is the core's number for the next.</summary>
    private int _registered;
    private ParallelWave? _wave;
    private Scheduler(WorldCore world) => (_world, Modules) = (world, new Modules(world));

    public Modules Modules { get; }

    /// <summary>Set by a hook before a frame, to have that one left out.</summary>
    public bool SkipsFrame { get; set; }

    public bool EndsWithWorld => true;

    public static Scheduler Create(WorldCore world) => new(world);

    public static Scheduler Of(WorldCore world)
    {
        world.RefuseIfDisposed();
        return world.Features.Of<Scheduler>();
    }

    public static Clock TimeOf(WorldCore world, out bool quit)
    {
        using WorldAccess access = world.Enter();
        access.TimeGet(out Clock time, out quit);
        return time;
    }

    public static ulong NanosecondsBetween(long start, long end) =>
        (ulong)(s_nanosecondsPerTick == 1 ? end - start : (long)((end - start) * s_nanosecondsPerTick));

    public SystemHandle? HandleOf(uint id) => _byId[id]?.Handle;

    /// <summary>Writes each system's <see cref="LoopTier"/> at the position of its number.</summary>
    public void ListTiers(ref byte[] tiers)
    {
        for (uint id = 0; id < _registered; id++)
        {
            Arrays.Reach(ref tiers, (int)id) = (byte)(HandleOf(id)?.Tier ?? default);
        }
    }

    /// <summary>A system with a <paramref name="query"/> is not called while that is empty.</summary>
    public SystemHandle Add(string name, Phase phase, SystemRun run, uint query = uint.MaxValue)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        (run.Handle, run.Name) = (new SystemHandle(name, phase, run), name);
        Register(name, phase, run, query);
        return run.Handle;
    }

    /// <summary>Adds a system that has no handle, and comes last in its phase.</summary>
    public void AddBuiltIn(Phase phase, SystemRun run) => Register(null, phase, run, uint.MaxValue);

    public void Forget(uint id) => _byId[id] = null;

    public SystemHandle[] InOrder()
    {
        using WorldAccess access = _world.Enter();
        return Array.ConvertAll(access.SystemOrder().ToArray(), id => HandleOf(id)!);
    }

    /// <summary>Runs a system, or else a phase, or else a frame. All ones stands for none.</summary>
    public void Run(uint system, uint phase, double seconds)
    {
        (ThreadContext thread, bool begun, bool isThrough) = (ThreadContext.Current, false, false);
        try
        {
            // Leaving the guard may throw after the run has begun, since it applies what other threads have queued.
            using (WorldAccess access = _world.Enter())
            {
                access.RunBegin(system, phase, seconds, out begun);
            }

            if (begun)
            {
                _world.Jobs.BeginFrame(thread);
                TakeTurns(thread);
                isThrough = true;
            }
        }
        finally
        {
            if (begun)
            {
                _world.Jobs.EndFrame(thread);
            }

            if (begun && !isThrough)
            {
                RunningSystem.NextTurns(_world, stop: true);
            }
        }
    }

    /// <summary>
    /// Disposes the systems, the newest first, and then the modules. One that throws does not stop the rest.
    /// </summary>
    public void OnDisposing()
    {
        ExceptionDispatchInfo? failure = null;
        IEnumerable<IDisposable> systems = Enumerable.Reverse(_byId).Select(run => run?.Handle).OfType<IDisposable>();
        foreach (IDisposable owned in systems.Concat(Modules.Disposables).ToArray())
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
        uint number = phase.NumberIn(_world);
        using WorldAccess access = _world.Enter();
        // The room comes first, so that the core never has a system that is missing here.
        Arrays.Reach(ref _byId, _registered);
        if (access.SystemAdd(name, number, query, out uint id))
        {
            (_byId[id], _registered, run.Id) = (run, (int)id + 1, id);
        }
    }

    /// <summary>
    /// Reading the clock costs more than all else here, so one timed turn's end is the next one's start.
    /// </summary>
    private void TakeTurns(ThreadContext thread)
    {
        (Clock time, long start) = (TimeOf(_world, out _), 0);
        for (Span<Turn> turns; !(turns = RunningSystem.NextTurns(_world, _world.IsDisposed)).IsEmpty;)
        {
            if (turns[0].Parallel != 0)
            {
                TakeTogether(turns, time);
                start = 0;
                continue;
            }

            ref Turn turn = ref turns[0];
            start = turn.Timed == 0 ? 0 : start == 0 ? Stopwatch.GetTimestamp() : start;
            Prepare(turn, time)?.Run(_world.Locks, thread, ref turn);
            if (start != 0)
            {
                long end = Stopwatch.GetTimestamp();
                (turn.Nanoseconds, start) = (NanosecondsBetween(start, end), end);
            }
        }
    }

    private void TakeTogether(Span<Turn> turns, in Clock time)
    {
        ParallelWave wave = _wave ??= new ParallelWave(_world);
        wave.Clear();
        for (int n = 0; n < turns.Length; n++)
        {
            wave.Add(Prepare(turns[n], time));
        }

        wave.Run(turns);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private SystemRun? Prepare(in Turn turn, in Clock time)
    {
        if (_byId[turn.System] is not { } run)
        {
            return null;
        }

        (run.Stamp, run.LastStamp, run.IsParallel) = (turn.Stamp, turn.LastStamp, turn.Parallel != 0);
        run.Time = new FrameTime((float)turn.Delta, time.Total, (long)time.Frame);
        return run.Prepare(turn.First != 0) ? run : null;
    }
}

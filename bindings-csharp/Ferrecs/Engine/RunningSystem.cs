using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>What reads and writes have to know of the system that makes them.</summary>
internal abstract class RunningSystem(WorldCore world)
{
    private readonly Dictionary<ComponentType, bool> _access = [];
    private int _loopRows;

    public WorldCore World => world;

    /// <summary>The core's number for the system.</summary>
    public uint Id { get; set; }

    public string? Name { get; set; }

    /// <summary>The change stamp of the current run.</summary>
    public ulong Stamp { get; set; }

    /// <summary>That of the last run, or zero.</summary>
    public ulong LastStamp { get; set; }

    /// <summary>Whether this run must keep to the declared access.</summary>
    public bool IsParallel { get; set; }

    /// <summary>The system of a world that this thread is inside.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static RunningSystem? In(WorldCore world) =>
        world.Jobs.FrameThread is { } usual &&
        (usual.IsKnownCurrent ? usual : ThreadContext.Current).System is { } run && run.World == world
            ? run
            : null;

    /// <summary>Reports the turns that were taken, and fetches the next. There are none once the run is over.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Span<Turn> NextTurns(WorldCore world, bool stop)
    {
        WorldAccess access = world.Enter();
        Span<Turn> turns = access.RunNext(stop);
        access.Exit();
        return turns;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void RefuseInParallel(WorldCore world, string what)
    {
        if (world.Jobs.ChecksAccess && In(world) is { IsParallel: true } run)
        {
            throw new InvalidOperationException(
                $"{what} is not possible inside the parallel system \"{run.Name}\". " +
                "Record it in a CommandBuffer, or drop Parallel().");
        }
    }

    /// <summary>Takes note of the rows of a job or a loop over chunks, on any thread.</summary>
    public void CountLoopRows(int rows) => Interlocked.Add(ref _loopRows, rows);

    public void Declare(ComponentType type, bool writes) => _access[type] = writes || _access.GetValueOrDefault(type);

    public void CheckAccess(ComponentType type, bool writes)
    {
        if (IsParallel && !(_access.TryGetValue(type, out bool mayWrite) && (mayWrite || !writes)))
        {
            (string does, string call) = writes ? ("writes", "Writes") : ("reads", "Reads");
            throw new InvalidOperationException(
                $"The parallel system \"{Name}\" {does} {type} without having declared it. " +
                $"Call {call}<{type}>() on its handle.");
        }
    }

    /// <summary>What <see cref="CountLoopRows"/> has been told since the last call.</summary>
    protected int TakeLoopRows()
    {
        (int rows, _loopRows) = (_loopRows, 0);
        return rows;
    }
}

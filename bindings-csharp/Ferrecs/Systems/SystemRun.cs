using System.Runtime.CompilerServices;
using Ferrecs.Components;
using Ferrecs.Worlds;

namespace Ferrecs.Systems;

/// <summary>A system's code, and the state of its current run.</summary>
internal abstract class SystemRun(WorldCore world)
{
    private readonly Dictionary<ComponentType, bool> _access = [];

    public WorldCore World => world;

    /// <summary>The core's number for the system.</summary>
    public uint Id { get; set; }

    /// <summary>Null for a built-in system.</summary>
    public SystemHandle? Handle { get; set; }

    public FrameTime Time { get; set; }

    public ulong Stamp { get; set; }

    public ulong LastStamp { get; set; }

    /// <summary>Whether this run must keep to the declared access.</summary>
    public bool IsParallel { get; set; }

    /// <summary>The run of one of a world's systems that this thread is inside.</summary>
    public static SystemRun? In(WorldCore world) => ThreadContext.Current.System is { } run && run.World == world ? run : null;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void RefuseInParallel(WorldCore world, string what)
    {
        if (world.ChecksAccess && In(world) is { IsParallel: true } run)
        {
            throw new InvalidOperationException($"{what} is not possible inside the parallel system \"{run.Handle?.Name}\". Record it in a CommandBuffer, or drop Parallel().");
        }
    }

    /// <summary>Runs before each run, on the world's thread and with the world unlocked. Returns whether the run is still wanted.</summary>
    /// <param name="isFirst">Whether the system has had no turn yet, or none that a restore has left.</param>
    public virtual bool Prepare(bool isFirst) => true;

    /// <summary>Runs the system under a lock of its own, and fills in how far it got.</summary>
    public void Run(ThreadContext thread, ref Turn turn)
    {
        SystemRun? outer = thread.System;
        world.Locks.BeginRun();
        try
        {
            thread.System = this;
            turn.Entities = Execute();
            turn.Completed = 1;
        }
        finally
        {
            // Observers of the queued changes are no part of the system.
            thread.System = outer;
            if (turn.Completed == 0)
            {
                world.Locks.EndRun(report: false);
            }
        }

        // The JIT inlines no native call in a finally block.
        world.Locks.EndRun(report: true);
    }

    public void Declare(ComponentType type, bool writes) => _access[type] = writes || _access.GetValueOrDefault(type);

    public void CheckAccess(ComponentType type, bool writes)
    {
        if (IsParallel && !(_access.TryGetValue(type, out bool mayWrite) && (mayWrite || !writes)))
        {
            throw new InvalidOperationException(
                $"The parallel system \"{Handle?.Name}\" {(writes ? "writes" : "reads")} {type} without having declared it. Call {(writes ? "Writes" : "Reads")}<{type}>() on its handle.");
        }
    }

    /// <summary>Limits the system to archetypes in which the type has changed.</summary>
    public virtual void RequireChange(ComponentType type) =>
        throw new InvalidOperationException($"Changed<{type}>() needs a system that was registered with For. In a loop of your own, use chunk.Changed<{type}>(LastRun).");

    /// <summary>Follows the system's removal.</summary>
    public virtual void Release()
    {
    }

    protected abstract int Execute();
}

using System.Runtime.CompilerServices;
using Ferrecs.Commands;
using Ferrecs.Jobs;

namespace Ferrecs.Worlds;

/// <summary>What Ferrecs keeps for each thread that has used it.</summary>
internal sealed class ThreadContext
{
    [ThreadStatic]
    private static ThreadContext? t_current;

    private volatile nint _busy;

    public static ThreadContext Current
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => t_current ?? Create();
    }

    /// <summary>The world whose guard this thread holds, or is about to, without its monitor.</summary>
    public nint Busy
    {
        get => _busy;
        set => _busy = value;
    }

    /// <summary>The innermost piece of a job that this thread is running.</summary>
    public JobChunk? Chunk { get; set; }

    /// <summary>The system that this thread is running.</summary>
    public Systems.SystemRun? System { get; set; }

    public CommandWriter? SpareWriter { get; set; }

    /// <summary>The piece of one of <paramref name="world"/>'s jobs that this thread is inside, if any.</summary>
    public JobChunk? ChunkIn(WorldCore world)
    {
        JobChunk? chunk = Chunk;
        while (chunk is not null && chunk.World != world)
        {
            chunk = chunk.Outer;
        }

        return chunk;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static ThreadContext Create() => t_current = new ThreadContext();
}

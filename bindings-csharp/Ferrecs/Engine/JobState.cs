namespace Ferrecs.Engine;

/// <summary>How one world uses threads.</summary>
internal struct JobState()
{
    private int _running;
    private ThreadContext? _frameThread;

    /// <summary>How many threads, the caller included, a job may use.</summary>
    public int ThreadCount { get; set; } = Environment.ProcessorCount;

    /// <summary>Whether parallel systems are running, which must keep to the access that they have declared.</summary>
    public bool ChecksAccess { get; set; }

    /// <summary>Whether any thread may be inside a piece of a job. Only the general path asks if this one is.</summary>
    public readonly bool AnyRunning => _running != 0;

    /// <summary>The thread that hands out the systems' turns, while they run.</summary>
    public readonly ThreadContext? FrameThread => _frameThread;

    public void BeginFrame(ThreadContext thread) => _frameThread = thread;

    /// <summary>The core has ended the run by now, so another thread may have begun the next.</summary>
    public void EndFrame(ThreadContext thread) => Interlocked.CompareExchange(ref _frameThread, null, thread);

    /// <summary>Takes note that a job begins or, given -1, that it has ended.</summary>
    public void Count(int change) => Interlocked.Add(ref _running, change);
}

namespace Ferrecs.Engine;

/// <summary>How one world uses threads.</summary>
internal struct JobState()
{
    private int _running;

    /// <summary>How many threads, the caller included, a job may use.</summary>
    public int ThreadCount { get; set; } = Environment.ProcessorCount;

    /// <summary>Whether parallel systems are running, which must keep to the access that they have declared.</summary>
    public bool ChecksAccess { get; set; }

    /// <summary>Whether any thread may be inside a piece of a job. Only the general path asks if this one is.</summary>
    public readonly bool AnyRunning => _running != 0;

    /// <summary>Takes note that a job begins or, given -1, that it has ended.</summary>
    public void Count(int change) => Interlocked.Add(ref _running, change);
}

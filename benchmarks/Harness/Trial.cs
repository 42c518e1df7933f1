using System.Diagnostics;

namespace Ferrecs.Benchmarks;

/// <summary>The data that a trial works on.</summary>
internal interface IScene : IDisposable
{
    /// <summary>A digest of the data that does not depend on the order of entities.</summary>
    long Checksum();
}

/// <summary>One contestant's work on a row, ready to be run again and again. It owns its scene.</summary>
/// <param name="scene">What the steps work on.</param>
/// <param name="steps">The timed work. Work that undoes itself is two steps, so that the checksum sees both.</param>
internal sealed class Trial(IScene scene, params Action[] steps) : IDisposable
{
    /// <summary>Untimed work before each run, such as despawning what the last run spawned.</summary>
    public Action? Prepare { get; init; }

    /// <summary>Runs the work <paramref name="runs"/> times and returns the nanoseconds that it took.</summary>
    public double Time(int runs)
    {
        long ticks = 0;
        int runsPerReading = Prepare is null ? runs : 1;
        for (int done = 0; done < runs; done += runsPerReading)
        {
            Prepare?.Invoke();
            long start = Stopwatch.GetTimestamp();
            for (int run = 0; run < runsPerReading; run++)
            {
                foreach (Action step in steps)
                {
                    step();
                }
            }

            ticks += Stopwatch.GetTimestamp() - start;
        }

        return ticks * 1e9 / Stopwatch.Frequency;
    }

    /// <summary>Runs the work twice and digests the scene after every step.</summary>
    public long Checksum()
    {
        long checksum = 0;
        for (int run = 0; run < 2; run++)
        {
            Prepare?.Invoke();
            foreach (Action step in steps)
            {
                step();
                checksum = checksum * 31 + scene.Checksum();
            }
        }

        return checksum;
    }

    /// <inheritdoc/>
    public void Dispose() => scene.Dispose();
}

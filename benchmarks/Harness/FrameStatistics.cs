namespace Ferrecs.Benchmarks;

/// <summary>Figures about single runs of a trial, each of which is one frame of a game.</summary>
internal static class FrameStatistics
{
    /// <summary>How many frames each figure is taken from.</summary>
    public const int Frames = 2_000;

    private const int FramesPerTurn = 100;

    /// <summary>The median frame, in microseconds.</summary>
    public static Figure[] Median(Trial[] trials) => [.. Times(trials).Select(Figure.Of)];

    /// <summary>The frame that one in a hundred is slower than, in microseconds.</summary>
    public static Figure[] Percentile99(Trial[] trials) =>
        [.. Times(trials).Select(times => new Figure(times.Order().ElementAt(Frames * 99 / 100)))];

    /// <summary>The number of garbage collections.</summary>
    public static Figure[] Collections(Trial[] trials) => Growth(trials, static () => GC.CollectionCount(0));

    /// <summary>The managed bytes that a frame allocates, on all threads.</summary>
    public static Figure[] Allocation(Trial[] trials) =>
        [.. Growth(trials, static () => GC.GetTotalAllocatedBytes(precise: true))
            .Select(bytes => bytes / new Figure(Frames))];

    private static double[][] Times(Trial[] trials)
    {
        double[][] times = [.. trials.Select(_ => new double[Frames])];
        Sampler.WarmUp(trials, Sampler.RunsToPromote);
        for (int first = 0; first < Frames; first += FramesPerTurn)
        {
            for (int index = 0; index < trials.Length; index++)
            {
                // The trial before this one has filled the caches with its own data.
                trials[index].Time(runs: 1);
                for (int frame = first; frame < first + FramesPerTurn; frame++)
                {
                    times[index][frame] = trials[index].Time(runs: 1) / 1e3;
                }
            }
        }

        return times;
    }

    /// <summary>Each trial plays all its frames in one turn, so that none is charged for another's garbage.</summary>
    private static Figure[] Growth(Trial[] trials, Func<long> counter)
    {
        Sampler.WarmUp(trials, Sampler.RunsToPromote);
        return Array.ConvertAll(trials, trial =>
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
            long before = counter();
            trial.Time(Frames);
            return new Figure(counter() - before);
        });
    }
}

using System.Diagnostics;
using System.Runtime;

namespace Ferrecs.Benchmarks;

/// <summary>Times trials in turns, so that whatever else the machine does falls on all of them alike.</summary>
internal static class Sampler
{
    /// <summary>Twice the 30 calls after which the JIT promotes a method by one tier.</summary>
    public const int RunsToPromote = 60;

    private const int Rounds = 31;
    private const double SampleNanoseconds = 2e6;
    private const double SlowNanoseconds = 30e6;
    private const double BudgetNanoseconds = 400e6;
    private const int FewestSamples = 3;
    private const int MostAttempts = 3;
    private const double WideSpread = 0.25;

    // The JIT starts to count calls 100 ms after it last compiled something new.
    private static readonly TimeSpan QuietPeriod = TimeSpan.FromMilliseconds(250);
    private static readonly TimeSpan LongestWarmUp = TimeSpan.FromSeconds(10);

    /// <summary>
    /// Runs the trials until the JIT has been idle for a while, and through <paramref name="quietRuns"/> runs of
    /// each. Returns the nanoseconds that the latest run of each took, preparation included.
    /// </summary>
    public static double[] WarmUp(Trial[] trials, int quietRuns)
    {
        double[] latest = new double[trials.Length];
        int round = 0;
        long start = Stopwatch.GetTimestamp();
        (long Methods, long Since, int Runs) quiet = (-1, start, 0);
        do
        {
            for (int index = 0; index < trials.Length; index++)
            {
                // Two runs size a trial's buffers. A slow one is not worth more, unless the JIT needs the calls.
                if (round >= Math.Max(2, quietRuns) && latest[index] > SlowNanoseconds)
                {
                    continue;
                }

                long before = Stopwatch.GetTimestamp();
                trials[index].Time(runs: 1);
                latest[index] = Stopwatch.GetElapsedTime(before).TotalNanoseconds;
            }

            round++;
            long methods = JitInfo.GetCompiledMethodCount();
            quiet = methods == quiet.Methods
                ? quiet with { Runs = quiet.Runs + 1 }
                : (methods, Stopwatch.GetTimestamp(), 0);
        }
        while ((quiet.Runs < quietRuns || Stopwatch.GetElapsedTime(quiet.Since) < QuietPeriod)
            && Stopwatch.GetElapsedTime(start) < LongestWarmUp);

        return latest;
    }

    /// <summary>Warms the trials up and returns the nanoseconds per run of each.</summary>
    /// <remarks>
    /// Spinning workers can keep the JIT from a processor, so that it seems idle and promotes a loop between samples.
    /// </remarks>
    public static Figure[] Measure(Trial[] trials, int quietRuns)
    {
        for (int attempt = 1; ; attempt++)
        {
            GC.Collect();
            double[] durations = WarmUp(trials, quietRuns);
            long methods = JitInfo.GetCompiledMethodCount();
            Figure[] figures = TakeTurns(trials, durations);
            if (attempt == MostAttempts || methods == JitInfo.GetCompiledMethodCount() ||
                figures.All(figure => figure.Spread <= WideSpread))
            {
                return figures;
            }
        }
    }

    private static Figure[] TakeTurns(Trial[] trials, double[] durations)
    {
        List<double>[] samples = [.. trials.Select(_ => new List<double>(Rounds))];
        for (int round = 0; round < Rounds; round++)
        {
            for (int turn = 0; turn < trials.Length; turn++)
            {
                int index = (round + turn) % trials.Length;
                // A trial too slow for every round spreads the samples that it can afford over all of them.
                double affordable = Math.Max(FewestSamples, BudgetNanoseconds / durations[index]);
                if (samples[index].Count <= round * affordable / Rounds)
                {
                    samples[index].Add(Sample(trials[index], durations[index]));
                }
            }
        }

        return [.. samples.Select(Figure.Of)];
    }

    private static double Sample(Trial trial, double duration)
    {
        // The trial before this one has filled the caches with its own data. A slow run hardly notices.
        if (duration < SlowNanoseconds)
        {
            trial.Time(runs: 1);
        }

        int runs = (int)Math.Ceiling(SampleNanoseconds / Math.Max(duration, 100));
        return trial.Time(runs) / runs;
    }
}

namespace Ferrecs.Benchmarks;

/// <summary>Keeps the verdicts and the ratios of a run, and sums them up at its end.</summary>
internal sealed class Scorecard
{
    private const double SmallMeanAtMost = 0.8;
    private const double LargeMeanAtMost = 0.5;
    private const double FennecsMeanAtMost = 0.2;

    private readonly List<Timing> _timings = [];
    private readonly List<string> _missed = [];
    private int _met;

    /// <summary>Takes note of the time of Ferrecs over a rival's.</summary>
    public void AddTiming(Row row, int count, Contestant rival, double ratio) =>
        _timings.Add(new Timing($"{row.Name} at {count:N0}", count == row.SmallCount, rival, ratio));

    /// <summary>Takes note of a figure and its limit, and gives the verdict.</summary>
    public string Judge(string what, double figure, double atMost)
    {
        if (figure <= atMost)
        {
            _met++;
            return "met";
        }

        _missed.Add($"{what}: {figure:G3}, and the target is {atMost}");
        return "MISSED";
    }

    /// <summary>Prints the geometric means, and every target that was missed.</summary>
    public void Print()
    {
        PrintMean("Small worlds against the best peer", true, Contestant.BestPeer, SmallMeanAtMost);
        PrintMean("Larger rows against the best peer", false, Contestant.BestPeer, LargeMeanAtMost);
        PrintMean("Larger rows against fennecs", false, Contestant.Fennecs, FennecsMeanAtMost);
        PrintMean("Small worlds against EcsLite", true, Contestant.EcsLite, null);
        PrintMean("Larger rows against EcsLite", false, Contestant.EcsLite, null);
        Console.WriteLine();
        Console.WriteLine($"Targets: {_met} met, {_missed.Count} missed.");
        _missed.ForEach(target => Console.WriteLine($"- {target}"));
    }

    private void PrintMean(string what, bool small, Contestant rival, double? atMost)
    {
        Timing[] timings = [.. _timings.Where(timing => timing.IsSmall == small && timing.Rival == rival)];
        if (timings.MaxBy(timing => timing.Ratio) is not { } worst)
        {
            return;
        }

        double mean = Math.Exp(timings.Average(timing => Math.Log(timing.Ratio)));
        string verdict = atMost is { } limit ? $"; at most {limit}: {Judge(what, mean, limit)}" : "";
        Console.WriteLine(
            $"- {what}, geometric mean of {timings.Length} timings: {mean:F2} of the time, or {1 / mean:F2} times as " +
            $"fast{verdict}. Slower on {timings.Count(timing => timing.Ratio > 1)}. " +
            $"The worst is {worst.Name}, {worst.Ratio:F2}.");
    }

    private sealed record Timing(string Name, bool IsSmall, Contestant Rival, double Ratio);
}

using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Benchmarks;

/// <summary>Sets readings against their targets, and prints each row as soon as it is measured.</summary>
internal sealed class Report(bool markdown)
{
    private const double MeanLeadOverBestPeer = 1.5;
    private const double MeanLeadOverFennecs = 5;

#if PEERS
    private static readonly Contestant[] Shown =
        [Contestant.Ferrecs, Contestant.Arrays, Contestant.Friflo, Contestant.Frent, Contestant.Fennecs];
#else
    private static readonly Contestant[] Shown = [Contestant.Ferrecs, Contestant.Arrays];
#endif

    private readonly Table _table = new(markdown,
    [
        ("Row", -26), ("Size", 9), ("Unit", -5), .. Shown.Select(contestant => (NameOf(contestant), 8)),
        ("Against", -12), ("Ratio", 6), ("Spread", 6), ("At most", 7), ("Target", -13),
    ]);

    private readonly List<Reading[]> _timed = [];
    private readonly List<string> _failedRows = [];
    private int _met;
    private int _missed;

    /// <summary>Whether every row ran and its checksums agreed. A missed target is a result, not a fault.</summary>
    public bool IsSound => _failedRows.Count == 0;

    /// <summary>The timings so far that have a peer.</summary>
    public Chart Chart { get; } = new();

    /// <summary>Prints the conditions of the run and the head of the table.</summary>
    public void Begin(bool tiering)
    {
        string mode = RuntimeFeature.IsDynamicCodeCompiled ? $"tiered compilation {(tiering ? "on" : "off")}" : "NativeAOT";
        Console.WriteLine($"{RuntimeInformation.FrameworkDescription} on {RuntimeInformation.RuntimeIdentifier}, "
            + $"{Environment.ProcessorCount} processors, {mode}.");
        Console.WriteLine("Times are medians per entity. A ratio is Ferrecs over its rival, so lower is better.");
        Console.WriteLine();
        _table.PrintHeader();
    }

    /// <summary>Prints a line for each size and target of a row. Null readings mean that it failed.</summary>
    public void Add(Row row, Reading[]? readings)
    {
        if (readings is null)
        {
            _failedRows.Add(row.Name);
            return;
        }

        foreach (int count in row.Counts)
        {
            Reading[] atSize = [.. readings.Where(reading => reading.Count == count)];
            if (row.IsCounted && Catalog.EntriesOn(row).All(entry => entry.IsTimed))
            {
                _timed.Add(atSize);
                if (Best(atSize, Contestant.BestPeer) is { } peer)
                {
                    Chart.Add(row.Name, count, peer.Figure.Value / Best(atSize, Contestant.Ferrecs)!.Figure.Value);
                }
            }

            string[] figures = [.. Shown.Select(contestant => Number(Best(atSize, contestant)?.Figure.Value))];
            foreach (Target? target in row.Targets.Where(target => (target.Count ?? count) == count).DefaultIfEmpty())
            {
                _table.Print([row.Name, $"{count:N0}", row.Unit, .. figures, .. Judge(atSize, target)]);
            }
        }
    }

    /// <summary>Prints the geometric means and the totals.</summary>
    public void End()
    {
        Console.WriteLine();
        PrintMean(Contestant.BestPeer, MeanLeadOverBestPeer);
        PrintMean(Contestant.Fennecs, MeanLeadOverFennecs);
        Console.WriteLine($"Targets: {_met} met, {_missed} missed.");
        Console.WriteLine(IsSound ? "All checksums agree." : $"These rows FAILED: {string.Join(", ", _failedRows)}.");
    }

    private string[] Judge(Reading[] readings, Target? target)
    {
        Figure ours = Best(readings, Contestant.Ferrecs)!.Figure;
        if (target is { Of: null })
        {
            return ["", "", Spread(ours), $"{target.AtMost}", Verdict(ours.Value <= target.AtMost)];
        }

        if (target?.Of is { } contestant && Best(readings, contestant) is { } rival)
        {
            bool met = (ours / rival.Figure).Value <= target.AtMost;
            return [.. Compare(ours, rival), $"{target.AtMost:F2}", Verdict(met)];
        }

        Reading? nearest = Best(readings, Contestant.BestPeer) ?? Best(readings, Contestant.Arrays);
        return [.. Compare(ours, nearest), "", target is null ? "none" : "needs --peers"];
    }

    private void PrintMean(Contestant rival, double lead)
    {
        double[] logarithms =
        [
            .. from readings in _timed
               let theirs = Best(readings, rival)
               where theirs is not null
               select Math.Log(theirs.Figure.Value / Best(readings, Contestant.Ferrecs)!.Figure.Value),
        ];
        if (logarithms.Length > 0)
        {
            double mean = Math.Exp(logarithms.Average());
            Console.WriteLine($"Geometric mean of {logarithms.Length} timings: {mean:F2} times as fast as "
                + $"{NameOf(rival)}; at least {lead}: {Verdict(mean >= lead)}. "
                + $"Slower on {logarithms.Count(logarithm => logarithm < 0)} of them.");
        }
    }

    private string Verdict(bool met)
    {
        (met ? ref _met : ref _missed)++;
        return met ? "met" : "MISSED";
    }

    private static string[] Compare(Figure ours, Reading? rival) => rival is null or { Figure.Value: 0 }
        ? ["", "", Spread(ours)]
        : [NameOf(rival.Contestant), $"{(ours / rival.Figure).Value:F3}", Spread(ours / rival.Figure)];

    private static Reading? Best(Reading[] readings, Contestant contestant) => readings
        .Where(reading => reading.Contestant == contestant
            || (contestant, reading.Contestant) is (Contestant.BestPeer, Contestant.Friflo or Contestant.Frent))
        .MinBy(reading => reading.Figure.Value);

    private static string Number(double? value) => value switch
    {
        null => "",
        < 1 => $"{value:F3}",
        < 100 => $"{value:F2}",
        _ => $"{value:N0}",
    };

    private static string Spread(Figure figure) => figure.Spread > 0 ? $"±{figure.Spread * 100:F0}%" : "";

    private static string NameOf(Contestant contestant) => contestant switch
    {
        Contestant.Vectors => "Vector<T>",
        Contestant.ParallelFor => "Parallel.For",
        Contestant.FerrecsFor => "Ferrecs For",
        Contestant.FerrecsFields => "Entity fields",
        Contestant.Fennecs => "fennecs",
        Contestant.BestPeer => "the best peer",
        _ => contestant.ToString(),
    };
}

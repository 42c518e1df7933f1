using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Benchmarks;

/// <summary>Sets readings against their targets, and prints each row as soon as it is measured.</summary>
internal sealed class Report(bool markdown)
{
#if PEERS
    private static readonly Contestant[] Shown =
    [
        Contestant.Ferrecs, Contestant.Arrays, Contestant.Friflo, Contestant.Frent, Contestant.Fennecs,
        Contestant.EcsLite, Contestant.FrentSparse,
    ];
#else
    private static readonly Contestant[] Shown = [Contestant.Ferrecs, Contestant.Arrays];
#endif

    private readonly Table _table = new(markdown,
    [
        ("Row", -26), ("Size", 9), ("Unit", -5), .. Shown.Select(contestant =>
            (NameOf(contestant), Math.Max(8, NameOf(contestant).Length))),
        ("Against", -12), ("Ratio", 6), ("Spread", 6), ("At most", 7), ("Target", -13),
    ]);

    private readonly Scorecard _scorecard = new();
    private readonly List<string> _failedRows = [];

    /// <summary>Whether every row ran and its checksums agreed. A missed target is a result, not a fault.</summary>
    public bool IsSound => _failedRows.Count == 0;

    /// <summary>The timings so far that have a peer.</summary>
    public Chart Chart { get; } = new();

    /// <summary>Prints the conditions of the run and the head of the table.</summary>
    public void Begin(bool tiering)
    {
        string mode =
            RuntimeFeature.IsDynamicCodeCompiled ? $"tiered compilation {(tiering ? "on" : "off")}" : "NativeAOT";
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

        foreach (int count in row.AllCounts)
        {
            Reading[] atSize = [.. readings.Where(reading => reading.Count == count)];
            if (row.IsCounted && Catalog.EntriesOn(row).All(entry => entry.IsTimed))
            {
                Count(row, count, atSize);
            }

            string[] figures = [.. Shown.Select(contestant => Number(Best(atSize, contestant)?.Figure.Value))];
            foreach (Target? target in row.TargetsAt(count).DefaultIfEmpty())
            {
                string[] verdict = Judge($"{row.Name} at {count:N0}", atSize, target);
                _table.Print([row.Name, $"{count:N0}", row.Unit, .. figures, .. verdict]);
            }
        }
    }

    /// <summary>Prints the scorecard.</summary>
    public void End()
    {
        Console.WriteLine();
        _scorecard.Print();
        Console.WriteLine();
        Console.WriteLine(IsSound ? "All checksums agree." : $"These rows FAILED: {string.Join(", ", _failedRows)}.");
    }

    private void Count(Row row, int count, Reading[] readings)
    {
        double ours = Best(readings, Contestant.Ferrecs)!.Figure.Value;
        foreach (Contestant rival in (Contestant[])[Contestant.BestPeer, Contestant.Fennecs, Contestant.EcsLite])
        {
            if (Best(readings, rival) is { } theirs)
            {
                _scorecard.AddTiming(row, count, rival, ours / theirs.Figure.Value);
            }
        }

        if (Best(readings, Contestant.BestPeer) is { } peer)
        {
            Chart.Add(row.Name, count, peer.Figure.Value / ours);
        }
    }

    private string[] Judge(string what, Reading[] readings, Target? target)
    {
        Figure ours = Best(readings, Contestant.Ferrecs)!.Figure;
        if (target is { Of: null })
        {
            return ["", "", Spread(ours), $"{target.AtMost}", _scorecard.Judge(what, ours.Value, target.AtMost)];
        }

        if (target?.Of is { } contestant && Best(readings, contestant) is { } rival)
        {
            string verdict = _scorecard.Judge(
                $"{what}, against {NameOf(rival.Contestant)}", (ours / rival.Figure).Value, target.AtMost);
            return [.. Compare(ours, rival), $"{target.AtMost:F2}", verdict];
        }

        Reading? nearest = Best(readings, Contestant.BestPeer) ?? Best(readings, Contestant.Arrays);
        return [.. Compare(ours, nearest), "", target is null ? "none" : "needs --peers"];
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
        Contestant.FrentSparse => "Frent sparse",
        Contestant.BestPeer => "the best peer",
        _ => contestant.ToString(),
    };
}

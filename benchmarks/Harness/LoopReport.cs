namespace Ferrecs.Benchmarks;

/// <summary>The table of the <c>loop/</c> rows, which have rivals and geometric means of their own.</summary>
internal sealed class LoopReport(bool markdown)
{
#if UNOPTIMIZED
    private const double MeanOfArraysAtMost = 0.1;
#else
    private const double MeanOfArraysAtMost = 0.33;
#endif
    private const double MeanOfRustAtMost = 2;

    /// <summary>The size at which memory is the limit.</summary>
    private const int Many = 1_000_000;

    private readonly List<Line> _lines = [];

    /// <summary>Keeps a row's readings, if it is one of those.</summary>
    public void Add(Row row, Reading[]? readings) => _lines.AddRange(
        from body in LoopRows.All
        where row.Name == $"loop/{body.Name}"
        from size in (readings ?? []).GroupBy(reading => reading.Count)
        let times = size.ToDictionary(reading => reading.Contestant, reading => reading.Figure.Value)
        // A copy reads one column and writes one.
        select new Line(
            row.Name, size.Key, times[Contestant.Ferrecs], times[Contestant.Arrays], times[Contestant.Rust],
            times[Contestant.Copy] * body.Columns / 2));

    /// <summary>Prints the rows and their means.</summary>
    public void Print()
    {
        if (_lines.Count == 0)
        {
            return;
        }

        var table = new Table(markdown,
        [
            ("Row", -16), ("Size", 9), ("Ferrecs", 8), ("C# loop", 8), ("Rust loop", 9), ("Of C#", 6), ("Of Rust", 7),
            ("Copy bandwidth", 14), ("Targets", -42),
        ]);
        Console.WriteLine();
        table.PrintHeader();
        foreach (IGrouping<int, Line> size in _lines.GroupBy(line => line.Count))
        {
            double Mean(Func<Line, double> time) => Math.Exp(size.Average(line => Math.Log(time(line))));
            var mean = new Line(
                "Geometric mean", size.Key, Mean(line => line.Ferrecs), Mean(line => line.Arrays),
                Mean(line => line.Rust), Mean(line => line.Copy));
            size.ToList().ForEach(line => table.Print([.. line.Cells, ""]));
            string ofRust = Judge(mean.Ferrecs / mean.Rust, MeanOfRustAtMost, "Rust");
            string ofArrays = Judge(mean.Ferrecs / mean.Arrays, MeanOfArraysAtMost, "C#");
            table.Print([.. mean.Cells, size.Key == Many ? ofRust : $"{ofArrays}; {ofRust}"]);
        }

        static string Judge(double ratio, double atMost, string rival) =>
            $"{atMost} of {rival} {(ratio <= atMost ? "met" : "MISSED")}";
    }

    /// <summary>Nanoseconds for each entity. <c>Copy</c> is what moving as many bytes takes in a plain copy.</summary>
    private sealed record Line(string Name, int Count, double Ferrecs, double Arrays, double Rust, double Copy)
    {
        public string[] Cells =>
        [
            Name, $"{Count:N0}", $"{Ferrecs:F3}", $"{Arrays:F3}", $"{Rust:F3}", $"{Ferrecs / Arrays:F3}",
            $"{Ferrecs / Rust:F2}", Count == Many ? $"{100 * Copy / Ferrecs:F0}%" : "",
        ];
    }
}

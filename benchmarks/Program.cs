using System.Runtime.CompilerServices;
using Ferrecs.Benchmarks;

if (args is [RowProcess.Flag, var name])
{
    return RowProcess.Serve(Catalog.Rows.Single(row => row.Name == name));
}

string[] flags = ["--list", "--markdown", "--no-tiering"];
const string ChartFlag = "--chart=";
string? chart = args.LastOrDefault(arg => arg.StartsWith(ChartFlag, StringComparison.Ordinal))?[ChartFlag.Length..];
string[] filters = [.. args.Except([.. flags, ChartFlag + chart])];
if (filters.FirstOrDefault(filter => !Catalog.Rows.Any(row => row.Matches(filter))) is { } unknown)
{
    Console.Error.WriteLine($"'{unknown}' is not an option, and no row has it in its name. --list shows the rows.");
    Console.Error.WriteLine("Usage: cargo xtask bench [--peers] [--no-tiering | --aot | --debug] [--markdown] " +
        "[--chart=FILE] [--list] [FILTER...]");
    return 2;
}

if (chart is not null &&
    (chart.Length == 0 || Directory.Exists(chart) || !Directory.Exists(Path.GetDirectoryName(Path.GetFullPath(chart)))))
{
    Console.Error.WriteLine($"The chart cannot be written to '{chart}'. Name a file in a folder that exists.");
    return 2;
}

Row[] rows =
[
    .. from row in Catalog.Rows
       where filters.Length == 0 || filters.Any(row.Matches)
       where !row.NeedsJit || RuntimeFeature.IsDynamicCodeSupported
       select row,
];
if (args.Contains("--list"))
{
    Array.ForEach(rows, row => Console.WriteLine($"{row.Name,-28}{row.Description}"));
    return 0;
}

bool tiering = !args.Contains("--no-tiering");
var report = new Report(markdown: args.Contains("--markdown"));
var loops = new LoopReport(markdown: args.Contains("--markdown"));
report.Begin(tiering);
foreach (Row row in rows)
{
    Reading[]? readings = RowProcess.Run(row, tiering);
    report.Add(row, readings);
    loops.Add(row, readings);
}

loops.Print();
report.End();
if (chart is not null)
{
    if (report.Chart.IsEmpty)
    {
        Console.Error.WriteLine(
            "The chart compares with the peers, and no row had one. Add --peers, or choose other rows.");
        return 2;
    }

    report.Chart.Save(chart);
}

return report.IsSound ? 0 : 1;

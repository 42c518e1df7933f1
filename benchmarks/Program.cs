using Ferrecs.Benchmarks;

if (args is [RowProcess.Flag, var name])
{
    return RowProcess.Serve(Catalog.Rows.Single(row => row.Name == name));
}

string[] flags = ["--list", "--markdown", "--no-tiering"];
string[] filters = [.. args.Except(flags)];
if (filters.FirstOrDefault(filter => !Catalog.Rows.Any(row => row.Matches(filter))) is { } unknown)
{
    Console.Error.WriteLine($"'{unknown}' is not an option, and no row has it in its name. --list shows the rows.");
    Console.Error.WriteLine("Usage: cargo xtask bench [--peers] [--no-tiering] [--markdown] [--list] [FILTER...]");
    return 2;
}

Row[] rows = [.. Catalog.Rows.Where(row => filters.Length == 0 || filters.Any(row.Matches))];
if (args.Contains("--list"))
{
    Array.ForEach(rows, row => Console.WriteLine($"{row.Name,-28}{row.Description}"));
    return 0;
}

bool tiering = !args.Contains("--no-tiering");
var report = new Report(markdown: args.Contains("--markdown"));
report.Begin(tiering);
foreach (Row row in rows)
{
    report.Add(row, RowProcess.Run(row, tiering));
}

report.End();
return report.IsSound ? 0 : 1;

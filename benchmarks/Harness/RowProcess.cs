using System.Diagnostics;
using System.Globalization;

namespace Ferrecs.Benchmarks;

/// <summary>
/// Measures each row in a process of its own. The JIT shapes code by what it has seen, so in a shared process a
/// row's figures would depend on the rows before it.
/// </summary>
internal static class RowProcess
{
    /// <summary>The argument that starts this program as a row's process. The row's name follows.</summary>
    public const string Flag = "--serve-row";

    /// <summary>Starts a row's process and returns its readings, or null if it failed.</summary>
    public static Reading[]? Run(Row row, bool tiering)
    {
        string host = Environment.ProcessPath!;
        var start = new ProcessStartInfo(host, [Flag, row.Name]) { RedirectStandardOutput = true };
        if (Path.GetFileNameWithoutExtension(host) == "dotnet")
        {
            start.ArgumentList.Insert(0, Environment.GetCommandLineArgs()[0]);
        }

        start.Environment["DOTNET_TieredCompilation"] = tiering ? "1" : "0";
        using Process process = Process.Start(start)!;
        string output = process.StandardOutput.ReadToEnd();
        process.WaitForExit();
        return process.ExitCode == 0 ? [.. output.TrimEnd().Split(Environment.NewLine).Select(Parse)] : null;
    }

    /// <summary>Measures a row here, prints its readings for <see cref="Run"/>, and returns the exit code.</summary>
    public static int Serve(Row row)
    {
        // Standard output carries the readings alone, and a peer prints to the console as it starts.
        TextWriter readings = Console.Out;
        Console.SetOut(TextWriter.Null);

#if PEERS
        PeerTypes.Register();
#endif
        Entry[] entries = Catalog.EntriesOn(row);
        bool timed = entries.All(entry => entry.IsTimed);
        foreach (int count in row.AllCounts)
        {
            Figure[] figures = timed
                ? Time(row, entries, count)
                : [.. entries.Select(entry => entry.Invoke<Figure>(count))];
            foreach (var (entry, figure) in entries.Zip(figures))
            {
                readings.WriteLine($"{count} {entry.Contestant} {figure.Value} {figure.Spread}");
            }
        }

        // Last, and on new scenes, so that the checksum's own queries leave no trace in what is timed.
        return !timed || row.AllCounts.All(count => Agree(entries, count)) ? 0 : 1;
    }

    private static Reading Parse(string line)
    {
        string[] fields = line.Split(' ');
        double Number(int index) => double.Parse(fields[index], CultureInfo.InvariantCulture);
        return new Reading((int)Number(0), Enum.Parse<Contestant>(fields[1]), new Figure(Number(2), Number(3)));
    }

    private static Figure[] Time(Row row, Entry[] entries, int count)
    {
        Trial[] trials = [.. entries.Select(entry => entry.Invoke<Trial>(count))];
        // The smallest size takes the code through the JIT's tiers, which would take minutes at the largest.
        int quietRuns = count == row.AllCounts[0] ? Sampler.RunsToPromote : 1;
        Figure[] figures = row.Statistic?.Invoke(trials)
            ?? [.. Sampler.Measure(trials, quietRuns).Select(figure => figure / new Figure(count * row.Passes))];
        Array.ForEach(trials, trial => trial.Dispose());
        return figures;
    }

    private static bool Agree(Entry[] entries, int count)
    {
        entries = Array.FindAll(entries, entry => entry.Contestant != Contestant.Copy);
        long[] checksums = Array.ConvertAll(entries, entry =>
        {
            using Trial trial = entry.Invoke<Trial>(count);
            return trial.Checksum();
        });
        if (checksums.Distinct().Count() == 1)
        {
            return true;
        }

        Console.Error.WriteLine($"The entries disagree at a size of {count:N0}:");
        foreach (var (entry, checksum) in entries.Zip(checksums))
        {
            Console.Error.WriteLine($"  {checksum:x16} {entry.Method.Name}");
        }

        return false;
    }
}

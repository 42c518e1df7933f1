using System.Collections.Concurrent;
using System.Runtime;

namespace Ferrecs.Misuse;

/// <summary>What a callback throws.</summary>
internal sealed class CarelessException : Exception;

/// <summary>Judges the one case that this process runs.</summary>
internal static class Trial
{
    private static readonly TimeSpan s_patience = TimeSpan.FromSeconds(120);
    private static readonly ConcurrentDictionary<string, string> s_faults = [];
    private static readonly bool s_traces = Environment.GetEnvironmentVariable("FERRECS_MISUSE_TRACE") is not null;
    private static volatile string s_step = "the start";
    private static int s_steps;

    public static bool IsLong { get; set; }

    /// <summary>A folder of this process's own, which is also the current one.</summary>
    public static string Folder { get; } = Directory.CreateTempSubdirectory("ferrecs-misuse-").FullName;

    public static int Size(int quick, int thorough) => IsLong ? thorough : quick;

    public static int Run(Action @case)
    {
        Environment.CurrentDirectory = Folder;
        AppDomain.CurrentDomain.ProcessExit += (_, _) =>
        {
            Environment.CurrentDirectory = Path.GetTempPath();
            Directory.Delete(Folder, recursive: true);
        };
        new Thread(Watch) { IsBackground = true }.Start();
        @case();
        foreach ((string fault, string step) in s_faults)
        {
            Console.Error.WriteLine($"{step}: {fault}");
        }

        return s_faults.IsEmpty ? 0 : 1;
    }

    /// <summary>Says what comes next, for the report of a fault or a hang.</summary>
    public static void Step(string step)
    {
        (s_step, s_steps) = (step, s_steps + 1);
        if (s_traces)
        {
            Console.Error.WriteLine(step);
        }
    }

    public static void Require(bool holds, string fault)
    {
        if (!holds)
        {
            s_faults.TryAdd(fault, s_step);
        }
    }

    /// <summary>Makes a call that may be refused, though not by accident. Gives whether it went through.</summary>
    /// <param name="call">The call.</param>
    /// <param name="racing">
    /// Whether it races with other threads, and so may end in any exception but the core's own.
    /// </param>
    public static bool Attempt(Action call, bool racing = false)
    {
        Exception? thrown = Caught(call);
        if (thrown is not null)
        {
            Judge(thrown, racing);
        }

        return thrown is null;
    }

    public static Exception? Caught(Action call)
    {
        try
        {
            call();
            return null;
        }
        catch (Exception thrown)
        {
            return thrown;
        }
    }

    public static void Judge(Exception thrown, bool racing = false)
    {
        if (thrown is AggregateException several)
        {
            several.InnerExceptions.ToList().ForEach(inner => Judge(inner, racing));
            return;
        }

        bool deliberate = racing ||
            thrown is CarelessException or ArgumentException or InvalidOperationException or NotSupportedException
            or OutOfMemoryException or IOException or WorldFormatException ||
                thrown.Message.StartsWith("The query has", StringComparison.Ordinal);
        if (!deliberate || thrown.Message.Contains("a fault of its own", StringComparison.Ordinal))
        {
            Require(false, string.Join('\n', thrown.ToString().Split('\n').Take(4)));
        }
    }

    public static void Refuses<TException>(Action call) where TException : Exception
    {
        try
        {
            call();
            Require(false, $"no {typeof(TException).Name} was thrown in {s_step}");
        }
        catch (TException thrown)
        {
            Judge(thrown);
        }
    }

    /// <summary>Checks the world's invariants, and that it has been left unlocked.</summary>
    public static void Sound(World world)
    {
        Attempt(() => Invariants.Check(world));
        Require(!world.DebugString()
            .EndsWith("Deferred", StringComparison.Ordinal), $"the world is still locked after {s_step}");
    }

    /// <summary>Frees everything unreachable, runs finalizers, and moves what survives.</summary>
    public static void Collect()
    {
        for (int pass = 0; pass < 2; pass++)
        {
            GCSettings.LargeObjectHeapCompactionMode = GCLargeObjectHeapCompactionMode.CompactOnce;
            GC.Collect(GC.MaxGeneration, GCCollectionMode.Forced, blocking: true, compacting: true);
            GC.WaitForPendingFinalizers();
        }
    }

    /// <summary>Runs <paramref name="work"/> on several threads at once, each with its number.</summary>
    public static void Together(int threads, Action<int> work)
    {
        using var start = new Barrier(threads);
        Thread[] all = [.. Enumerable.Range(0, threads).Select(number => new Thread(() =>
        {
            start.SignalAndWait();
            work(number);
        }))];
        Array.ForEach(all, thread => thread.Start());
        Array.ForEach(all, thread => thread.Join());
    }

    /// <summary>Takes two threads through numbered steps, which both begin at the same moment.</summary>
    public static void InStep(int steps, Action<int, int> work)
    {
        int arrivals = 0;
        Together(2, thread =>
        {
            for (int step = 0; step < steps; step++)
            {
                Interlocked.Increment(ref arrivals);
                for (int spins = 0; Volatile.Read(ref arrivals) < 2 * (step + 1); spins++)
                {
                    // The other thread may be waiting for this one's processor.
                    _ = spins > 20_000 && Thread.Yield();
                }

                Thread.SpinWait(Random.Shared.Next(4));
                work(thread, step);
            }
        });
    }

    private static void Watch()
    {
        for (int seen = -1; seen != Volatile.Read(ref s_steps); Thread.Sleep(s_patience))
        {
            seen = s_steps;
        }

        Console.Error.WriteLine($"{s_step}: it hangs");
        Environment.Exit(2);
    }
}

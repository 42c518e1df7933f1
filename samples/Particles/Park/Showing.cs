using System.Diagnostics;
using Ferrecs;

namespace Particles.Park;

/// <summary>Runs a park of fountains in real time, for the explorer to look into.</summary>
internal static class Showing
{
    private static readonly TimeSpan s_frame = TimeSpan.FromSeconds(1.0 / 60);

    /// <summary>Runs until the process is stopped. It returns only if the explorer cannot start.</summary>
    public static int Run(int particles, ExplorerOptions options)
    {
        using var world = new World { Name = "Fountain park" };
        Scenery.Build(world, particles);
        Schedule.Add(world);
        WorldExplorer explorer;
        try
        {
            explorer = world.StartExplorer(options);
        }
        catch (Exception failure) when (failure is IOException or ArgumentException)
        {
            Console.Error.WriteLine(failure.Message);
            return 1;
        }

        Console.WriteLine($"The explorer is at {explorer.Address} until you press Ctrl+C.");
        var clock = Stopwatch.StartNew();
        for (TimeSpan due = s_frame; ; due += s_frame)
        {
            float speed = world.ReadResource<Playback>().Speed;
            world.Progress(s_frame.TotalSeconds * (speed > 0 ? Math.Min(speed, 100) : 0));
            TimeSpan now = clock.Elapsed;
            due = due > now ? due : now;
            Thread.Sleep(due - now);
        }
    }
}

using System.Diagnostics;

namespace Particles;

/// <summary>The outcome of simulating the fountain once.</summary>
/// <param name="Milliseconds">The median time per frame of each of <see cref="Steps"/>.</param>
/// <param name="Checksum">The fountain's checksum after the last frame.</param>
internal sealed record Run(double[] Milliseconds, ulong Checksum)
{
    /// <summary>The steps of a frame, in order.</summary>
    public static readonly (string Name, Action<Fountain> Apply)[] Steps =
    [
        ("Move and bounce (Job)", fountain => fountain.Move()),
        ("Expire (For, deferred Despawn)", fountain => fountain.Expire()),
        ("Respawn (SpawnWith)", fountain => fountain.Respawn()),
    ];

    /// <summary>Simulates and times a new fountain, printing its progress.</summary>
    public static Run Simulate(Options options, int threads, bool usesDelegate = false)
    {
        Console.WriteLine($"{options.Particles:N0} particles on {threads} {(threads == 1 ? "thread" : "threads")}" +
            (usesDelegate ? ", moved by a delegate" : ""));
        using var fountain = new Fountain(options.Particles, threads) { UsesDelegate = usesDelegate };
        double[][] times = [.. Steps.Select(_ => new double[options.Frames])];
        int framesPerReport = Math.Max(1, options.Frames / 4);
        for (int frame = 1; frame <= options.Frames; frame++)
        {
            for (int step = 0; step < Steps.Length; step++)
            {
                long start = Stopwatch.GetTimestamp();
                Steps[step].Apply(fountain);
                times[step][frame - 1] = Stopwatch.GetElapsedTime(start).TotalMilliseconds;
            }

            if (frame % framesPerReport == 0)
            {
                Console.WriteLine($"  frame {frame} of {options.Frames}: {fountain.Replaced:N0} expired and respawned");
            }
        }

        return new Run([.. times.Select(step => step.Order().ElementAt(step.Length / 2))], fountain.Checksum());
    }
}

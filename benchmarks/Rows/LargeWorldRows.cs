using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Ferrecs.Benchmarks;

/// <summary>A world of ten million entities, spawned one at a time into storage that has to grow.</summary>
internal sealed class LargeWorldRows : IRowGroup
{
    private const string Spawn = "large/spawn";
    private const string Iterate = "large/iterate";
    private const string Kept = "large/kept";

    private static readonly int[] Counts = [10_000_000];

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Spawn, "Spawn entities of two components in a new world, once", Counts),
        new(Iterate, "One lambda over them", Counts),
        new(Kept, "The share of that world's memory that is still in use once it is disposed and dropped", Counts,
            new Target(0.1))
        {
            Unit = "%",
        },
    ];

    [Entry(Spawn, Contestant.Ferrecs)]
    private static Figure FerrecsSpawn(int count) => Live(count).Spawn;

    [Entry(Iterate, Contestant.Ferrecs)]
    private static Figure FerrecsIterate(int count) => Live(count).Iterate;

    [Entry(Kept, Contestant.Ferrecs)]
    private static Figure FerrecsKept(int count)
    {
        // A small world first, so that what is set up once per process is not counted.
        Live(count / 1_000);
        long before = LiveBytes.Now();
        double used = Live(count).Bytes - before;
        return new Figure(100 * Math.Max(0, LiveBytes.Now() - before) / used);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static (Figure Spawn, Figure Iterate, long Bytes) Live(int count)
    {
        using var world = new World();
        long start = Stopwatch.GetTimestamp();
        for (int index = 0; index < count; index++)
        {
            world.SpawnWith(new Position(0, 0, 0), new Velocity(1, 2, 3));
        }

        var spawn = new Figure(Stopwatch.GetElapsedTime(start).TotalNanoseconds / count);
        var stream = world.Stream<Position, Velocity>();
        int passes = 0;
        using var pass = new Trial(new ArrayScene(0), () =>
        {
            stream.For(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt));
            passes++;
        });
        Figure iterate = Sampler.Measure([pass], Sampler.RunsToPromote)[0] / new Figure(count);
        int arrived = stream.Count(row => row.Item2.X == passes * Motion.Dt);
        return arrived == count ? (spawn, iterate, LiveBytes.Now())
            : throw new InvalidOperationException($"Only {arrived:N0} of {count:N0} entities moved in every pass.");
    }
}

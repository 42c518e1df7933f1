using System.Diagnostics;

namespace Ferrecs.Benchmarks;

/// <summary>The hitches of a world that grows, and of one whose archetypes come and go.</summary>
internal sealed class GrowthRows : IRowGroup
{
    private const string Worst = "growth/worst-frame";
    private const string Reserved = "growth/reserved";
    private const string Churn = "archetypes/churn";
    private const string Collections = "archetypes/collections";
    private const int PerFrame = 1_000;
    private const int Lives = 5;

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Worst, $"The worst frame of a new world that gains {PerFrame:N0} entities of two components in each",
            [1_000_000], new Target(1, Contestant.BestPeer)) { Unit = "ms" },
        new(Reserved, "The same, with room reserved before the first frame", [1_000_000]) { Unit = "ms" },
        new(Churn, "Give each entity a relation to a new target, which makes an archetype, then despawn the targets",
            [1_000]),
        new(Collections, "Full garbage collections in 200 such frames, once warm", [1_000], new Target(0))
        {
            Unit = "GCs",
        },
    ];

    [Entry(Worst, Contestant.Ferrecs)]
    private static Figure FerrecsWorst(int count) => WorstFrame(count, static _ => new FerrecsScene(PerFrame));

    [Entry(Reserved, Contestant.Ferrecs)]
    private static Figure FerrecsReserved(int count) => WorstFrame(count, static total =>
    {
        var scene = new FerrecsScene(PerFrame);
        scene.World.Reserve<Position, Velocity>(total);
        return scene;
    });

    [Entry(Churn, Contestant.Ferrecs)]
    private static Trial FerrecsChurn(int count)
    {
        var scene = new FerrecsScene(count);
        var targets = new Entity[count];
        return new Trial(
            scene,
            () =>
            {
                for (int index = 0; index < count; index++)
                {
                    scene.Entities[index].Add<Follows>(targets[index] = scene.World.Spawn());
                }
            },
            () => Array.ForEach(targets, static target => target.Despawn()));
    }

    [Entry(Collections, Contestant.Ferrecs)]
    private static Figure FerrecsCollections(int count)
    {
        using Trial frames = FerrecsChurn(count);
        frames.Time(runs: 10);
        GC.Collect();
        int before = GC.CollectionCount(GC.MaxGeneration);
        frames.Time(runs: 200);
        return new Figure(GC.CollectionCount(GC.MaxGeneration) - before);
    }

    /// <summary>The median over several worlds, each of which gets its memory new from the system.</summary>
    private static Figure WorstFrame<TEntity>(int count, Func<int, Scene<TEntity>> create)
    {
        using (Scene<TEntity> small = create(PerFrame))
        {
            Sampler.WarmUp([new Trial(small, small.Populate) { Prepare = small.Clear }], Sampler.RunsToPromote);
        }

        return Figure.Of([.. Enumerable.Range(0, Lives).Select(_ =>
        {
            LiveBytes.Now();
            using Scene<TEntity> scene = create(count);
            return Enumerable.Range(1, count / PerFrame - 1).Max(_ =>
            {
                long start = Stopwatch.GetTimestamp();
                scene.Populate();
                return Stopwatch.GetElapsedTime(start).TotalMilliseconds;
            });
        })]);
    }

#if PEERS
    [Entry(Worst, Contestant.Friflo)]
    private static Figure FrifloWorst(int count) => WorstFrame(count, static _ => new FrifloScene(PerFrame));

    [Entry(Worst, Contestant.Frent)]
    private static Figure FrentWorst(int count) => WorstFrame(count, static _ => new FrentScene(PerFrame));

    [Entry(Worst, Contestant.EcsLite)]
    private static Figure EcsLiteWorst(int count) => WorstFrame(count, static _ => new EcsLiteScene(PerFrame));

    [Entry(Reserved, Contestant.Friflo)]
    private static Figure FrifloReserved(int count) => WorstFrame(count, static total =>
    {
        var scene = new FrifloScene(PerFrame);
        scene.Store.EnsureCapacity(total);
        scene.Entities[0].Archetype.EnsureCapacity(total);
        return scene;
    });

    [Entry(Reserved, Contestant.Frent)]
    private static Figure FrentReserved(int count) => WorstFrame(count, static total =>
    {
        var scene = new FrentScene(PerFrame);
        scene.World.EnsureCapacity(scene.Entities[0].Type, total);
        return scene;
    });
#endif
}

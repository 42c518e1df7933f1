namespace Ferrecs.Benchmarks;

/// <summary>Components outside archetypes, and the records of changes.</summary>
internal sealed class SparseRows : IRowGroup
{
    private const string Tag = "add-remove/sparse-tag";
    private const string Tracked = "get-set/tracked-ref";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Tag, "Add a sparse tag to each entity of five components, then remove it", Row.UsualCounts,
            new Target(1, Contestant.Frent), new Target(1, Contestant.EcsLite)) { NeedsJit = true },
        new(Tracked, "Write through Ref: time when a system follows the type's changes over time when none does",
            Row.UsualCounts, new Target(2)) { Unit = "ratio" },
    ];

    [Entry(Tag, Contestant.Ferrecs)]
    private static Trial FerrecsTag(int count)
    {
        var scene = new FerrecsScene(count);
        Array.ForEach(scene.Entities, static entity => entity.AddAll(new Health(1), new Mana(2), new Armor(3)));
        scene.Census = () => scene.Entities.Count(static entity => entity.Has<Stunned>());
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Add<Stunned>();
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Remove<Stunned>();
                }
            });
    }

    [Entry(Tracked, Contestant.Ferrecs)]
    private static Figure FerrecsTracked(int count)
    {
        using Trial tracked = Writing(count, tracks: true), untracked = Writing(count, tracks: false);
        Figure[] times = Sampler.Measure([tracked, untracked], Sampler.RunsToPromote);
        return times[0] / times[1];
    }

#if PEERS
    [Entry(Tag, Contestant.Frent)]
    private static Trial FrentTag(int count)
    {
        var scene = new FrentScene(count);
        Array.ForEach(scene.Entities, static entity => entity.Add(new Health(1), new Mana(2), new Armor(3)));
        scene.Census = () => scene.Entities.Count(static entity => entity.Has<Stunned>());
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Add(new Stunned());
                }
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    entity.Remove<Stunned>();
                }
            });
    }

    [Entry(Tag, Contestant.EcsLite)]
    private static Trial EcsLiteTag(int count)
    {
        var scene = new EcsLiteScene(count);
        var stunned = scene.World.GetPool<Stunned>();
        foreach (int entity in scene.Entities)
        {
            scene.World.GetPool<Health>().Add(entity) = new Health(1);
            scene.World.GetPool<Mana>().Add(entity) = new Mana(2);
            scene.World.GetPool<Armor>().Add(entity) = new Armor(3);
        }

        scene.Census = () => scene.Entities.Count(stunned.Has);
        return new Trial(
            scene,
            () =>
            {
                foreach (int entity in scene.Entities)
                {
                    stunned.Add(entity);
                }
            },
            () =>
            {
                foreach (int entity in scene.Entities)
                {
                    stunned.Del(entity);
                }
            });
    }
#endif

    private static Trial Writing(int count, bool tracks)
    {
        var scene = new FerrecsScene(count);
        SystemHandle reader = scene.World.AddSystem("Read", Phase.Update, scene.World.Stream<Position>())
            .For(static (in SystemContext _, in Position _) => { });
        if (tracks)
        {
            reader.Changed<Position>();
        }

        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                entity.Ref<Position>().X++;
            }
        })
        {
            Prepare = () => scene.World.Progress(0),
        };
    }

    [Sparse]
    private struct Stunned
#if PEERS
        : Frent.Components.ISparseComponent
#endif
        ;
}

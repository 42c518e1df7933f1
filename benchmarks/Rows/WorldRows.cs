namespace Ferrecs.Benchmarks;

/// <summary>What a world costs by itself. A size counts worlds.</summary>
internal sealed class WorldRows : IRowGroup
{
    private const string Create = "world/create";
    private const string Life = "world/life";
    private const string Collections = "world/collections";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Create, "Create a default world, spawn one entity, dispose it", []) { SmallCount = 10 },
        new(Life, "Create a world, spawn 100 entities of two components, add one up in a loop, dispose it", [])
        {
            SmallCount = 10,
        },
        new(Collections, "Full garbage collections during so many such lives", [10_000], new Target(0))
            { Unit = "GCs" },
    ];

    [Entry(Create, Contestant.Ferrecs)]
    private static Trial FerrecsCreate(int count)
    {
        var scene = new ArrayScene(0);
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                using var world = new World();
                world.Spawn();
                scene.Result += world.Count;
            }
        });
    }

    [Entry(Life, Contestant.Ferrecs)]
    private static Trial FerrecsLife(int count)
    {
        var scene = new ArrayScene(0);
        return new Trial(scene, () =>
        {
            for (int made = 0; made < count; made++)
            {
                using var world = new World();
                for (int index = 0; index < Row.Few; index++)
                {
                    world.SpawnWith(new Health(index), new Mana(2));
                }

                world.Stream<Health>().For(scene, static (scene, ref health) => scene.Result += health.Value);
            }
        });
    }

    [Entry(Collections, Contestant.Ferrecs)]
    private static Figure FerrecsCollections(int count)
    {
        using Trial lives = FerrecsLife(count);
        GC.Collect();
        int before = GC.CollectionCount(GC.MaxGeneration);
        lives.Time(runs: 1);
        return new Figure(GC.CollectionCount(GC.MaxGeneration) - before);
    }

#if PEERS
    [Entry(Create, Contestant.Friflo)]
    private static Trial FrifloCreate(int count)
    {
        var scene = new ArrayScene(0);
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                var store = new EntityStore();
                store.CreateEntity();
                scene.Result += store.Count;
            }
        });
    }

    [Entry(Create, Contestant.Frent)]
    private static Trial FrentCreate(int count)
    {
        var scene = new ArrayScene(0);
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                using var world = new Frent.World();
                world.Create();
                scene.Result += world.EntityCount;
            }
        });
    }

    [Entry(Create, Contestant.Fennecs)]
    private static Trial FennecsCreate(int count)
    {
        var scene = new ArrayScene(0);
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                using var world = new fennecs.World();
                world.Spawn();
                scene.Result += world.Count;
            }
        });
    }

    [Entry(Create, Contestant.EcsLite)]
    private static Trial EcsLiteCreate(int count)
    {
        var scene = new ArrayScene(0);
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                var world = new Leopotam.EcsLite.EcsWorld();
                world.NewEntity();
                scene.Result += world.GetEntitiesCount();
                world.Destroy();
            }
        });
    }

    [Entry(Life, Contestant.Friflo)]
    private static Trial FrifloLife(int count)
    {
        var scene = new ArrayScene(0);
        return new Trial(scene, () =>
        {
            for (int made = 0; made < count; made++)
            {
                var store = new EntityStore();
                for (int index = 0; index < Row.Few; index++)
                {
                    store.CreateEntity(new Health(index), new Mana(2));
                }

                foreach (var (healths, _) in store.Query<Health>().Chunks)
                {
                    foreach (Health health in healths.Span)
                    {
                        scene.Result += health.Value;
                    }
                }
            }
        });
    }

    [Entry(Life, Contestant.Frent)]
    private static Trial FrentLife(int count)
    {
        var scene = new ArrayScene(0);
        return new Trial(scene, () =>
        {
            for (int made = 0; made < count; made++)
            {
                using var world = new Frent.World();
                for (int index = 0; index < Row.Few; index++)
                {
                    world.Create(new Health(index), new Mana(2));
                }

                foreach (var row in world.Query<Health>().Enumerate<Health>())
                {
                    scene.Result += row.Item1.Value.Value;
                }
            }
        });
    }
#endif
}

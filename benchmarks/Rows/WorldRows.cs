namespace Ferrecs.Benchmarks;

/// <summary>What a world costs by itself. A size counts worlds.</summary>
internal sealed class WorldRows : IRowGroup
{
    private const string Create = "world/create";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Create, "Create a default world, spawn one entity, dispose it", [10], new Target(1, Contestant.BestPeer)),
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
#endif
}

namespace Ferrecs.Benchmarks;

/// <summary>
/// Changing many entities in one call. A library with no such call loops over stored handles, always taking the
/// last row of the archetype, which spares it filling a gap.
/// </summary>
internal sealed class BulkRows : IRowGroup
{
    private const string SpawnOne = "bulk/spawn-1";
    private const string SpawnThree = "bulk/spawn-3";
    private const string Add = "bulk/add";
    private const string Remove = "bulk/remove";
    private const string Despawn = "bulk/despawn";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(SpawnOne, "Spawn equal entities of one component", Row.UsualCounts, new Target(0.5, Contestant.BestPeer)),
        new(SpawnThree, "Spawn equal entities of three components",
            Row.UsualCounts, new Target(0.5, Contestant.BestPeer)),
        new(Add, "Add one component to all entities", Row.UsualCounts, new Target(0.5, Contestant.BestPeer)),
        new(Remove, "Remove one component from all entities", Row.UsualCounts, new Target(0.5, Contestant.BestPeer)),
        new(Despawn, "Despawn all entities", Row.UsualCounts, new Target(0.5, Contestant.BestPeer)),
    ];

    [Entry(SpawnOne, Contestant.Ferrecs)]
    private static Trial FerrecsSpawnOne(int count)
    {
        var scene = new FerrecsScene(0);
        var template = scene.World.Template().Add(new Position(1, 2, 3));
        return new Trial(scene, () => template.Spawn(count)) { Prepare = scene.Clear };
    }

    [Entry(SpawnThree, Contestant.Ferrecs)]
    private static Trial FerrecsSpawnThree(int count)
    {
        var scene = new FerrecsScene(0);
        var template = scene.World.Template()
            .Add(new Position(1, 2, 3)).Add(new Velocity(4, 5, 6)).Add(new Health(7));
        return new Trial(scene, () => template.Spawn(count)) { Prepare = scene.Clear };
    }

    [Entry(Add, Contestant.Ferrecs)]
    private static Trial FerrecsAdd(int count)
    {
        var scene = new FerrecsScene(count);
        var without = scene.World.Query<Position>().Not<Health>().Compile();
        var with = scene.World.Query<Health>().Compile();
        return new Trial(scene, () => without.Add(new Health(1))) { Prepare = with.Remove<Health> };
    }

    [Entry(Remove, Contestant.Ferrecs)]
    private static Trial FerrecsRemove(int count)
    {
        var scene = new FerrecsScene(count);
        var without = scene.World.Query<Position>().Not<Health>().Compile();
        var with = scene.World.Query<Health>().Compile();
        return new Trial(scene, with.Remove<Health>) { Prepare = () => without.Add(new Health(1)) };
    }

    [Entry(Despawn, Contestant.Ferrecs)]
    private static Trial FerrecsDespawn(int count)
    {
        var scene = new FerrecsScene(count);
        var query = scene.World.Query<Position>().Compile();
        scene.Clear();
        return new Trial(scene, query.Despawn) { Prepare = scene.Populate };
    }

#if PEERS
    [Entry(SpawnOne, Contestant.Fennecs)]
    private static Trial FennecsSpawnOne(int count)
    {
        var scene = new FennecsScene(0);
        var template = scene.World.Template().Add(new Position(1, 2, 3));
        return new Trial(scene, () => template.Spawn(count)) { Prepare = scene.Clear };
    }

    [Entry(SpawnOne, Contestant.Friflo)]
    private static Trial FrifloSpawnOne(int count)
    {
        var scene = new FrifloScene(0);
        var archetype = scene.Store.GetArchetype(ComponentTypes.Get<Position>());
        return new Trial(scene, () =>
        {
            archetype.CreateEntities(count);
            archetype.Components<Position>().Fill(new Position(1, 2, 3));
        })
        { Prepare = scene.Clear };
    }

    [Entry(SpawnOne, Contestant.Frent)]
    private static Trial FrentSpawnOne(int count)
    {
        var scene = new FrentScene(0);
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                scene.World.Create(new Position(1, 2, 3));
            }
        })
        { Prepare = scene.Clear };
    }

    [Entry(SpawnThree, Contestant.Fennecs)]
    private static Trial FennecsSpawnThree(int count)
    {
        var scene = new FennecsScene(0);
        var template = scene.World.Template()
            .Add(new Position(1, 2, 3)).Add(new Velocity(4, 5, 6)).Add(new Health(7));
        return new Trial(scene, () => template.Spawn(count)) { Prepare = scene.Clear };
    }

    [Entry(SpawnThree, Contestant.Friflo)]
    private static Trial FrifloSpawnThree(int count)
    {
        var scene = new FrifloScene(0);
        var archetype = scene.Store.GetArchetype(ComponentTypes.Get<Position, Velocity, Health>());
        return new Trial(scene, () =>
        {
            archetype.CreateEntities(count);
            archetype.Components<Position>().Fill(new Position(1, 2, 3));
            archetype.Components<Velocity>().Fill(new Velocity(4, 5, 6));
            archetype.Components<Health>().Fill(new Health(7));
        })
        { Prepare = scene.Clear };
    }

    [Entry(SpawnThree, Contestant.Frent)]
    private static Trial FrentSpawnThree(int count)
    {
        var scene = new FrentScene(0);
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                scene.World.Create(new Position(1, 2, 3), new Velocity(4, 5, 6), new Health(7));
            }
        })
        { Prepare = scene.Clear };
    }

    [Entry(Add, Contestant.Fennecs)]
    private static Trial FennecsAdd(int count)
    {
        var scene = new FennecsScene(count);
        var without = scene.World.Query<Position>().Not<Health>().Compile();
        var with = scene.World.Query<Health>().Compile();
        return new Trial(scene, () => without.Add(new Health(1))) { Prepare = with.Remove<Health> };
    }

    [Entry(Remove, Contestant.Fennecs)]
    private static Trial FennecsRemove(int count)
    {
        var scene = new FennecsScene(count);
        var without = scene.World.Query<Position>().Not<Health>().Compile();
        var with = scene.World.Query<Health>().Compile();
        return new Trial(scene, with.Remove<Health>) { Prepare = () => without.Add(new Health(1)) };
    }

    [Entry(Despawn, Contestant.Fennecs)]
    private static Trial FennecsDespawn(int count)
    {
        var scene = new FennecsScene(count);
        var query = scene.World.Query<Position>().Compile();
        scene.Clear();
        return new Trial(scene, query.Despawn) { Prepare = scene.Populate };
    }

    [Entry(Add, Contestant.Friflo)]
    private static Trial FrifloAddByBatch(int count)
    {
        var scene = new FrifloScene(count);
        var list = scene.Store.Entities.ToEntityList();
        var add = new EntityBatch().Add(new Health(1));
        var remove = new EntityBatch().Remove<Health>();
        return new Trial(scene, () => list.ApplyBatch(add)) { Prepare = () => list.ApplyBatch(remove) };
    }

    [Entry(Remove, Contestant.Friflo)]
    private static Trial FrifloRemoveByBatch(int count)
    {
        var scene = new FrifloScene(count);
        var list = scene.Store.Entities.ToEntityList();
        var add = new EntityBatch().Add(new Health(1));
        var remove = new EntityBatch().Remove<Health>();
        return new Trial(scene, () => list.ApplyBatch(remove)) { Prepare = () => list.ApplyBatch(add) };
    }

    [Entry(Add, Contestant.Friflo)]
    private static Trial FrifloAdd(int count)
    {
        var scene = new FrifloScene(count);
        AddToEach(scene);
        return new Trial(scene, () => AddToEach(scene)) { Prepare = () => RemoveFromEach(scene) };
    }

    [Entry(Remove, Contestant.Friflo)]
    private static Trial FrifloRemove(int count)
    {
        var scene = new FrifloScene(count);
        return new Trial(scene, () => RemoveFromEach(scene)) { Prepare = () => AddToEach(scene) };
    }

    [Entry(Despawn, Contestant.Friflo)]
    private static Trial FrifloDespawn(int count)
    {
        var scene = new FrifloScene(count);
        scene.Clear();
        return new Trial(scene, () =>
        {
            var entities = scene.Entities;
            for (int index = entities.Length - 1; index >= 0; index--)
            {
                entities[index].DeleteEntity();
            }
        })
        { Prepare = scene.Populate };
    }

    private static void AddToEach(FrifloScene scene)
    {
        var entities = scene.Entities;
        for (int index = entities.Length - 1; index >= 0; index--)
        {
            entities[index].AddComponent(new Health(1));
        }
    }

    private static void RemoveFromEach(FrifloScene scene)
    {
        foreach (var entity in scene.Entities)
        {
            entity.RemoveComponent<Health>();
        }
    }

    [Entry(Add, Contestant.Frent)]
    private static Trial FrentAdd(int count)
    {
        var scene = new FrentScene(count);
        AddToEach(scene);
        return new Trial(scene, () => AddToEach(scene)) { Prepare = () => RemoveFromEach(scene) };
    }

    [Entry(Remove, Contestant.Frent)]
    private static Trial FrentRemove(int count)
    {
        var scene = new FrentScene(count);
        return new Trial(scene, () => RemoveFromEach(scene)) { Prepare = () => AddToEach(scene) };
    }

    [Entry(Despawn, Contestant.Frent)]
    private static Trial FrentDespawn(int count)
    {
        var scene = new FrentScene(count);
        scene.Clear();
        return new Trial(scene, () =>
        {
            var entities = scene.Entities;
            for (int index = entities.Length - 1; index >= 0; index--)
            {
                entities[index].Delete();
            }
        })
        { Prepare = scene.Populate };
    }

    private static void AddToEach(FrentScene scene)
    {
        var entities = scene.Entities;
        for (int index = entities.Length - 1; index >= 0; index--)
        {
            entities[index].Add(new Health(1));
        }
    }

    private static void RemoveFromEach(FrentScene scene)
    {
        foreach (var entity in scene.Entities)
        {
            entity.Remove<Health>();
        }
    }
#endif
}

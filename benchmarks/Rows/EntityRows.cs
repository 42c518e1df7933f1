namespace Ferrecs.Benchmarks;

/// <summary>Spawning and despawning one entity at a time, in a world that has held as many before.</summary>
internal sealed class EntityRows : IRowGroup
{
    private const string Bare = "spawn/0";
    private const string One = "spawn/1";
    private const string Three = "spawn/3";
    private const string Despawn = "despawn";
    private const string DespawnFive = "despawn/5";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Bare, "Spawn with no component", Row.UsualCounts, new Target(0.8, Contestant.BestPeer)),
        new(One, "Spawn with one component", Row.UsualCounts, new Target(0.8, Contestant.BestPeer)),
        new(Three, "Spawn with three components", Row.UsualCounts, new Target(0.8, Contestant.BestPeer)),
        new(Despawn, "Despawn entities of two components, oldest first",
            Row.UsualCounts, new Target(0.8, Contestant.BestPeer)),
        new(DespawnFive, "The same with five components", [100_000], new Target(0.8, Contestant.BestPeer)),
    ];

    [Entry(Bare, Contestant.Ferrecs)]
    private static Trial FerrecsBare(int count)
    {
        var scene = new FerrecsScene(0);
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                scene.World.Spawn();
            }
        })
        { Prepare = scene.Clear };
    }

    [Entry(One, Contestant.Ferrecs)]
    private static Trial FerrecsOne(int count)
    {
        var scene = new FerrecsScene(0);
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                scene.World.SpawnWith(new Position(index, 2, 3));
            }
        })
        { Prepare = scene.Clear };
    }

    [Entry(Three, Contestant.Ferrecs)]
    private static Trial FerrecsThree(int count)
    {
        var scene = new FerrecsScene(0);
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                scene.World.SpawnWith(new Position(index, 2, 3), new Velocity(4, 5, 6), new Health(7));
            }
        })
        { Prepare = scene.Clear };
    }

    [Entry(Despawn, Contestant.Ferrecs)]
    private static Trial FerrecsDespawn(int count)
    {
        var scene = new FerrecsScene(count);
        scene.Clear();
        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                entity.Despawn();
            }
        })
        { Prepare = scene.Populate };
    }

    [Entry(DespawnFive, Contestant.Ferrecs)]
    private static Trial FerrecsDespawnFive(int count)
    {
        var scene = new FerrecsScene(0);
        Entity[] entities = [];
        return new Trial(scene, () =>
        {
            foreach (var entity in entities)
            {
                entity.Despawn();
            }
        })
        { Prepare = () => entities = Equipped.Spawn(scene, count) };
    }

#if PEERS
    [Entry(Bare, Contestant.Friflo)]
    private static Trial FrifloBare(int count)
    {
        var scene = new FrifloScene(0);
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                scene.Store.CreateEntity();
            }
        })
        { Prepare = scene.Clear };
    }

    [Entry(One, Contestant.Friflo)]
    private static Trial FrifloOne(int count)
    {
        var scene = new FrifloScene(0);
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                scene.Store.CreateEntity(new Position(index, 2, 3));
            }
        })
        { Prepare = scene.Clear };
    }

    [Entry(Three, Contestant.Friflo)]
    private static Trial FrifloThree(int count)
    {
        var scene = new FrifloScene(0);
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                scene.Store.CreateEntity(new Position(index, 2, 3), new Velocity(4, 5, 6), new Health(7));
            }
        })
        { Prepare = scene.Clear };
    }

    [Entry(One, Contestant.Friflo)]
    private static Trial FrifloOneByArchetype(int count)
    {
        var scene = new FrifloScene(0);
        var archetype = scene.Store.GetArchetype(ComponentTypes.Get<Position>());
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                archetype.CreateEntity().GetComponent<Position>() = new Position(index, 2, 3);
            }
        })
        { Prepare = scene.Clear };
    }

    [Entry(Three, Contestant.Friflo)]
    private static Trial FrifloThreeByArchetype(int count)
    {
        var scene = new FrifloScene(0);
        var archetype = scene.Store.GetArchetype(ComponentTypes.Get<Position, Velocity, Health>());
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                var data = archetype.CreateEntity().Data;
                data.Get<Position>() = new Position(index, 2, 3);
                data.Get<Velocity>() = new Velocity(4, 5, 6);
                data.Get<Health>() = new Health(7);
            }
        })
        { Prepare = scene.Clear };
    }

    [Entry(Bare, Contestant.Frent)]
    private static Trial FrentBare(int count)
    {
        var scene = new FrentScene(0);
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                scene.World.Create();
            }
        })
        { Prepare = scene.Clear };
    }

    [Entry(One, Contestant.Frent)]
    private static Trial FrentOne(int count)
    {
        var scene = new FrentScene(0);
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                scene.World.Create(new Position(index, 2, 3));
            }
        })
        { Prepare = scene.Clear };
    }

    [Entry(Three, Contestant.Frent)]
    private static Trial FrentThree(int count)
    {
        var scene = new FrentScene(0);
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                scene.World.Create(new Position(index, 2, 3), new Velocity(4, 5, 6), new Health(7));
            }
        })
        { Prepare = scene.Clear };
    }

    [Entry(Bare, Contestant.Fennecs)]
    private static Trial FennecsBare(int count)
    {
        var scene = new FennecsScene(0);
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                scene.World.Spawn();
            }
        })
        { Prepare = scene.Clear };
    }

    [Entry(One, Contestant.Fennecs)]
    private static Trial FennecsOne(int count)
    {
        var scene = new FennecsScene(0);
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                scene.World.Spawn().Add(new Position(index, 2, 3));
            }
        })
        { Prepare = scene.Clear };
    }

    [Entry(One, Contestant.Fennecs)]
    private static Trial FennecsOneByTemplate(int count)
    {
        var scene = new FennecsScene(0);
        var template = scene.World.Template().Needs<Position>();
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                template.Spawn(new Position(index, 2, 3));
            }
        })
        { Prepare = scene.Clear };
    }

    [Entry(Three, Contestant.Fennecs)]
    private static Trial FennecsThreeByTemplate(int count)
    {
        var scene = new FennecsScene(0);
        var template = scene.World.Template().Needs<Position>().Needs<Velocity>().Needs<Health>();
        return new Trial(scene, () =>
        {
            for (int index = 0; index < count; index++)
            {
                template.Spawn(new Position(index, 2, 3), new Velocity(4, 5, 6), new Health(7));
            }
        })
        { Prepare = scene.Clear };
    }

    [Entry(Despawn, Contestant.Friflo)]
    private static Trial FrifloDespawn(int count)
    {
        var scene = new FrifloScene(count);
        scene.Clear();
        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                entity.DeleteEntity();
            }
        })
        { Prepare = scene.Populate };
    }

    [Entry(Despawn, Contestant.Frent)]
    private static Trial FrentDespawn(int count)
    {
        var scene = new FrentScene(count);
        scene.Clear();
        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                entity.Delete();
            }
        })
        { Prepare = scene.Populate };
    }

    [Entry(Despawn, Contestant.Fennecs)]
    private static Trial FennecsDespawn(int count)
    {
        var scene = new FennecsScene(count);
        scene.Clear();
        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                entity.Despawn();
            }
        })
        { Prepare = scene.Populate };
    }

    [Entry(DespawnFive, Contestant.Friflo)]
    private static Trial FrifloDespawnFive(int count)
    {
        var scene = new FrifloScene(0);
        Friflo.Engine.ECS.Entity[] entities = [];
        return new Trial(scene, () =>
        {
            foreach (var entity in entities)
            {
                entity.DeleteEntity();
            }
        })
        { Prepare = () => entities = Equipped.Spawn(scene, count) };
    }

    [Entry(DespawnFive, Contestant.Frent)]
    private static Trial FrentDespawnFive(int count)
    {
        var scene = new FrentScene(0);
        Frent.Entity[] entities = [];
        return new Trial(scene, () =>
        {
            foreach (var entity in entities)
            {
                entity.Delete();
            }
        })
        { Prepare = () => entities = Equipped.Spawn(scene, count) };
    }

    [Entry(DespawnFive, Contestant.EcsLite)]
    private static Trial EcsLiteDespawnFive(int count)
    {
        var scene = new EcsLiteScene(0);
        int[] entities = [];
        return new Trial(scene, () =>
        {
            foreach (var entity in entities)
            {
                scene.World.DelEntity(entity);
            }
        })
        { Prepare = () => entities = Equipped.Spawn(scene, count) };
    }
#endif
}

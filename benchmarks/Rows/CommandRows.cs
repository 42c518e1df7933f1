namespace Ferrecs.Benchmarks;

/// <summary>Recording into a reused command buffer and playing it back. A time covers both, for one command.</summary>
internal sealed class CommandRows : IRowGroup
{
    private const string AddRemove = "commands/add-remove";
    private const string Set = "commands/set";
    private const string Spawn = "commands/spawn";
    private const string Despawn = "commands/despawn";
    private const string InLoop = "commands/in-loop";

    private static readonly Target HalfOfBestPeer = new(0.5, Contestant.BestPeer, Count: 100_000);

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(AddRemove, "Add a component to each entity in one playback, and remove it in another",
            Row.UsualCounts, HalfOfBestPeer) { Passes = 2, SmallCount = Row.Few },
        new(Set, "Overwrite a component of each entity", Row.UsualCounts, HalfOfBestPeer),
        new(Spawn, "Spawn entities with two components", Row.UsualCounts, HalfOfBestPeer),
        new(Despawn, "Despawn each entity", Row.UsualCounts, HalfOfBestPeer),
        new(InLoop, "Add a component to each entity in one loop, and remove it in another, by the world's own queue",
            Row.UsualCounts) { Passes = 2 },
    ];

    [Entry(AddRemove, Contestant.Ferrecs)]
    private static Trial FerrecsAddRemove(int count)
    {
        var scene = new FerrecsScene(count);
        var buffer = new CommandBuffer();
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    buffer.AddComponent(entity, new Health(1));
                }

                buffer.Playback(scene.World);
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    buffer.RemoveComponent<Health>(entity);
                }

                buffer.Playback(scene.World);
            });
    }

    [Entry(Set, Contestant.Ferrecs)]
    private static Trial FerrecsSet(int count)
    {
        var scene = new FerrecsScene(count);
        var buffer = new CommandBuffer();
        return new Trial(scene, () =>
        {
            foreach (var entity in scene.Entities)
            {
                buffer.SetComponent(entity, new Position(1, 2, 3));
            }

            buffer.Playback(scene.World);
        });
    }

    [Entry(Spawn, Contestant.Ferrecs)]
    private static Trial FerrecsSpawn(int count)
    {
        var scene = new FerrecsScene(count);
        var buffer = new CommandBuffer();
        return new Trial(scene, Record) { Prepare = scene.Clear };

        void Record()
        {
            for (int index = 0; index < count; index++)
            {
                buffer.Spawn().With(new Position(index, 2, 3)).With(new Velocity(4, 5, 6));
            }

            buffer.Playback(scene.World);
        }
    }

    [Entry(Despawn, Contestant.Ferrecs)]
    private static Trial FerrecsDespawn(int count)
    {
        var scene = new FerrecsScene(count);
        var buffer = new CommandBuffer();
        scene.Clear();
        return new Trial(scene, Record) { Prepare = scene.Populate };

        void Record()
        {
            foreach (var entity in scene.Entities)
            {
                buffer.Despawn(entity);
            }

            buffer.Playback(scene.World);
        }
    }

    [Entry(InLoop, Contestant.Ferrecs)]
    private static Trial FerrecsInLoop(int count)
    {
        var scene = new FerrecsScene(count);
        var stream = scene.World.Stream<Position>();
        return new Trial(
            scene,
            () => stream.For(static (in EntityRef entity, ref Position _) => entity.Add(new Health(1))),
            () => stream.For(static (in EntityRef entity, ref Position _) => entity.Remove<Health>()));
    }

#if PEERS
    [Entry(AddRemove, Contestant.Friflo)]
    private static Trial FrifloAddRemove(int count)
    {
        var scene = new FrifloScene(count);
        var buffer = ReusedBuffer(scene);
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    buffer.AddComponent(entity.Id, new Health(1));
                }

                buffer.Playback();
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    buffer.RemoveComponent<Health>(entity.Id);
                }

                buffer.Playback();
            });
    }

    [Entry(Set, Contestant.Friflo)]
    private static Trial FrifloSet(int count)
    {
        var scene = new FrifloScene(count);
        var buffer = ReusedBuffer(scene);
        return new Trial(scene, () =>
        {
            // In Friflo, adding a component that is there overwrites it.
            foreach (var entity in scene.Entities)
            {
                buffer.AddComponent(entity.Id, new Position(1, 2, 3));
            }

            buffer.Playback();
        });
    }

    [Entry(Spawn, Contestant.Friflo)]
    private static Trial FrifloSpawn(int count)
    {
        var scene = new FrifloScene(count);
        var buffer = ReusedBuffer(scene);
        return new Trial(scene, Record) { Prepare = scene.Clear };

        void Record()
        {
            for (int index = 0; index < count; index++)
            {
                int id = buffer.CreateEntity();
                buffer.AddComponent(id, new Position(index, 2, 3));
                buffer.AddComponent(id, new Velocity(4, 5, 6));
            }

            buffer.Playback();
        }
    }

    [Entry(Despawn, Contestant.Friflo)]
    private static Trial FrifloDespawn(int count)
    {
        var scene = new FrifloScene(count);
        var buffer = ReusedBuffer(scene);
        scene.Clear();
        return new Trial(scene, Record) { Prepare = scene.Populate };

        void Record()
        {
            foreach (var entity in scene.Entities)
            {
                buffer.DeleteEntity(entity.Id);
            }

            buffer.Playback();
        }
    }

    [Entry(AddRemove, Contestant.Frent)]
    private static Trial FrentAddRemove(int count)
    {
        var scene = new FrentScene(count);
        var buffer = new Frent.Core.CommandBuffer(scene.World);
        return new Trial(
            scene,
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    buffer.AddComponent(entity, new Health(1));
                }

                buffer.Playback();
            },
            () =>
            {
                foreach (var entity in scene.Entities)
                {
                    buffer.RemoveComponent<Health>(entity);
                }

                buffer.Playback();
            });
    }

    [Entry(Spawn, Contestant.Frent)]
    private static Trial FrentSpawn(int count)
    {
        var scene = new FrentScene(count);
        var buffer = new Frent.Core.CommandBuffer(scene.World);
        return new Trial(scene, Record) { Prepare = scene.Clear };

        void Record()
        {
            for (int index = 0; index < count; index++)
            {
                buffer.Entity().With(new Position(index, 2, 3)).With(new Velocity(4, 5, 6)).End();
            }

            buffer.Playback();
        }
    }

    [Entry(Despawn, Contestant.Frent)]
    private static Trial FrentDespawn(int count)
    {
        var scene = new FrentScene(count);
        var buffer = new Frent.Core.CommandBuffer(scene.World);
        scene.Clear();
        return new Trial(scene, Record) { Prepare = scene.Populate };

        void Record()
        {
            foreach (var entity in scene.Entities)
            {
                buffer.DeleteEntity(entity);
            }

            buffer.Playback();
        }
    }

    private static Friflo.Engine.ECS.CommandBuffer ReusedBuffer(FrifloScene scene)
    {
        var buffer = scene.Store.GetCommandBuffer();
        buffer.ReuseBuffer = true;
        return buffer;
    }
#endif
}

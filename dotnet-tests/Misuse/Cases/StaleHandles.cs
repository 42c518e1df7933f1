using Ferrecs.Systems;

namespace Ferrecs.Misuse.Cases;

/// <summary>References, spans and enumerators that are kept for too long.</summary>
internal static class StaleHandles
{
    private static readonly Dictionary<string, Action<World>> s_upheavals = new()
    {
        ["growth"] = world => Populate(world, 5_000),
        ["a move"] = world => world.All.Batch(AddConflict.Replace).Add(new Health()).Submit(),
        ["a despawn and GC"] = world =>
        {
            world.DespawnAll();
            world.GC();
        },
        ["a despawn of the target"] = world => world.GetEntityByName("target").Despawn(),
        ["a restore"] = world =>
        {
            using WorldSnapshot snapshot = world.Snapshot();
            Populate(world, 5_000);
            world.Restore(snapshot);
        },
        ["a load"] = world => world.LoadJson(Api.Scene.Json, new() { Replace = true }),
        ["Dispose"] = world => world.Dispose(),
    };

    /// <summary>
    /// What is written through them may show in the world's values, but never in its structure or in other memory.
    /// </summary>
    [Case]
    public static void OutliveWhatTheyCameFrom()
    {
        foreach ((string name, Action<World> upheaval) in s_upheavals)
        {
            Trial.Step(name);
            using var world = new World();
            Entity target = world.Spawn();
            target.Name = "target";
            Entity entity = Populate(world, 20).Add(new Position(), target).ChildOf(world.Spawn());
            Stream<Position, Label> stream = world.Stream<Position, Label>();
            ref Position position = ref entity.Ref<Position>();
            ref Position related = ref entity.Ref<Position>(target);
            ref Label label = ref entity.Ref<Label>();
            (Memory<Position> positions, Memory<Label> labels) = (default, default);
            stream.Raw((first, second) => (positions, labels) = (first, second));
            ChunkWalk.Enumerator walk = stream.Chunks().GetEnumerator();
            walk.MoveNext();
            EntityChunk chunk = walk.Current;
            ChunkWalk.Enumerator copy = walk;
            Span<Position> span = chunk.Write<Position>();
            walk.Dispose();
            EntityWalk.Enumerator children = entity.Parent.Descendants.GetEnumerator();
            children.MoveNext();
            IEnumerator<Entity> abandoned = children;
            children.Dispose();
            System.Collections.IEnumerator[] enumerators =
                [stream.GetEnumerator(), world.All.GetEnumerator(), world.GetEnumerator(), abandoned];
            Array.ForEach(enumerators, enumerator => enumerator.MoveNext());

            upheaval(world);
            Trial.Collect();
            using var neighbour = new World();
            Populate(neighbour, 100);

            (position, related, label) = (new(-1, -1), new(-1, -1), new Label { Number = -1 });
            positions.Span.Fill(new(-1, -1));
            labels.Span.Fill(label);
            span.Fill(new(-1, -1));
            chunk.Write<Label>().Fill(label);
            Scribble(copy);
            Array.ForEach(enumerators, enumerator => Trial.Attempt(() => Drain(enumerator)));
            Trial.Attempt(() => stream.Job((ref Position moved, ref Label _) => moved.X++));
            Trial.Collect();

            Trial.Sound(world);
            Trial.Sound(neighbour);
            Trial.Require(neighbour.Stream<Position, Label>()
                .All(row => row.Item2 == new Position(1, 2) && row.Item3.Number == 7),
                $"another world was written to after {name}");
        }
    }

    /// <summary>Every slot is taken again, many times, while the old handles are still in use.</summary>
    [Case]
    public static void HandlesOfDisposedWorldsStayDead()
    {
        List<Entity> stale = [];
        for (int round = 0; round < 600; round++)
        {
            using var world = new World(0);
            Entity own = Populate(world, 2);
            Trial.Require(!stale.Exists(entity => entity.Alive || entity.TryDespawn() || world.All.Contains(entity)),
                "a stale handle came to life");
            stale.Add(own);
        }
    }

    [Case]
    public static void ForgedHandlesReachNoOtherEntity()
    {
        var random = new Random(1);
        using var world = new World(0);
        Entity real = Populate(world, 8);
        Entity holder = world.Spawn();
        for (int round = 0; round < Trial.Size(3_000, 100_000); round++)
        {
            var forged = Entity.FromRaw(round % 4 == 0 ? (ulong)random.NextInt64() << random.Next(2)
                : real.ToRaw() ^ 1UL << random.Next(64) ^ 1UL << random.Next(64));
            if (!world.Contains(forged))
            {
                Trial.Step($"{forged.ToRaw():x}");
                Action[] calls = [() => forged.Add(1), () => forged.Ref<Position>(), forged.Despawn,
                    () => holder.ChildOf(forged), () => holder.IsA(forged), () => forged.Duplicate()];
                Trial.Require(!forged.Alive && !Array.Exists(calls, call => Trial.Attempt(call)),
                    "a forged handle was taken for an entity");
                Trial.Attempt(() => holder.Add(new Likes(), forged).Remove<Likes>(forged));
            }
        }

        Populate(world, 500);
        Trial.Sound(world);
    }

    private static Entity Populate(World world, int count)
    {
        var entities = new Entity[count];
        world.Template().Add(new Position(1, 2)).Needs<Label>().Spawn(entities, _ => new Label { Number = 7 });
        return entities[0];
    }

    private static void Drain(System.Collections.IEnumerator enumerator)
    {
        while (enumerator.MoveNext())
        {
            _ = enumerator.Current;
        }
    }

    private static void Scribble(ChunkWalk.Enumerator walk)
    {
        try
        {
            while (walk.MoveNext())
            {
                walk.Current.Write<Position>().Fill(new(-1, -1));
            }

            walk.Dispose();
        }
        catch (Exception thrown)
        {
            Trial.Judge(thrown);
        }
    }
}

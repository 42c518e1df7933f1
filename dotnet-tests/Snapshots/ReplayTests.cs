using Ferrecs.Tests.Model;

namespace Ferrecs.Tests.Snapshots;

public sealed class ReplayTests : SnapshotTest
{
    public static TheoryData<int> Seeds => new(Enumerable.Range(1, 12));

    [Fact]
    public void Replaying_100_frames_gives_equal_bytes_here_and_in_a_world_with_another_past()
    {
        using var other = new World(initialCapacity: 7);
        other.Spawn().Add(new Squad()).Add(new Likes(1), other.Spawn().AddTag("tag 2").AddTag("tag 0")).Add<Frozen>()
            .Add(new Aim()).Add(5);
        Array.ForEach([World, other], AddGame);
        World.SetResource(1u);
        Play(World, 30);
        using WorldSnapshot snapshot = World.Snapshot();
        Play(World, 100);
        (byte[] bytes, string[] order) = (BytesOf(World), OrderOf(World));
        Assert.True(World.Count > 20);

        Restore(World, snapshot);
        Restore(other, snapshot.ToBytes());

        Assert.All([World, other], world =>
        {
            Assert.Equal(snapshot.ToBytes(), BytesOf(world));
            Play(world, 100);
            Assert.Equal(order, OrderOf(world));
            Assert.Equal(bytes, BytesOf(world));
        });
    }

    [Fact]
    public void Tags_that_are_first_added_in_a_replay_keep_their_order_whatever_queries_name_them()
    {
        using WorldSnapshot snapshot = World.Snapshot();
        Stream<int> numbers = Numbers;
        Query? named = null;
        for (int round = 0; round < 2; round++)
        {
            World.Spawn().Add(1).AddTag("first");
            named ??= World.Query().Has(Link.With("second")).Compile();
            World.Spawn().Add(2).AddTag("second");
            Expect.InOrder(numbers.Select(row => row.Item2), 1, 2);
            Restore(World, snapshot);
        }
    }

    [Theory]
    [MemberData(nameof(Seeds))]
    public void A_random_world_agrees_with_its_model_after_each_rollback(int seed)
    {
        using var simulation = new Simulation();
        (World world, Random random, WorldSnapshot? snapshot) = (simulation.World, new(seed), null);
        for (int round = 0; round < 4; round++)
        {
            for (int step = 0; step < 30; step++)
            {
                Operation.Step(simulation, new Dice(simulation, random.Next()));
            }

            // A holder has an opaque field.
            while (simulation.Model.Entities.FirstOrDefault(
                entity => entity.Has<Holder>(Match.Any)) is { Alive: true } holder)
            {
                simulation.ChangeNow("despawn a holder", holder.Despawn, model => model.Despawn(holder));
            }

            Agreement.Check(simulation);
            snapshot = world.Snapshot(snapshot);
            (byte[] bytes, Entity[] order) = (snapshot.ToBytes(), [.. world]);
            Array.ForEach([.. simulation.Handles.Where(_ => random.Next(3) == 0)], entity => entity.TryDespawn());
            world.GC();
            world.Spawn().Add(new Position(1)).Add("later").Add(new Likes(1), world.Spawn().AddTag("tag 1"));
            simulation.Heard.Clear();

            Restore(world, snapshot);

            Agreement.Check(simulation);
            Assert.Equal(order, world);
            Assert.Equal(bytes, BytesOf(world));
            using var fresh = new Simulation();
            Restore(fresh.World, bytes);
            Assert.Equal(bytes, BytesOf(fresh.World));
        }
    }

    private static void Play(World world, int frames)
    {
        for (int frame = 0; frame < frames; frame++)
        {
            world.Progress(0.013);
        }
    }

    private static string[] OrderOf(World world) => [.. world.Concat(world.All).Select(entity => entity.ToString())];

    /// <summary>
    /// Every roll of its dice goes to the next entity in the order of iteration, so any other order shows.
    /// </summary>
    private static void AddGame(World world)
    {
        world.AddAspect("hot", typeof(Position));
        Stream<int> numbers = world.Stream<int>();
        world.AddSystem(
            "breed", Phase.FixedUpdate, (in SystemContext _) => world.Template().Add(Roll(100)).Spawn(1 + Roll(3)));
        world.AddSystem("age", Phase.Update, numbers).For((in SystemContext _, ref int number) => number += Roll(5))
            .Every(0.05);
        world.AddSystem("mingle", Phase.PostUpdate, (in SystemContext context) =>
        {
            Entity[] all = [.. numbers.Select(row => row.Item1)];
            for (int n = 0; n < all.Length; n += 1 + Roll(9))
            {
                (Entity entity, Entity other) = (all[n], all[Roll(all.Length)]);
                _ = Roll(12) switch
                {
                    0 => entity.Write(new Likes(n), other),
                    1 => entity.Write(new Position(n)),
                    2 => entity.AddTag($"tag {Roll(4)}"),
                    3 => entity.Write(new Squad { Motto = $"{n}", Members = [other] }),
                    4 => entity.Write(new Aim(other, n % 2 == 0)),
                    5 => entity.Write(new Frozen()),
                    6 => entity.SetEnabled<int>(Roll(2) == 0),
                    7 => world.Spawn().ChildOf(entity),
                    _ => entity,
                };
            }

            Array.ForEach(Array.FindAll(all, _ => Roll(60) == 0), entity => entity.TryDespawn());
        });

        int Roll(int sides)
        {
            ref uint state = ref world.Resource<uint>();
            return (int)((state = state * 1664525 + 1013904223) >> 8) % sides;
        }
    }
}

namespace Ferrecs.Tests.Snapshots;

/// <summary>A fresh world that restores bytes goes on exactly as the saved one does.</summary>
public sealed class PeerTests : SnapshotTest
{
    [Fact]
    public void Each_system_sees_the_changes_that_it_had_yet_to_see()
    {
        List<string> log = Replayed(
            (world, log) =>
            {
                Watch(world, log, "often");
                Watch(world, log, "seldom").Every(3);
            },
            world =>
            {
                Entity[] entities = [world.SpawnWith(1), world.SpawnWith(2, 'a'), world.SpawnWith(3, "b")];
                world.Progress(3);
                entities[0].Ref<int>() = 10;
                world.Progress(1);
                entities[1].Ref<int>() = 20;
            },
            world => world.Progress(2));

        Expect.InAnyOrder(log, "often 20", "seldom 10", "seldom 20");
    }

    [Fact]
    public void A_write_before_a_system_next_asks_by_hand_is_seen_and_nothing_else()
    {
        List<string> log = Replayed(
            (world, log) => world.AddSystem("ask", Phase.Update, (in SystemContext c) =>
            {
                foreach (EntityChunk chunk in world.Stream<int>().Chunks())
                {
                    log.Add($"{chunk.Changed<int>(c.LastRun)}");
                }
            }),
            world =>
            {
                world.SpawnWith(1).Name = "written";
                world.SpawnWith(2, 'a');
                world.Progress(1);
            },
            world =>
            {
                world.GetEntityByName("written").Ref<int>()++;
                world.Progress(1);
            });

        Expect.InAnyOrder(log, "True", "False");
    }

    [Fact]
    public void Types_that_no_entity_has_any_more_keep_their_order()
    {
        List<string> log = Replayed(
            (world, log) =>
            {
                world.OnRemove((Entity _, Entity _, in int _) => log.Add("int"));
                world.OnRemove((Entity _, Entity _, in char _) => log.Add("char"));
            },
            world =>
            {
                world.Spawn().Add('a').Add(1).Despawn();
                world.GC();
            },
            world => world.Spawn().Add(1).Add('a').Despawn());

        Assert.Equal(2, log.Count);
    }

    [Fact]
    public void A_class_system_that_had_yet_to_start_starts_again()
    {
        var system = new Starter();
        World.Progress(1);
        World.AddSystem("late", Phase.Update, system);
        byte[] before = BytesOf(World);
        World.Progress(1);
        byte[] after = BytesOf(World);

        Restore(World, after);
        World.Progress(1);
        Assert.Equal(1, system.Starts);
        Restore(World, before);
        World.Progress(1);

        Assert.Equal(2, system.Starts);
        Assert.Equal(after, BytesOf(World));
    }

    [Fact]
    public void Systems_that_follow_no_changes_leave_no_trace_in_the_bytes()
    {
        using var plain = new World();
        World.AddSystem("start", Phase.Start, (in SystemContext _) => { });
        World.AddSystem("draw", Phase.Render, Numbers).For((in SystemContext _, in int _) => { });
        foreach (World world in (World[])[World, plain])
        {
            world.SpawnWith(1);
            world.Progress(1);
        }

        Assert.Equal(BytesOf(plain), BytesOf(World));
    }

    private static SystemHandle Watch(World world, List<string> log, string name) =>
        world.AddSystem(name, Phase.Update, world.Stream<int>())
            .For((in SystemContext _, in int number) => log.Add($"{name} {number}")).Changed<int>();

    /// <summary>What the frames after a save log, which must be the same on a peer that has read more.</summary>
    private List<string> Replayed(Action<World, List<string>> setUp, Action<World> before, Action<World> after)
    {
        using var peer = new World();
        (List<string> log, List<string> again) = ([], []);
        setUp(World, log);
        setUp(peer, again);
        before(World);
        log.Clear();
        peer.NextStamp();
        Restore(peer, BytesOf(World));
        peer.NextStamp();
        Assert.Equal(BytesOf(World), BytesOf(peer));

        after(World);
        after(peer);

        Assert.Equal(log, again);
        Assert.Equal(BytesOf(World), BytesOf(peer));
        return log;
    }

    private sealed class Starter : UpdateSystemBase
    {
        public int Starts { get; private set; }

        public override void OnStart(World world) => Starts++;

        public override void Update(World world, FrameTime time)
        {
        }
    }
}

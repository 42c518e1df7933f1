namespace Ferrecs.Tests.Worlds;

public sealed class WorldLifetimeTests : WorldTest
{
    [Fact]
    public void Dispose_can_be_repeated_and_kills_every_handle()
    {
        Entity entity = World.Spawn().Add(1);

        World.Dispose();
        World.Dispose();

        Assert.False(entity.Alive);
        Assert.Contains("-DEAD-", entity.Dump(), StringComparison.Ordinal);
    }

    [Fact]
    public void A_disposed_world_refuses_to_spawn()
    {
        EntityTemplate template = World.Template().Add(1);

        World.Dispose();

        Expect.EachThrows<ObjectDisposedException>(
            () => World.Spawn(), () => World.SpawnWith(1), () => template.Spawn());
    }

    [Fact]
    public void A_stream_still_counts_reads_and_writes_after_its_world_is_disposed()
    {
        Stream<int, string> stream = StreamOfDisposedWorld();
        Heap.Compact();

        stream.For((ref int number, ref string _) => number *= 10);
        stream.Raw((Memory<int> numbers, Memory<string> _) => numbers.Span[0]++);

        Assert.Equal((2, 2), (stream.Count, stream.Query.Count));
        Expect.InOrder(stream.Visited(), (11, "one"), (20, "two"));

        static Stream<int, string> StreamOfDisposedWorld()
        {
            using var world = new World();
            world.Spawn().Add(1).Add("one");
            world.Spawn().Add(2).Add("two");
            return world.Stream<int, string>();
        }
    }

    [Fact]
    public void A_world_known_only_through_a_handle_stays_alive()
    {
        Entity entity = default;
        WeakReference<World>? tracked = null;
        Heap.Isolated(() =>
        {
            var world = new World();
            tracked = new WeakReference<World>(world);
            entity = world.Spawn().Add(5);
        });

        Heap.Compact();

        Assert.Equal(5, entity.Add<Tag>().Ref<int>());
        Assert.True(tracked!.TryGetTarget(out World? survivor));
        survivor.Dispose();
    }

    [Fact]
    public void A_disposed_world_that_nothing_reaches_releases_its_components()
    {
        WeakReference tracked = Heap.Track(instance =>
        {
            using var world = new World();
            world.Spawn().Add(instance);
            world.Stream<Inventory>().For((ref Inventory inventory) => inventory.Gold++);
        });

        Assert.False(Heap.Survives(tracked));
    }

    [Fact]
    public void Disposing_inside_a_runner_lets_the_run_finish()
    {
        Entity[] entities = SpawnNumbers(1, 2, 3);
        Stream<int> stream = Numbers;

        stream.For((ref int number) =>
        {
            World.Dispose();
            number++;
        });

        Expect.InOrder(stream.Visited(), 2, 3, 4);
        Assert.False(entities[0].Alive);
    }
}

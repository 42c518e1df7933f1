using System.Numerics;
using Ferrecs.Spatial;

namespace Ferrecs.Tests.Snapshots;

/// <summary>All that caches something about a world follows a restore.</summary>
public sealed class FollowerTests : SnapshotTest
{
    [Fact]
    public void Streams_queries_and_cached_reads_follow()
    {
        (Stream<int> stream, CachedEntityQuery<int> cached) = (Numbers, World.CreateCachedQuery<int>().Build());
        Entity entity = World.Spawn().Add(1).Add<Tag>();
        using WorldSnapshot snapshot = World.Snapshot();
        entity.Remove<Tag>();
        World.GC();
        Entity[] later = [.. SpawnRange(100).Select(other => other.Add<Frozen>())];
        Assert.Equal((101, 101, 1, 5), (stream.ToList().Count, cached.Count(), entity.Ref<int>(), later[5].Ref<int>()));

        Restore(World, snapshot);

        Expect.InOrder(stream, (entity, 1));
        Expect.InOrder(cached.Execute(), entity);
        Assert.Equal((1, true, false), (entity.Ref<int>(), entity.Has<Tag>(), entity.Has<Frozen>()));
    }

    [Fact]
    public void A_foreach_that_is_under_way_throws()
    {
        SpawnRange(3);
        using WorldSnapshot snapshot = World.Snapshot();

        Expect.Invalid(() =>
        {
            foreach ((Entity _, int _) in Numbers)
            {
                World.Restore(snapshot);
            }
        });
    }

    [Fact]
    public void Every_column_counts_as_changed()
    {
        List<int> seen = [];
        SpawnNumbers(1, 2)[1].Add<Tag>();
        SystemHandle watcher = World.AddSystem("watch", Phase.Update, Numbers)
            .For((in SystemContext _, in int number) => seen.Add(number)).Changed<int>();
        using WorldSnapshot snapshot = World.Snapshot();
        watcher.Run(0);
        watcher.Run(0);

        Restore(World, snapshot);
        watcher.Run(0);
        watcher.Run(0);

        Expect.InOrder(seen, 1, 2, 1, 2);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void A_component_index_follows(bool notify)
    {
        using ComponentIndex<int, int> index = World.CreateIndex((int number) => number);
        Entity entity = World.Spawn().Add(1);
        using WorldSnapshot snapshot = World.Snapshot();
        entity.Write(2);
        World.Spawn().Add(1);

        Restore(World, snapshot, notify);

        Expect.InOrder(index[1].ToArray(), entity);
        Assert.True(index[2].IsEmpty);
    }

    [Fact]
    public void A_spatial_index_follows()
    {
        Entity entity = World.Spawn().Add(new TransformComponent { Position = new(1, 1) });
        using WorldSnapshot snapshot = World.Snapshot();
        entity.Ref<TransformComponent>().Position = new(50, 50);
        using SpatialIndex index = World.CreateSpatialIndex(4);
        World.CreateSpatialIndex(4).Dispose();

        Restore(World, snapshot);

        Assert.Equal((entity, default), (index.Nearest(Vector2.Zero, 5), index.Nearest(new Vector2(50, 50), 5)));
    }

    [Fact]
    public void A_cascade_follows()
    {
        Entity[] nodes = [.. SpawnNumbers(1, 2).Select(node => node.Add(""))];
        nodes[1].ChildOf(nodes[0]);
        using WorldSnapshot snapshot = World.Snapshot();
        nodes[0].ChildOf(nodes[1].Unparent());
        Stream<int, string> stream = World.Stream<int, string>();
        Assert.Equal("/2/1 /2", Paths());

        Restore(World, snapshot);

        Assert.Equal("/1 /1/2", Paths());

        string Paths()
        {
            stream.Cascade("", static (in string above, in int own, ref string path) => path = $"{above}/{own}");
            return string.Join(' ', nodes.Select(node => node.Read<string>()));
        }
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Behaviors_know_their_entities_and_start_once(bool inFreshWorld)
    {
        Entity running = World.Spawn().AddBehavior<Counter>();
        World.Progress(1);
        World.Spawn().AddBehavior<Counter>();
        Counter replaced = running.Ref<Counter>();
        using var fresh = new World();
        World world = inFreshWorld ? fresh : World;
        using WorldSnapshot snapshot = inFreshWorld ? WorldSnapshot.FromBytes(BytesOf(World)) : World.Snapshot();

        Restore(world, snapshot);
        Assert.All(world, entity => Assert.Equal(entity, entity.Ref<Counter>().Entity));
        world.Progress(1);

        Expect.InOrder(
            world.Select(entity => entity.Ref<Counter>()).Select(own => (own.Additions, own.Starts, own.Updates)),
            (1, 1, 2), (1, 1, 1));
        Assert.Equal(inFreshWorld ? running : default, replaced.Entity);
    }
}

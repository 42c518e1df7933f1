using System.Numerics;
using Ferrecs.Spatial;

namespace Ferrecs.Tests.Spatial;

public sealed class IndexTests : WorldTest
{
    public IndexTests() => World.UsePosition<Vector2>();

    [Fact]
    public void Positions_are_a_snapshot_until_a_rebuild()
    {
        Entity mover = At(0);
        using SpatialIndex index = World.CreateSpatialIndex(1);
        mover.Ref<Vector2>().X = 50;
        Entity newcomer = At(0);

        Expect.InOrder(Around(index, 0), mover);
        Expect.InOrder(World.Query().UseIndex(index).WithinRadius(Vector2.Zero, 1).Execute(), mover);
        Assert.Equal(2, World.Query().UseIndex(index).Count());
        index.Rebuild();
        Expect.InOrder(Around(index, 0), newcomer);
        Expect.InOrder(Around(index, 50), mover);
    }

    [Fact]
    public void Everything_but_positions_is_current()
    {
        Entity despawned = At(0), stripped = At(0), asleep = At(0), woken = At(0), tagged = At(0);
        woken.IsActive = false;
        using SpatialIndex index = World.CreateSpatialIndex(1);
        EntityQuery query = World.Query().UseIndex(index).WithinRadius(Vector2.Zero, 1);

        despawned.Despawn();
        stripped.Remove<Vector2>();
        (asleep.IsActive, woken.IsActive) = (false, true);
        tagged.AddTag("new");

        Expect.InAnyOrder(Around(index, 0), woken, tagged);
        Assert.Equal(woken, index.Nearest(Vector2.Zero, 1));
        Expect.InAnyOrder(query.Execute(), woken, tagged);
        Expect.InAnyOrder(query.IncludeInactive().Execute(), asleep, woken, tagged);
        Expect.InOrder(query.WithTag("new").Execute(), tagged);
    }

    [Fact]
    public void An_abstract_entity_is_found_only_by_a_query_that_includes_it()
    {
        Entity prototype = At(0).Add<Abstract>();
        using SpatialIndex index = World.CreateSpatialIndex(1);

        Assert.Empty(Around(index, 0));
        Assert.False(World.Query().UseIndex(index).WithinRadius(Vector2.Zero, 1).Any());
        Assert.Equal(prototype, World.Query().IncludeAbstract().UseIndex(index).WithinRadius(Vector2.Zero, 1).First());
    }

    [Fact]
    public void Reused_indices_and_archetypes_do_not_revive_an_entry()
    {
        using var world = new World(initialCapacity: 0);
        world.UsePosition<Vector2>();
        Entity gone = world.Spawn().Add(Vector2.Zero), stripped = world.Spawn().Add(Vector2.Zero);
        using SpatialIndex index = world.CreateSpatialIndex(1);

        gone.Despawn();
        stripped.Remove<Vector2>();
        world.GC();
        stripped.Add(1);
        world.Spawn().Add(Vector2.Zero);

        Assert.Empty(Around(index, 0));
    }

    [Fact]
    public void A_source_limits_the_index_to_its_entities()
    {
        Entity member = At(0).Add<Tag>(), leaver = At(0).Add<Tag>(), joiner = At(0);
        World.Spawn().Add<Tag>();
        using SpatialIndex index = World.CreateSpatialIndex(World.Query<Tag>().Compile(), 1);

        leaver.Remove<Tag>();
        joiner.Add<Tag>();

        Expect.InOrder(Around(index, 0), member);
        Expect.InOrder(World.Query().UseIndex(index).WithinRadius(Vector2.Zero, 1).Execute(), member);
        index.Rebuild();
        Expect.InAnyOrder(Around(index, 0), member, joiner);
    }

    [Fact]
    public void The_position_may_be_in_another_aspect()
    {
        World.AddAspect("space", typeof(Vector2));
        using SpatialIndex index = World.CreateSpatialIndex(1);
        Assert.Empty(Around(index, 0));
        Entity kept = At(0), despawned = At(0), stripped = At(0), asleep = At(0);
        index.Rebuild();

        despawned.Despawn();
        stripped.Remove<Vector2>();
        asleep.IsActive = false;

        Expect.InOrder(Around(index, 0), kept);
        Expect.Invalid(() => World.CreateSpatialIndex(World.Query<int>().Compile(), 1), "space");
    }

    [Fact]
    public void A_lookup_writes_what_fits_and_returns_the_total()
    {
        Entity[] all = [At(0), At(0), At(1)];
        using SpatialIndex index = World.CreateSpatialIndex(1);
        var two = new Entity[2];

        Assert.Equal((3, 3), (index.WithinRadius(Vector2.Zero, 1, two), index.WithinRadius(Vector2.Zero, 1, [])));
        Assert.Equal(2, two.Intersect(all).Count());
    }

    [Fact]
    public void Nearest_looks_as_far_as_it_may_and_no_further()
    {
        At(100);
        Entity near = At(-30);
        using SpatialIndex index = World.CreateSpatialIndex(1);

        Assert.Equal(near, index.Nearest(Vector2.Zero, float.PositiveInfinity));
        Assert.Equal(near, index.Nearest(Vector2.Zero, 30));
        Assert.Equal(default, index.Nearest(Vector2.Zero, 29.9f));
        Assert.Equal(default, index.Nearest(new Vector2(float.NaN), 1000));
    }

    [Fact]
    public void A_job_may_look_up_but_not_rebuild()
    {
        using var world = new World { ThreadCount = 4 };
        world.UsePosition<Vector2>();
        world.Template().Add(Vector2.Zero).Add(0).Spawn(70_000);
        Stream<Vector2, int> stream = world.Stream<Vector2, int>();
        int next = 0;
        stream.For((ref Vector2 at, ref int _) => at.X = next++);
        using SpatialIndex index = world.CreateSpatialIndex(1);
        stream.Query[0].AddTag("an archetype that the index has yet to learn of");

        stream.Job((ref Vector2 at, ref int found) => found = index.WithinRadius(at, 1, []));

        Assert.Equal(3 * 70_000 - 2, stream.Sum(row => row.Item3));
        var failure = Assert.Throws<AggregateException>(
            () => stream.Job((ref Vector2 _, ref int _) => index.Rebuild()));
        Assert.IsType<InvalidOperationException>(failure.InnerException);
    }

    [Fact]
    public async Task Lookups_on_another_thread_see_whole_snapshots_until_the_index_is_disposed()
    {
        World.Template().Add(Vector2.Zero).Spawn(500);
        SpatialIndex index = World.CreateSpatialIndex(1);
        Task reader = Task.Run(() =>
        {
            while (true)
            {
                Assert.Equal(500, index.WithinRadius(Vector2.Zero, 1, []));
            }
        });

        for (int round = 0; round < 200; round++)
        {
            index.Rebuild();
        }

        index.Dispose();
        await Assert.ThrowsAsync<ObjectDisposedException>(() => reader);
    }

    [Fact]
    public void Progress_rebuilds_an_index_unless_told_not_to()
    {
        using SpatialIndex eachFrame = World.CreateSpatialIndex(1),
        manual = World.CreateSpatialIndex(1, rebuildEachFrame: false);
        World.CreateSpatialIndex(1, rebuildEachFrame: true).Dispose();
        Entity entity = At(0);

        World.Progress(0.1f);

        Expect.InOrder(Around(eachFrame, 0), entity);
        Assert.Empty(Around(manual, 0));
    }

    [Fact]
    public void A_forgotten_index_is_collected_even_if_it_is_rebuilt_each_frame()
    {
        WeakReference? index = null;

        Heap.Isolated(() => index = new WeakReference(World.CreateSpatialIndex(1, rebuildEachFrame: true)));

        Assert.False(Heap.Survives(index!));
    }

    [Fact]
    public void It_is_unusable_once_it_or_its_world_is_disposed()
    {
        SpatialIndex disposed = World.CreateSpatialIndex(1), orphan = World.CreateSpatialIndex(1);

        disposed.Dispose();
        disposed.Dispose();

        Expect.EachThrows<ObjectDisposedException>(
            disposed.Rebuild, () => Around(disposed, 0), () => disposed.Nearest(Vector2.Zero, 1),
            () => World.Query().UseIndex(disposed).WithinRadius(Vector2.Zero, 1).Count());
        Expect.Unlocked(World);
        World.Dispose();
        Expect.EachThrows<ObjectDisposedException>(
            orphan.Rebuild, () => Around(orphan, 0), () => World.CreateSpatialIndex(1));
    }

    [Fact]
    public void Bad_arguments_are_refused()
    {
        using var other = new World();
        using SpatialIndex index = World.CreateSpatialIndex(1);

        Assert.All(
            [0, -1, float.NaN, float.PositiveInfinity],
            (float size) => Assert.Throws<ArgumentOutOfRangeException>(() => World.CreateSpatialIndex(size)));
        Assert.Throws<ArgumentNullException>(() => World.CreateSpatialIndex(null!, 1));
        Expect.EachThrows<ArgumentException>(
            () => other.Query().UseIndex(index), () => other.CreateSpatialIndex(World.All, 1),
            () => index.Nearest(1f, 1));
        Expect.Invalid(() => index.WithinRadius(Vector3.Zero, 1, []), "3D");
    }

    private static Entity[] Around(SpatialIndex index, float x)
    {
        var found = new Entity[16];
        return found[..index.WithinRadius(new Vector2(x, 0), 1, found)];
    }

    private Entity At(float x) => World.Spawn().Add(new Vector2(x, 0));
}

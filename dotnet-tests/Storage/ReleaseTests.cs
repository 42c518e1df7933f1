using System.Runtime.InteropServices;

namespace Ferrecs.Tests.Storage;

public sealed class ReleaseTests : WorldTest
{
    private static readonly Dictionary<string, Action<World, Entity, Inventory>> Histories = new()
    {
        ["removed"] = (_, entity, instance) => entity.Add(instance).Remove<Inventory>(),
        ["moved, then despawned"] = (_, entity, instance) => entity.Add(new Holder(instance)).Add<Tag>().Despawn(),
        ["overwritten"] = (_, entity, instance) => entity.Add(instance).Ref<Inventory>() = new Inventory(),
        ["target died"] = (world, entity, instance) =>
        {
            world.Spawn().Add(instance, entity);
            entity.Despawn();
        },
        ["link removed"] = (_, entity, instance) => entity.Add(Link.With(instance)).Remove(instance),
        ["link holder despawned"] = (_, entity, instance) => entity.Add(Link.With(instance)).Add<Tag>().Despawn(),
        ["link only asked about"] = (_, entity, instance) => entity.Has(instance),
        ["add refused"] = (_, entity, instance) => Expect.Invalid(() => entity.Add<Inventory>().Add(instance)),
        ["queued add failed"] = (world, entity, instance) =>
            Expect.Invalid(() => world.Stream<int>().For((ref int _) => entity.Add<Inventory>().Add(instance))),
        ["queued by a job"] = (world, entity, instance) =>
            world.Stream<int>().Job((ref int _) => entity.Add(instance).Remove<Inventory>()),
        ["spawned with it"] = (world, _, instance) => world.SpawnWith(instance, 1).Despawn(),
        ["templated, then truncated"] = (world, _, instance) =>
        {
            world.Template().Add(instance).Spawn(50);
            world.Stream<Inventory>().Truncate(0);
        },
        ["made by a factory"] = (world, _, instance) =>
        {
            world.Template().Needs<Inventory>().Spawn(50, _ => instance);
            world.DespawnAllWith<Inventory>();
        },
        ["batched in and out"] = (world, _, instance) =>
        {
            world.Stream<int>().Batch(AddConflict.Replace).Add(instance).Submit();
            world.Query<Inventory>().Compile().Remove<Inventory>();
        },
    };

    public static TheoryData<string> HistoryNames => new(Histories.Keys);

    [Theory]
    [MemberData(nameof(HistoryNames))]
    public void An_object_that_no_entity_holds_is_released_at_once(string history)
    {
        Entity entity = World.Spawn().Add(1);

        WeakReference tracked = Heap.Track(instance => Histories[history](World, entity, instance));

        Assert.False(Heap.Survives(tracked));
    }

    [Fact]
    public void An_object_inside_a_queued_struct_lives_exactly_as_long_as_its_entity()
    {
        Entity entity = World.Spawn();
        WeakReference tracked;
        using (World.Lock())
        {
            tracked = Heap.Track(instance => entity.Add(new Holder(instance)));
            Assert.True(Heap.Survives(tracked));
        }

        entity.Add<Tag>();
        Heap.Compact();
        Heap.Isolated(() => Assert.Same(tracked.Target, Assert.Single(World.Stream<Holder>().Visited()).Target));
        entity.Despawn();

        Assert.False(Heap.Survives(tracked));
    }

    [Fact]
    public void GC_gives_up_the_room_of_despawned_rows()
    {
        World.Template().Add(1L).Spawn(100_000);
        World.Stream<long>().Truncate(10);

        World.GC();

        int capacity = 0;
        World.Stream<long>().Raw(column =>
            capacity = MemoryMarshal.TryGetArray<long>(column, out ArraySegment<long> rows) ? rows.Array!.Length : 0);
        Assert.InRange(capacity, 10, 1000);
    }
}

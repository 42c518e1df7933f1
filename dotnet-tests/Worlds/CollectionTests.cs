namespace Ferrecs.Tests.Worlds;

public sealed class CollectionTests : WorldTest
{
    [Theory]
    [InlineData(World.GCAction.Nothing)]
    [InlineData(World.GCAction.DefaultBeta)]
    public void GC_drops_empty_archetypes_in_every_aspect_whatever_the_flags(World.GCAction flags)
    {
        using var world = new World { GCBehaviour = flags };
        Aspect hot = world.AddAspect("hot", typeof(Position), typeof(Velocity));
        world.Spawn().Add(1).Add<Tag>().Add<Position>().Add<Velocity>().Despawn();
        Assert.True(world.All.Contains<Tag>() && hot.All.Contains<Velocity>());

        world.GC();

        Assert.False(world.All.Contains<int>() || world.All.Contains<Tag>());
        Assert.False(hot.All.Contains<Position>() || hot.All.Contains<Velocity>());
    }

    [Fact]
    public void Entities_and_streams_keep_working_and_dropped_archetypes_come_back()
    {
        Entity[] entities = SpawnRange(1000);
        Stream<int, Tag> tagged = World.Stream<int, Tag>();
        entities[1].Add<Tag>().Remove<Tag>();
        Array.ForEach(entities[3..], entity => entity.Despawn());

        World.GC();
        entities[1].Add<Tag>();

        Expect.InOrder(entities[..3].Select(entity => entity.Ref<int>()), 0, 1, 2);
        Expect.InOrder(tagged, (entities[1], 1, default(Tag)));
    }

    [Fact]
    public void GC_is_refused_under_a_lock()
    {
        using World.WorldLock held = World.Lock();

        Expect.Invalid(World.GC);
    }

    [Theory]
    [InlineData(World.GCAction.ManualOnly, 0)]
    [InlineData(World.GCAction.CompactStagnantArchetypes, 1)]
    [InlineData(World.GCAction.DisposeEmptyRelationArchetypes, 2)]
    [InlineData(World.GCAction.DefaultBeta, 3)]
    [InlineData(World.GCAction.DisposeEmptyArchetypes, 4)]
    [InlineData(World.GCAction.CompactMeta, 8)]
    [InlineData(World.GCAction.InvokeOnWorldCatchup, 128)]
    [InlineData(World.GCAction.InvokeOnSingleDespawn, 256)]
    [InlineData(World.GCAction.InvokeOnBulkDespawn, 512)]
    public void The_flags_keep_their_numbers(World.GCAction flag, int number) => Assert.Equal(number, (int)flag);
}

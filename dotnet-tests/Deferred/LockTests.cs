namespace Ferrecs.Tests.Deferred;

public sealed class LockTests : WorldTest
{
    private static readonly Dictionary<string, Action<World, Entity>> Changes = new()
    {
        ["Add"] = (_, entity) => entity.Add<Tag>(),
        ["AddAll"] = (_, entity) => entity.AddAll(1f, "text"),
        ["Remove"] = (_, entity) => entity.Remove<int>(),
        ["RemoveAll"] = (_, entity) => entity.RemoveAll<int, Tag>(RemoveConflict.Allow),
        ["Set"] = (_, entity) => entity.Set("text"),
        ["Clear"] = (_, entity) => entity.Clear(typeof(int)),
        ["Despawn"] = (_, entity) => entity.Despawn(),
        ["DespawnAllWith"] = (world, _) => world.DespawnAllWith<int>(),
        ["DespawnAll"] = (world, _) => world.DespawnAll(),
        ["Batch"] = (world, _) => world.Stream<int>().Batch().Remove<int>().Submit(),
        ["Query.Add"] = (world, _) => world.Query<int>().Not<Tag>().Compile().Add<Tag>(),
        ["Query.Remove"] = (world, _) => world.Query<int>().Compile().Remove<int>(),
    };

    public static TheoryData<string> ChangeNames => new(Changes.Keys);

    [Theory]
    [MemberData(nameof(ChangeNames))]
    public void A_structural_change_waits_for_the_unlock(string change)
    {
        Entity entity = World.Spawn().Add(1);
        string before = entity.Dump();

        using (World.Lock())
        {
            Changes[change](World, entity);
            Assert.Equal((before, 1, 1, 1), (entity.Dump(), entity.Ref<int>(), World.Count, Numbers.Count));
        }

        Assert.NotEqual(before, entity.Dump());
    }

    [Fact]
    public void Locks_are_counted_and_released_in_any_order()
    {
        World.WorldLock first = World.Lock();
        World.WorldLock second = World.Lock();
        Entity entity = World.Spawn().Add<Tag>();

        first.Dispose();
        Numbers.Visited();
        Assert.False(entity.Has<Tag>());
        second.Dispose();

        Assert.True(entity.Has<Tag>());
    }

    [Fact]
    public void Disposing_a_lock_or_its_copy_again_releases_nothing()
    {
        World.WorldLock original = World.Lock();
        World.WorldLock copy = original;
        original.Dispose();
        Entity entity;

        using (World.Lock())
        {
            entity = World.Spawn().Add<Tag>();
            copy.Dispose();
            original.Dispose();
            default(World.WorldLock).Dispose();
            Assert.False(entity.Has<Tag>());
        }

        Assert.True(entity.Has<Tag>());
    }

    [Fact]
    public void The_queue_applies_in_call_order_with_the_values_of_the_call()
    {
        Entity[] entities = SpawnNumbers(1, 2);
        var health = new Health(5);

        using (World.Lock())
        {
            entities[0].Remove<int>().Add(10).Remove<Tag>(Match.Plain, RemoveConflict.Allow);
            entities[1].Add(health).Add<Tag>().Remove<Tag>(Match.Any);
            health.Value = 6;
        }

        Assert.Equal(
            (10, new Health(5), false), (entities[0].Ref<int>(), entities[1].Ref<Health>(), entities[1].Has<Tag>()));
    }

    [Fact]
    public void Spawns_writes_and_new_queries_are_immediate()
    {
        Entity old = World.Spawn().Add(1);
        using World.WorldLock held = World.Lock();

        Entity bare = World.Spawn().Add(2);
        Entity templated = World.Template().Add(3f).Spawn();
        Numbers.Blit(4);
        old.Ref<int>()++;

        Assert.Equal((true, false, 3), (bare.Alive, bare.Has<int>(), World.Count));
        Assert.Equal(5, old.Ref<int>());
        Expect.InOrder(World.Stream<float>(), (templated, 3f));
    }

    [Fact]
    public void Ensure_returns_what_is_there_and_otherwise_queues_the_add_and_throws()
    {
        Entity entity = World.Spawn().Add(1);

        using (World.Lock())
        {
            Assert.Equal(1, entity.Ensure(9));
            Expect.Invalid(() => entity.Ensure(2f));
        }

        Assert.Equal(2f, entity.Ref<float>());
    }

    [Fact]
    public void Bulk_despawns_that_cannot_wait_are_refused()
    {
        SpawnNumbers(1, 2);

        using (World.Lock())
        {
            Expect.EachThrows<InvalidOperationException>(() => Numbers.Truncate(1), Numbers.Query.Despawn);
            World.Query<Tag>().Compile().Despawn();
        }

        Assert.Equal(2, World.Count);
    }

    [Fact]
    public void Null_values_and_wildcard_keys_are_refused_at_the_call()
    {
        Entity entity = World.Spawn();

        using (World.Lock())
        {
            Assert.Throws<ArgumentNullException>(() => entity.Add((string)null!));
            Assert.Throws<ArgumentException>(() => entity.Set(1, Match.Any));
        }

        Assert.Empty(entity.Components);
    }
}

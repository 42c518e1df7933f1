using System.Collections;

namespace Ferrecs.Tests.Worlds;

public sealed class WorldBasicsTests : WorldTest
{
    [Fact]
    public void A_new_world_is_empty_and_has_the_default_settings()
    {
        Assert.Equal(
            ("World", World.GCAction.DefaultBeta, false), (World.Name, World.GCBehaviour, World.StrictAspects));
        Assert.Equal(0, World.Count);
        Assert.Empty(World);
        Assert.Same(World.Main.All, World.All);
        Assert.Same(World, ((IAspect)World).World);
    }

    [Fact]
    public void Settings_come_from_the_initializer()
    {
        using var world = new World(initialCapacity: 0)
        {
            Name = "Arena",
            GCBehaviour = World.GCAction.CompactMeta,
            StrictAspects = true,
        };

        Assert.Equal(("Arena", World.GCAction.CompactMeta, true), (world.Name, world.GCBehaviour, world.StrictAspects));
    }

    [Theory]
    [InlineData(0)]
    [InlineData(1)]
    [InlineData(100)]
    public void A_world_grows_past_its_capacity(int capacity)
    {
        using var world = new World(capacity);

        Entity[] entities = [.. Enumerable.Range(0, 5000).Select(value => world.Spawn().Add(value))];

        Assert.Equal(5000, world.Count);
        Assert.Equal(Enumerable.Range(0, 5000), entities.Select(entity => entity.Ref<int>()));
    }

    [Fact]
    public void A_negative_capacity_is_refused() => Assert.Throws<ArgumentOutOfRangeException>(() => new World(-1));

    [Fact]
    public void The_hash_code_is_stable_and_differs_between_worlds()
    {
        using var other = new World();
        int before = World.GetHashCode();

        SpawnRange(10);

        Assert.Equal(before, World.GetHashCode());
        Assert.NotEqual(before, other.GetHashCode());
    }

    [Fact]
    public void A_world_enumerates_archetypes_in_creation_order()
    {
        Entity first = World.Spawn().Add(1).Add<Tag>();
        Entity second = World.Spawn().Add(2f);
        Entity third = World.Spawn().Add(3);
        Entity bare = World.Spawn();

        Expect.InOrder(World, bare, third, first, second);
        Expect.InOrder(World.Main, bare, third, first, second);
    }

    [Fact]
    public void Worlds_aspects_queries_and_streams_enumerate_without_a_type()
    {
        Entity entity = World.Spawn().Add(7);

        Assert.All(new IEnumerable[] { World, World.Main, World.All }, source => Expect.InOrder(Boxed(source), entity));
        Assert.All(
            new IEnumerable[] { Numbers, Numbers.Not(Comp<Tag>.Plain) },
            source => Expect.InOrder(Boxed(source), (entity, 7)));

        static IEnumerable<object> Boxed(IEnumerable source)
        {
            foreach (object item in source)
            {
                yield return item;
            }
        }
    }

    [Fact]
    public void Despawn_refuses_dead_default_and_foreign_handles_locked_or_not()
    {
        using var other = new World();
        Entity resident = World.Spawn();
        Entity foreign = other.Spawn();
        Entity[] handles = [SpawnDead(), default, foreign];

        Assert.All(handles, handle => Expect.Disposed(() => World.Despawn(handle)));
        using (World.Lock())
        {
            Assert.All(handles, handle => Expect.Disposed(() => World.Despawn(handle)));
        }

        Assert.True(resident.Alive && foreign.Alive);
    }
}

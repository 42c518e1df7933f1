using System.Runtime.CompilerServices;

namespace Ferrecs.Tests.Entities;

public sealed class HandleTests : WorldTest
{
    [Fact]
    public void A_handle_is_eight_unmanaged_bytes()
    {
        Span<Entity> handles = stackalloc Entity[1];
        handles[0] = World.Spawn();

        Assert.Equal(8, Unsafe.SizeOf<Entity>());
        Assert.True(handles[0]);
    }

    [Fact]
    public void Freed_indices_are_reused_first_in_first_out_after_the_initial_ones()
    {
        using var world = new World(3);
        Entity first = world.Spawn();
        world.Spawn().Despawn();
        first.Despawn();

        Expect.InOrder(
            Enumerable.Range(0, 4).Select(_ => world.Spawn().ToString()),
            "E-00000003:00001", "E-00000002:00002", "E-00000001:00002", "E-00000004:00001");
    }

    [Fact]
    public void A_default_world_does_not_reuse_an_index_at_once()
    {
        SpawnDead();

        Assert.Equal("E-00000002:00001", World.Spawn().ToString());
    }

    [Fact]
    public void An_index_is_retired_after_generation_65535()
    {
        using var world = new World(0);
        for (int generation = 1; generation <= ushort.MaxValue; generation++)
        {
            Entity entity = world.Spawn();
            Assert.Equal(generation, entity.Generation);
            entity.Despawn();
        }

        Assert.Equal("E-00000002:00001", world.Spawn().ToString());
    }

    [Fact]
    public void Identity_covers_world_index_and_generation()
    {
        using var other = new World(0);
        Entity old = other.Spawn();
        old.Despawn();
        Entity[] handles = [old, other.Spawn(), other.Spawn(), World.Spawn(), default];

        Assert.Equal(5, handles.Distinct().Count());
        Assert.Equal(5, handles.Select(handle => handle.ToRaw()).Distinct().Count());
        Assert.DoesNotContain(0UL, handles[..4].Select(handle => handle.ToRaw()));
    }

    [Fact]
    public void Handles_order_by_generation_then_world_then_index()
    {
        using var other = new World(0);
        other.Spawn().Despawn();
        Entity reborn = other.Spawn();
        Entity young = other.Spawn();
        Entity[] here = SpawnRange(3);

        Assert.True(young.CompareTo(reborn) < 0 && here[2].CompareTo(reborn) < 0);
        Assert.True(here[0].CompareTo(here[2]) < 0);
        Assert.Equal(Math.Sign(young.CompareTo(here[0])), Math.Sign(young.CompareTo(here[2])));
        Assert.Equal(0, young.CompareTo(young));
    }

    [Fact]
    public void FromRaw_inverts_ToRaw()
    {
        Entity entity = World.Spawn().Add(3);

        Assert.Equal(entity, Entity.FromRaw(entity.ToRaw()));
        Assert.Equal(3, Entity.FromRaw(entity.ToRaw()).Ref<int>());
    }

    [Theory]
    [InlineData(0UL)]
    [InlineData(1UL)]
    [InlineData(0xDEAD_BEEF_DEAD_BEEFUL)]
    [InlineData(ulong.MaxValue)]
    public void FromRaw_of_an_arbitrary_number_is_dead(ulong raw) => Assert.False(Entity.FromRaw(raw).Alive);

    [Fact]
    public void FromRaw_of_an_index_that_was_never_spawned_is_dead()
    {
        ulong first = World.Spawn().ToRaw();
        ulong second = World.Spawn().ToRaw();

        Assert.False(Entity.FromRaw(second + (second - first)).Alive);
    }
}

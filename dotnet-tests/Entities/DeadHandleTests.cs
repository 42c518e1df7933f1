namespace Ferrecs.Tests.Entities;

public sealed class DeadHandleTests : WorldTest
{
    [Fact]
    public void A_despawned_handle_refuses_every_use_that_needs_the_entity()
    {
        Entity dead = SpawnDead();

        Assert.False(dead);
        Assert.All(Uses(dead), use => Assert.DoesNotContain(
            "new generation",
            Expect.Disposed(use, "already despawned", dead.ToString()).Message,
            StringComparison.Ordinal));
    }

    [Fact]
    public void A_despawned_handle_has_nothing()
    {
        Entity entity = World.Spawn().Add(1);

        entity.Despawn();

        Assert.False(entity.Has<int>() || entity.Has<int>(Match.Any));
        Assert.Empty(entity.Get<int>(Match.Any));
        Assert.Empty(entity.Components);
    }

    [Fact]
    public void A_stale_handle_names_its_successor_and_leaves_it_untouched()
    {
        using var world = new World(0);
        Entity stale = world.Spawn();
        stale.Despawn();
        Entity successor = world.Spawn().Add(7);

        Assert.All(
            Uses(stale), use => Expect.Disposed(use, "already despawned", "new generation", successor.ToString()));

        Assert.False(stale.Has<int>());
        Assert.Equal(7, Assert.Single(successor.Components).Box.Value);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void A_handle_without_a_world_is_not_alive_and_refuses_everything(bool worldWasDisposed)
    {
        Entity spawned = World.Spawn().Add(1);
        Entity handle = worldWasDisposed ? spawned : default;
        if (worldWasDisposed)
        {
            World.Dispose();
        }

        Assert.False(handle.Alive);
        Expect.EachThrows<InvalidOperationException>(Uses(handle));
        Expect.EachThrows<InvalidOperationException>(
            () => handle.Read<int>(), () => handle.Get<int>(Match.Any), () => _ = handle.Components);
    }

    [Fact]
    public void No_handle_that_is_not_alive_has_anything()
    {
        var gone = new World { StrictAspects = true };
        Entity orphan = gone.Spawn();
        gone.Dispose();

        Assert.All([SpawnDead(), orphan, default, Entity.FromRaw(12345)], handle => Assert.DoesNotContain(true, new[]
        {
            handle.Has<int>(), handle.Has<int>(Match.Any), handle.Has<int>(orphan), handle.Has(Red),
            handle.Has(typeof(int), default), handle.HasTag("tag"), handle.HasBehavior<Behavior>(), handle.IsActive,
            reflection.ReflectionExtensions.HasVirtual<object>(handle), World.Has<int>(handle),
            handle.TryRead(out int _), handle.TryRead(out int _, Match.Any),
        }));
    }

    private static Action[] Uses(Entity entity) =>
    [
        () => entity.Add(1f),
        () => entity.Add("text"),
        () => entity.Add<Tag>(),
        () => entity.Add(Link.With(Red)),
        () => entity.AddAll(1f, 2d),
        () => entity.Remove<int>(),
        () => entity.Remove<int>(Match.Any, RemoveConflict.Allow),
        () => entity.RemoveAll<int, float>(),
        () => entity.Ref<int>(),
        () => entity.Ensure<int>(),
        () => entity.Set(1f),
        () => entity.Get(typeof(int)),
        () => entity.Duplicate(),
        entity.Despawn,
    ];
}

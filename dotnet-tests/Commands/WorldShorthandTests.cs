using Ferrecs.Compat;

namespace Ferrecs.Tests.Commands;

public sealed class WorldShorthandTests : WorldTest
{
    [Fact]
    public void The_world_adds_reads_sets_and_removes_components()
    {
        Entity entity = World.Spawn();

        World.Add(entity, new Fuse(1));
        World.Get<Fuse>(entity).Ticks++;
        Assert.Equal((true, new Fuse(2)), (World.Has<Fuse>(entity), entity.Ref<Fuse>()));

        World.Set(entity, new Fuse(9));
        Assert.Equal(new Fuse(9), entity.Ref<Fuse>());

        Assert.Equal((true, false), (World.Remove<Fuse>(entity), World.Remove<Fuse>(entity)));
    }

    [Fact]
    public void They_throw_as_the_entitys_own_calls_do()
    {
        (Entity entity, Entity dead) = (World.Spawn().Add(1), SpawnDead());

        Expect.EachThrows<InvalidOperationException>(
            () => World.Add(entity, 2), () => World.Get<float>(entity), () => World.Set(entity, 2f));
        Expect.EachThrows<ObjectDisposedException>(
            () => World.Add(dead, 2), () => World.Get<int>(dead), () => World.Set(dead, 2));
        Assert.False(World.Has<int>(dead) || World.Remove<int>(dead));
    }

    [Fact]
    public void Under_a_lock_Set_is_immediate_while_Add_and_Remove_wait()
    {
        Entity entity = World.Spawn().Add(1).Add<Lit>();

        using (World.Lock())
        {
            World.Set(entity, 2);
            World.Add(entity, "text");
            Assert.True(World.Remove<Lit>(entity));
            Assert.Equal((2, false, true), (entity.Ref<int>(), entity.Has<string>(), entity.Has<Lit>()));
        }

        Assert.Equal((true, false), (entity.Has<string>(), entity.Has<Lit>()));
    }

    [Fact]
    public void A_typed_builder_can_be_enumerated()
    {
        Entity full = World.SpawnWith(1, 2f, 3d, 4L, "five");
        Entity sparse = World.SpawnWith(1);
        List<Entity> ones = [], fives = [];

        foreach (Entity entity in World.Query<int>().Not<float>())
        {
            ones.Add(entity);
        }

        foreach (Entity entity in World.Query<int, float, double, long, string>())
        {
            fives.Add(entity);
        }

        Assert.Equal((sparse, full), (Assert.Single(ones), Assert.Single(fives)));
    }

    private record struct Fuse(int Ticks) : IComponent;

    private readonly record struct Lit : ITagComponent;
}

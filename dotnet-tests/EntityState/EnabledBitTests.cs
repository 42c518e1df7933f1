namespace Ferrecs.Tests.EntityState;

public sealed class EnabledBitTests : WorldTest
{
    [Fact]
    public void Each_component_of_each_entity_starts_enabled_and_has_its_own_bit()
    {
        (Entity first, Entity second) = (World.SpawnWith(1, new Tag()), World.SpawnWith(2, new Tag()));

        first.SetEnabled<int>(false);
        second.SetEnabled<Tag>(false).SetEnabled<int>(false).SetEnabled<int>(true);

        Assert.Equal(
            (false, true, true, false),
            (first.IsEnabled<int>(), first.IsEnabled<Tag>(), second.IsEnabled<int>(), second.IsEnabled<Tag>()));
    }

    [Fact]
    public void Bits_follow_their_entities_through_moves_and_swaps()
    {
        Entity[] entities = SpawnRange(300);
        Array.ForEach(entities, entity => entity.SetEnabled<int>(entity.Ref<int>() % 3 != 0));

        Array.ForEach(entities[..50], entity => entity.Add<Tag>());
        Array.ForEach(entities[100..150], entity => entity.Despawn());
        World.Query<int>().Not<string>().Compile().Add("moved in bulk");
        World.GC();

        Assert.Equal(250, World.Count(entity => entity.IsEnabled<int>() == (entity.Ref<int>() % 3 != 0)));
    }

    [Fact]
    public void A_component_added_again_and_a_reused_row_start_enabled()
    {
        using var world = new World(0);
        Entity readded = world.Spawn().Add(1).SetEnabled<int>(false).Remove<int>().Add(2);
        world.Spawn().Add(3).SetEnabled<int>(false).Despawn();

        Assert.True(readded.IsEnabled<int>() && world.SpawnWith(4).IsEnabled<int>());
    }

    [Fact]
    public void Workers_flip_neighbouring_bits_at_once_without_losing_any()
    {
        using var world = new World { ThreadCount = 8 };
        world.Template().Needs<int>().Spawn(50_001, index => index);

        world.Stream<int>().Job((in EntityRef self, ref int number) =>
            Assert.Equal(number % 2 == 0, self.SetEnabled<int>(number % 2 == 0).IsEnabled<int>()));

        Assert.Equal(50_001, world.Count(entity => entity.IsEnabled<int>() == (entity.Ref<int>() % 2 == 0)));
    }

    [Fact]
    public void Streams_ignore_the_bit()
    {
        World.Spawn().Add(1).SetEnabled<int>(false);

        Expect.InOrder(Numbers.Visited(), 1);
    }

    [Fact]
    public void An_absent_component_has_no_bit()
    {
        (Entity entity, Entity dead) = (World.Spawn(), SpawnDead());

        Expect.Invalid(() => entity.IsEnabled<Health>(), nameof(Health));
        Expect.Invalid(() => entity.SetEnabled<Health>(false), nameof(Health));
        Expect.Disposed(() => dead.SetEnabled<Health>(false));
    }
}

namespace Ferrecs.Tests.EntityState;

public sealed class ActivityTests : WorldTest
{
    [Fact]
    public void IsActive_adds_and_removes_Disabled_idempotently()
    {
        Entity entity = World.Spawn();
        Assert.True(entity.IsActive);

        entity.IsActive = false;
        entity.IsActive = false;
        Assert.Equal((false, true), (entity.IsActive, entity.Has<Disabled>()));

        entity.IsActive = true;
        entity.IsActive = true;
        Assert.Equal((true, false), (entity.IsActive, entity.Has<Disabled>()));
    }

    [Fact]
    public void Inside_a_runner_the_last_setting_wins_afterwards()
    {
        SpawnNumbers(1, 2);

        Numbers.For((in EntityRef self, ref int number) =>
        {
            self.IsActive = false;
            self.IsActive = number == 2;
            Assert.True(self.IsActive);
        });

        Expect.InOrder(Numbers.Visited(), 2);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Queries_skip_inactive_entities_unless_they_ask_for_them(bool secondAspect)
    {
        using var world = new World { StrictAspects = true };
        (secondAspect ? world.AddAspect("hot") : world.Main).Owns<int>().Owns<Tag>();
        world.Spawn().Add(1).Add<Tag>();
        world.Spawn().Add(2).Add<Disabled>();
        world.Spawn().Add<Disabled>().Add(3);
        world.Template().Add(4).Add<Disabled>().Spawn();
        world.Spawn().Add<Disabled>().Add(5).Remove<Disabled>();

        Expect.InAnyOrder(world.Stream<int>().Visited(), 1, 5);
        Expect.InAnyOrder(world.Query<int>().Not<Disabled>().Stream().Visited(), 1, 5);
        Expect.InAnyOrder(world.Query<int>().Has<Disabled>().Stream().Visited(), 2, 3, 4);
        Expect.InAnyOrder(world.Query<int>().Any<Disabled>().Any<Tag>().Stream().Visited(), 1, 2, 3, 4);
        Expect.InAnyOrder(world.Query<int>().IncludeDisabled().Stream().Visited(), 1, 2, 3, 4, 5);
        Assert.Equal(5, world.Query().Has<int>().IncludeDisabled().Compile().Count);
    }

    [Fact]
    public void Being_inactive_makes_no_member_of_an_aspect()
    {
        Aspect hot = World.AddAspect("hot", typeof(int));
        World.Spawn().Add<Disabled>();
        World.Spawn().Add(1).Add<Disabled>().Remove<int>();

        Assert.Equal((0, 2), (hot.Count, World.Query<Disabled>().Compile().Count));
    }

    [Fact]
    public void A_batch_switches_entities_off_and_on_in_every_aspect()
    {
        World.AddAspect("hot", typeof(int));
        World.Spawn().Add(1).Add("text");

        World.Query<int>().Not<Disabled>().Compile().Add<Disabled>();
        Assert.Equal((0, 0), (Numbers.Count, World.Stream<string>().Count));

        World.Query<Disabled>().Compile().Remove<Disabled>();
        Assert.Equal((1, 1), (Numbers.Count, World.Stream<string>().Count));
    }

    [Fact]
    public void The_world_itself_and_direct_access_see_inactive_entities()
    {
        Entity entity = World.Spawn().Add(1).Add<Disabled>();

        Assert.Equal((1, 1, 1), (World.Count, World.All.Count, entity.Ref<int>()));
        Expect.InOrder(World, entity);
        Assert.False(World.Query().Compile().Contains(entity));

        World.DespawnAllWith<int>();
        Assert.False(entity.Alive);
    }

    [Fact]
    public void Relation_cleanup_reaches_inactive_entities()
    {
        Entity target = World.Spawn();
        Entity holder = World.Spawn().Add<Likes>(target).Add<Disabled>();

        target.Despawn();

        Assert.False(holder.Has<Likes>(Match.Any));
    }

    [Fact]
    public void Systems_skip_an_inactive_parent_but_not_its_children()
    {
        Entity parent = World.Spawn().Add(1).Add<Disabled>();
        Entity child = World.Spawn().Add(1).ChildOf(parent);
        World.AddSystem("count", Phase.Update, Numbers).For((in SystemContext _, ref int number) => number++);

        World.Progress(0);

        Assert.Equal((1, 2, true), (parent.Ref<int>(), child.Ref<int>(), child.IsActive));
    }

    [Fact]
    public void DespawnAll_takes_inactive_entities_and_spares_abstract_ones()
    {
        Entity prototype = World.Spawn().Add<Abstract>().Add(1);
        World.Spawn().IsA(prototype);
        World.Spawn().Add<Disabled>();

        World.DespawnAll();

        Expect.InOrder(World, prototype);
    }
}

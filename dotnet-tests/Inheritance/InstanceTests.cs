namespace Ferrecs.Tests.Inheritance;

public sealed class InstanceTests : WorldTest
{
    [Fact]
    public void IsA_copies_what_the_entity_lacks_except_Abstract_and_the_name()
    {
        World.AddAspect("hot", typeof(Position));
        Entity den = World.Spawn();
        Entity wolf = Base().AddAll(1, 2f, new Inventory(), new Position(3)).Add(new Likes(4), den).AddTag("wild");
        wolf.Add(Link.With(Red)).Name = "wolf";

        Entity cub = World.Spawn().Add(9).IsA(wolf);
        wolf.Ref<float>() = 0;

        Assert.Equal((9, 2f), (cub.Ref<int>(), cub.Ref<float>()));
        Assert.Equal((new Position(3), new Likes(4)), (cub.Ref<Position>(), cub.Ref<Likes>(den)));
        Assert.NotSame(wolf.Ref<Inventory>(), cub.Ref<Inventory>());
        Assert.True(cub.HasTag("wild") && cub.Has(Red) && !cub.Has<Abstract>());
        Assert.Equal((wolf, default, null), (cub.Base, wolf.Base, cub.Name));
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Queries_in_any_aspect_skip_bases_unless_asked_and_filter_by_ancestry(bool secondAspect)
    {
        using var world = new World { StrictAspects = true };
        (secondAspect ? world.AddAspect("hot") : world.Main).Owns<int>();
        Entity animal = world.Spawn().Add(1).Add<Abstract>();
        Entity wolf = world.Spawn().Add<Abstract>().Add(2).IsA(animal);
        Stream<int> animals = world.Query<int>().IsA(animal).Stream();
        Entity cub = world.Spawn().Add(3).IsA(wolf), cat = world.Spawn().IsA(animal).Write(4);
        world.Spawn().Add(5);

        Expect.InAnyOrder(world.Stream<int>().Visited(), 3, 4, 5);
        Expect.InAnyOrder(world.Query<int>().Has<Abstract>().Stream().Visited(), 1, 2);
        Expect.InAnyOrder(world.Query<int>().IncludeAbstract().Stream().Visited(), 1, 2, 3, 4, 5);
        Expect.InAnyOrder(animals.Visited(), 3, 4);
        Expect.InAnyOrder(world.Query<int>().IsA(wolf).Stream().Visited(), 3);
        Assert.Equal((true, true, false, false), (cub.Is(wolf), cub.Is(animal), cat.Is(wolf), animal.Is(wolf)));
    }

    [Fact]
    public void An_ancestry_filter_sees_bases_made_after_it()
    {
        (Entity animal, Entity wolf) = (Base(), Base());
        Entity cub = World.Spawn().IsA(wolf);
        Query animals = World.Query().IsA(animal).Compile();
        Assert.Equal(0, animals.Count);

        Entity leader = Base().IsA(animal);
        cub.IsA(leader);

        Expect.InOrder(animals, cub);
    }

    [Fact]
    public void A_concrete_base_a_cycle_and_a_dead_base_are_refused()
    {
        using var other = new World();
        Entity animal = Base(), wolf = Base().IsA(animal), entity = World.Spawn();

        Expect.EachThrows<InvalidOperationException>(
            () => entity.IsA(World.Spawn().Add(1)), () => wolf.IsA(wolf), () => animal.IsA(wolf),
            () => entity.IsA(other.Spawn().Add<Abstract>()));
        Expect.Disposed(() => entity.IsA(SpawnDead()));

        Assert.Equal((default, default, animal, false), (entity.Base, animal.Base, wolf.Base, entity.Has<int>()));
    }

    [Fact]
    public void Another_IsA_swaps_the_base_and_removes_nothing()
    {
        (Entity first, Entity second) = (Base().Add(1).Add("first"), Base().Add(2).Add(2f));

        Entity entity = World.Spawn().IsA(first).IsA(second);

        Assert.Equal((1, "first", 2f), (entity.Ref<int>(), entity.Ref<string>(), entity.Ref<float>()));
        Assert.Equal((second, false), (entity.Base, entity.Is(first)));
    }

    [Fact]
    public void Naming_the_present_base_again_copies_nothing()
    {
        Entity ship = Base().Add(1);
        Base().ChildOf(ship);

        Entity entity = World.Spawn().IsA(ship).Remove<int>().IsA(ship);

        Assert.Equal((false, 1), (entity.Has<int>(), entity.Children.Count()));
    }

    [Fact]
    public void Abstract_children_become_unnamed_instances_at_any_depth()
    {
        Entity ship = Base(), turret = Base().Add(1).ChildOf(ship), barrel = Base().Add(2).ChildOf(turret);
        Entity engine = Base().Add(3).ChildOf(ship);
        World.Spawn().Add(4).ChildOf(ship).Remove<Abstract>();
        turret.Name = "turret";

        Entity[] parts = [.. World.Spawn().IsA(ship).Descendants];

        Expect.InOrder(parts.Select(part => (part.Base, part.Read<int>())), (turret, 1), (barrel, 2), (engine, 3));
        Assert.Equal(parts[0], parts[1].Parent);
        Assert.All(parts, part => Assert.Equal((null, false), (part.Name, part.Has<Abstract>())));
    }

    [Fact]
    public void Under_a_lock_IsA_waits_its_turn()
    {
        Entity wolf = Base().Add("wolf").Add(2f), entity = World.Spawn().Add(1);

        Numbers.For((in EntityRef self, ref int _) =>
        {
            self.Add("own").IsA(wolf).Write(3f);
            Assert.Equal((default, false), (self.Base, self.Is(wolf)));
        });

        Assert.Equal((wolf, "own", 3f), (entity.Base, entity.Ref<string>(), entity.Ref<float>()));
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void A_template_spawns_a_wave_of_instances(bool locked)
    {
        Entity ship = Base().Add(1).Add(2f).Add("ship"), turret = Base().ChildOf(ship), fleet = World.Spawn();
        var wave = new Entity[3];

        using (locked ? World.Lock() : default)
        {
            World.Template().IsA(ship).ChildOf(fleet).Add(5f).Needs<int>().Spawn(wave, index => 10 + index);
        }

        Assert.Equal(wave, fleet.Children);
        Assert.All(wave, (one, index) => Assert.Equal(
            (ship, 10 + index, 5f, "ship", turret),
            (one.Base, one.Ref<int>(), one.Ref<float>(), one.Ref<string>(), one.Children.Single().Base)));
    }

    [Fact]
    public void A_base_stays_abstract_while_it_has_instances()
    {
        Entity wolf = Base(), cub = World.Spawn().IsA(wolf);

        Expect.EachThrows<InvalidOperationException>(
            () => wolf.Remove<Abstract>(), () => World.Query<Abstract>().Compile().Remove<Abstract>());

        cub.Despawn();
        Assert.False(wolf.Remove<Abstract>().Has<Abstract>());
    }

    private Entity Base() => World.Spawn().Add<Abstract>();
}

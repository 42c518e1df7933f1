namespace Ferrecs.Tests.Aspects;

public sealed class OwnershipTests : WorldTest
{
    [Fact]
    public void Aspects_are_listed_main_first_and_may_come_after_entities()
    {
        SpawnRange(2);

        Aspect hot = World.AddAspect(name: "hot");
        Aspect cold = World.AddAspect(name: "cold", owns: typeof(Health));

        Assert.Equal([World.Main, hot, cold], World.Aspects, ReferenceEqualityComparer.Instance);
        Expect.InOrder(
            World.Aspects.Select(aspect => (aspect.Name, aspect.IsMain, aspect.Count)),
            ("main", true, 2),
            ("hot", false, 0),
            ("cold", false, 0));
        Assert.Same(World, hot.World);
    }

    [Theory]
    [InlineData(null, typeof(ArgumentNullException))]
    [InlineData("", typeof(ArgumentException))]
    [InlineData(" \t", typeof(ArgumentException))]
    [InlineData("main", typeof(ArgumentException))]
    [InlineData("hot", typeof(ArgumentException))]
    public void A_missing_or_taken_name_is_refused(string? name, Type expected)
    {
        World.AddAspect("hot");

        Assert.Throws(expected, () => World.AddAspect(name!));

        Assert.Equal(2, World.Aspects.Count);
    }

    [Fact]
    public void A_type_has_one_owner_per_world()
    {
        using var other = new World();
        Aspect hot = World.AddAspect("hot").Owns<Position>();
        World.SpawnWith(new Position());

        Assert.Same(hot, hot.Owns<Position>().Owns(types: [typeof(Position), typeof(Velocity)]));
        Expect.Invalid(() => World.AddAspect("cold").Owns<Position>(), "hot");
        Expect.Invalid(() => hot.Owns<Entity>());
        Assert.Equal(0, other.AddAspect("cold").Owns<Position>().Count);
    }

    [Fact]
    public void Storing_a_type_freezes_it_for_good()
    {
        World.Spawn().Add<Likes>(World.Spawn()).Despawn();
        World.GC();

        Expect.Invalid(() => World.AddAspect("social").Owns<Likes>(), "freezes");
    }

    [Fact]
    public void Querying_or_testing_a_type_does_not_freeze_it()
    {
        World.Query<Position>().Compile();
        Assert.False(World.Spawn().Has<Position>());

        Aspect hot = World.AddAspect("hot").Owns<Position>();
        World.SpawnWith(new Position(1));

        Assert.Equal((1, 1), (hot.Count, World.Stream<Position>().Count));
    }

    [Theory]
    [InlineData(false, false)]
    [InlineData(false, true)]
    [InlineData(true, false)]
    public void A_strict_world_refuses_unowned_types_at_the_call(bool extraAspect, bool deferred)
    {
        using var world = new World { StrictAspects = true };
        (extraAspect ? world.AddAspect("hot") : world.Main).Owns<int>();
        Entity entity = world.Spawn().Add(1);

        using (deferred ? world.Lock() : (IDisposable?)null)
        {
            Expect.EachThrows<InvalidOperationException>(
                () => entity.Add<Tag>(),
                () => entity.Set(1f),
                () => entity.AddAll(1f, 2d),
                () => entity.Remove<Tag>(Match.Plain, RemoveConflict.Allow),
                () => entity.Has<Tag>(),
                () => entity.Ref<Tag>(),
                () => world.Query<int>().Not<Tag>().Compile(),
                () => world.SpawnWith(1f),
                () => world.Template().Add<Tag>().Spawn());
        }

        Assert.Equal((1, 1), (entity.Ref<int>(), world.Count));
    }

    [Fact]
    public void A_derived_world_adds_aspects_in_its_constructor()
    {
        using var world = new Arena { StrictAspects = true };

        world.Spawn().Add<Position>();

        Assert.Equal(1, world.Physics.Count);
    }

    private sealed class Arena : World
    {
        public Arena() => Physics = AddAspect("physics", typeof(Position));

        public Aspect Physics { get; }
    }
}

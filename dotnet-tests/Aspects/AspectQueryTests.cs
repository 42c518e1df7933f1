namespace Ferrecs.Tests.Aspects;

public sealed class AspectQueryTests : WorldTest
{
    private readonly Aspect _hot;

    public AspectQueryTests() => _hot = World.AddAspect("hot", typeof(Position), typeof(Velocity));

    [Fact]
    public void A_world_query_is_the_owning_aspects_query()
    {
        Query query = World.Query<Position>().Compile();

        Assert.Same(query, _hot.Query<Position>().Compile());
        Assert.Same(query, _hot.Stream<Position>().Query);
        Assert.True(World.Queries.Contains(query));
        Assert.Same(World.Main.Query().Compile(), World.Query().Compile());
        Assert.NotSame(_hot.Query().Compile(), World.Query().Compile());
    }

    [Fact]
    public void Not_and_Any_terms_choose_the_aspect_too()
    {
        World.Spawn();
        Entity resting = World.SpawnWith(new Position());
        Entity moving = World.SpawnWith(new Velocity());

        Expect.InOrder(World.Query().Not<Velocity>().Compile(), resting);
        Expect.InOrder(World.Query().Any<Velocity>().Compile(), moving);
    }

    [Fact]
    public void Terms_from_several_aspects_are_refused_with_each_type_and_its_aspect()
    {
        World.AddAspect("cold", typeof(Health));
        QueryBuilder<Position> builder = World.Query<Position>().Not<Health>().Any<Tag>();

        Expect.Invalid(() => builder.Compile(), nameof(Position), "hot", nameof(Health), "cold", nameof(Tag), "main");
        Expect.Invalid(() => World.Stream<Position, Health>(), nameof(Position), "hot", nameof(Health), "cold");
    }

    [Fact]
    public void An_aspect_refuses_a_type_of_another_and_names_the_owner()
    {
        Expect.Invalid(() => World.Main.Query<Position>().Compile(), "hot");
        Expect.Invalid(() => _hot.Stream<Health>(), "main");
    }

    [Fact]
    public void Worlds_and_aspects_share_an_interface()
    {
        World.SpawnWith(new Position(1));
        World.Spawn();

        Expect.InOrder(
            new IAspect[] { World, _hot }.Select(
                scope => (scope.Name, scope.Count, scope.All.Count, scope.Stream<Position>().Count)),
            ("World", 2, 2, 1), ("hot", 1, 1, 1));
    }
}

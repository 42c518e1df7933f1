namespace Ferrecs.Tests.Queries;

public sealed class BuilderTests : WorldTest
{
    public BuilderTests()
    {
        World.Spawn().Add(1);
        World.Spawn().Add(2).Add<Tag>();
        World.Spawn().Add(3).Add<Frozen>().Add(Link.With(Red));
        World.Spawn().Add(4).Add<Tag>().Add<Frozen>().Add(Link.With(Blue));
    }

    [Fact]
    public void An_entity_needs_every_Has_no_Not_and_one_Any()
    {
        Selects(World.Query<int>().Has<Tag>().Has<Frozen>(), 4);
        Selects(World.Query<int>().Not<Tag>().Not<Frozen>(), 1);
        Selects(World.Query<int>().Any<Tag>().Any<Frozen>(), 2, 3, 4);
        Selects(World.Query<int>().Any<Tag>().Any<Health>().Not<Frozen>(), 2);
    }

    [Fact]
    public void Terms_take_links_and_wildcards()
    {
        Selects(World.Query<int>().Has(link: Link.With(Red)), 3);
        Selects(World.Query<int>().Not(link: Link.With(Red)), 1, 2, 4);
        Selects(World.Query<int>().Any(link: Link.With(Red)).Any(Link.With(Blue)), 3, 4);
        Selects(World.Query<int>().Has<Team>(match: Link.Any).Not(Link.With(Blue)), 3);
    }

    [Fact]
    public void Repeated_terms_are_harmless_and_contradictory_ones_match_nothing()
    {
        Selects(World.Query<int>().Has<Tag>().Has<Tag>().Has<int>(), 2, 4);
        Selects(World.Query<int>().Has<Tag>().Not<Tag>());
        Selects(World.Query<int>().Has<Health>());
    }

    [Fact]
    public void No_terms_match_everything()
    {
        World.Spawn();

        Assert.Equal(5, World.Query().Compile().Count);
    }

    [Fact]
    public void A_builder_returns_itself_and_later_terms_leave_compiled_queries_alone()
    {
        QueryBuilder<int> builder = World.Query<int>();
        Query before = builder.Compile();

        Assert.Same(builder, builder.Has<Tag>());

        Assert.Equal((4, 2), (before.Count, builder.Compile().Count));
    }

    [Fact]
    public void A_disposed_builder_refuses_further_use()
    {
        QueryBuilder<int> builder = World.Query<int>();
        Query query = builder.Compile();

        builder.Dispose();

        Expect.EachThrows<ObjectDisposedException>(
            builder.Dispose,
            () => builder.Has<Tag>(),
            () => builder.Not<Tag>(),
            () => builder.Any<Tag>(),
            () => builder.Compile(),
            () => builder.Stream());
        Assert.Equal(4, query.Count);
    }

    [Fact]
    public void A_query_sees_entities_and_archetypes_that_appear_later()
    {
        Stream<Health> stream = World.Stream<Health>();
        Assert.Empty(stream.Visited());

        World.Spawn().Add<Tag>().Add(new Health(1));

        Expect.InOrder(stream.Visited(), new Health(1));
    }

    [Fact]
    public void One_type_can_fill_several_slots()
    {
        Entity entity = World.Spawn().Add(1f);
        entity.Add(2f, entity);

        Expect.InOrder(World.Stream<float, float>().Visited(), (1f, 1f));
        Expect.InOrder(World.Stream<float, float>(entity, Match.Plain).Visited(), (2f, 1f));
    }

    private static void Selects(QueryBuilder<int> builder, params int[] expected) =>
        Expect.InAnyOrder(builder.Stream().Visited(), expected);
}

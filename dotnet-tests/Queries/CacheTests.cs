namespace Ferrecs.Tests.Queries;

public sealed class CacheTests : WorldTest
{
    [Fact]
    public void Equal_terms_give_one_query_whatever_the_order_or_route()
    {
        Query query = World.Query<int, float>().Compile();
        Query[] others =
        [
            World.Query<float, int>().Compile(),
            World.Query().Has<float>().Has<int>().Has<float>().Compile(),
            World.Stream<int, float>().Query,
            World.Main.Query<int, float>().Compile(),
            new QueryBuilder(world: World).Has<int>().Has<float>().Compile(),
            new QueryBuilder<int>(World).Has<float>().Compile(),
        ];

        Assert.All(others, other => Assert.Same(query, other));
        Assert.True(World.Queries.Contains(query));
    }

    [Fact]
    public void Different_terms_give_different_queries()
    {
        Query[] queries =
        [
            World.All,
            World.Query().Compile(),
            World.Query().Has<int>().Compile(),
            World.Query().Not<int>().Compile(),
            World.Query().Any<int>().Compile(),
            World.Query().Has<int>(Match.Any).Compile(),
            World.Query().Has<int>().Not<float>().Compile(),
            World.Query().Has<float>().Not<int>().Compile(),
        ];

        Assert.Equal(queries.Length, queries.Distinct(ReferenceEqualityComparer.Instance).Count());
        Assert.Same(queries[0], World.All);
    }

    [Fact]
    public void Disposing_removes_a_query_from_the_cache_once()
    {
        Query query = World.Query<int>().Compile();

        query.Dispose();

        Assert.False(World.Queries.Contains(query));
        Assert.NotSame(query, World.Query<int>().Compile());
        Expect.Disposed(query.Dispose);
    }

    [Fact]
    public void A_disposed_query_stays_correct_for_whoever_still_holds_it()
    {
        Stream<int> stream = Numbers;
        World.Spawn().Add(1).Add<Frozen>().Remove<Frozen>();

        stream.Query.Dispose();
        World.GC();
        World.Spawn().Add(2).Add<Tag>();
        World.Query<float>().Compile();

        Assert.Equal(2, stream.Count);
        Expect.InOrder(stream.Visited(), 1, 2);
    }
}

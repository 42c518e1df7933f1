namespace Ferrecs.Tests.Queries;

public sealed class QuerySetTests : WorldTest
{
    [Fact]
    public void A_wildcard_query_covers_each_entity_once()
    {
        Entity entity = World.Spawn().Add(1).Add(2, World.Spawn());
        Query query = World.Query<int>(Match.Any).Compile();

        Assert.Equal((1, false), (query.Count, query.IsEmpty));
        Expect.InOrder(query, entity);
        Assert.Same(query, query.Warmup());
    }

    [Fact]
    public void Contains_is_true_only_for_living_matches_of_this_world()
    {
        using var other = new World();
        Entity[] members = SpawnNumbers(1, 2);
        members[1].Despawn();
        Query query = Numbers.Query;

        Assert.True(query.Contains(entity: members[0]));
        Assert.All(
            [members[1], World.Spawn(), default, other.Spawn().Add(1)],
            (Entity entity) => Assert.False(query.Contains(entity)));
    }

    [Fact]
    public void Contains_of_a_type_looks_at_matched_archetypes_and_not_at_terms()
    {
        Query query = Numbers.Query;
        Assert.False(query.Contains<int>());

        World.Spawn().Add(1).Add<Likes>(World.Spawn()).Despawn();

        Assert.True(query.Contains<int>() && query.Contains<Likes>(match: Match.Entity));
        Assert.False(query.Contains<Likes>() || query.Contains<Tag>());
    }

    [Theory]
    [InlineData(-1)]
    [InlineData(2)]
    [InlineData(int.MaxValue)]
    public void An_index_out_of_range_is_refused(int index)
    {
        SpawnNumbers(1, 2);

        Assert.Throws<IndexOutOfRangeException>(() => Numbers.Query[index: index]);
    }

    [Fact]
    public void Random_reaches_every_member_and_refuses_an_empty_query()
    {
        Query query = Numbers.Query;
        Assert.True(query.IsEmpty);
        Assert.Throws<IndexOutOfRangeException>(() => query.Random());
        Entity[] members = [.. SpawnNumbers(1, 2), World.Spawn().Add(3).Add<Tag>()];

        Expect.InAnyOrder(Enumerable.Range(0, 500).Select(_ => query.Random()).Distinct(), members);
    }

    [Theory]
    [InlineData(0, "")]
    [InlineData(0, "0")]
    [InlineData(2, "")]
    [InlineData(2, "00")]
    [InlineData(2, "10")]
    [InlineData(2, "0110")]
    [InlineData(2, "012")]
    [InlineData(2, "03")]
    [InlineData(2, "23")]
    public void Set_comparisons_agree_with_a_hash_set(int members, string picks)
    {
        Entity[] entities = [World.Spawn(), World.Spawn(), World.Spawn(), SpawnDead()];
        Array.ForEach(entities[..members], entity => entity.Add(1));
        Entity[] other = [.. picks.Select(digit => entities[digit - '0'])];

        Assert.Equal(
            Comparisons(entities[..members].ToHashSet()).Select(compare => compare(other)),
            Comparisons(Numbers.Query).Select(compare => compare(other)));
    }

    [Fact]
    public void Set_comparisons_refuse_null() =>
        Assert.All(
            Comparisons(Numbers.Query), compare => Assert.Throws<ArgumentNullException>("other", () => compare(null!)));

    private static Func<IEnumerable<Entity>, bool>[] Comparisons(IReadOnlySet<Entity> set) =>
        [set.IsSubsetOf, set.IsProperSubsetOf, set.IsSupersetOf, set.IsProperSupersetOf, set.Overlaps, set.SetEquals];
}

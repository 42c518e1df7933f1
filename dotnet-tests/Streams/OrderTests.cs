namespace Ferrecs.Tests.Streams;

public sealed class OrderTests : WorldTest
{
    [Fact]
    public void The_last_row_takes_the_place_of_one_that_leaves()
    {
        Entity[] entities = SpawnRange(6);

        entities[1].Despawn();
        entities[0].Add<Tag>().Remove<Tag>();

        Expect.InOrder(Numbers.Visited(), 4, 5, 2, 3, 0);
    }

    [Fact]
    public void Bulk_spawns_and_bulk_moves_append_in_order()
    {
        World.Template().Add<Tag>().Needs<int>().Spawn(3, index => 10 + index);
        SpawnNumbers(1, 2);

        World.Query<Tag>().Compile().Remove<Tag>();
        World.Template().Needs<int>().Spawn(2, index => 20 + index);

        Expect.InOrder(Numbers.Visited(), 1, 2, 10, 11, 12, 20, 21);
    }

    [Fact]
    public void Every_way_to_walk_a_query_uses_one_order()
    {
        Entity[] entities = SpawnRange(30);
        Array.ForEach(entities[5..20], entity => entity.Add<Tag>());
        Array.ForEach(entities[15..25], entity => entity.Add<Likes>(entities[entity.Ref<int>() % 3]));
        Stream<int> stream = Numbers;
        List<int> raw = [];
        stream.Raw(column => raw.AddRange(column.Span));

        IEnumerable<int>[] walks =
        [
            raw,
            stream.Select(row => row.Item2),
            stream.Query.Select(entity => entity.Ref<int>()),
            Enumerable.Range(0, 30).Select(index => stream.Query[index].Ref<int>()),
        ];

        Assert.All(walks, walk => Expect.InOrder(walk, [.. stream.Visited()]));
    }

    [Theory]
    [InlineData(true, new[] { 0, 1, 3, 2 })]
    [InlineData(false, new[] { 0, 2, 3, 1 })]
    public void Archetypes_follow_the_order_in_which_this_world_first_used_their_types(bool tagFirst, int[] expected)
    {
        Entity scout = World.Spawn().Add(-1);
        (tagFirst ? scout.Add<Tag>().Add<Frozen>() : scout.Add<Frozen>().Add<Tag>()).Despawn();

        World.Spawn().Add(3).Add<Tag>().Add<Frozen>();
        World.Spawn().Add(2).Add<Frozen>();
        World.Spawn().Add(1).Add<Tag>();
        World.Spawn().Add(0);

        Expect.InOrder(Numbers.Visited(), expected);
    }

    [Fact]
    public void Keys_rank_plain_then_relations_by_target_index_then_links_by_first_add()
    {
        Entity early = World.Spawn();
        Entity late = World.Spawn();

        World.Spawn().Add(3).Add(Link.With(Red));
        World.Spawn().Add(4).Add(Link.With(Blue));
        World.Spawn().Add(2).Add(Red, late);
        World.Spawn().Add(1).Add(Red, early);
        World.Spawn().Add(0).Add(Red);

        Expect.InOrder(Numbers.Visited(), 0, 1, 2, 3, 4);
    }

    [Fact]
    public void A_link_ranks_by_when_it_was_added_even_if_it_reuses_a_freed_key()
    {
        Entity entity = World.Spawn().Add(Link.With("gone")).Add(Link.With("older"));

        entity.Remove("gone").Add(Link.With("newer"));

        Expect.InOrder(entity.Get<string>(Link.Any), "older", "newer");
    }
}

namespace Ferrecs.Tests.Matching;

public sealed class MatchValueTests : WorldTest
{
    [Fact]
    public void The_named_matches_are_distinct_and_their_aliases_equal()
    {
        Assert.Equal(5, new HashSet<Match> { Match.Plain, Match.Any, Match.Target, Match.Entity, Match.Object }.Count);
        Assert.All(
            [default, default(Entity), Match.Relation(other: default)],
            (Match match) => Assert.Equal(Match.Plain, match));
        Assert.Equal((Match.Entity, Match.Object), (Entity.Any, Link.Any));
    }

    [Fact]
    public void Every_spelling_of_a_key_gives_an_equal_match()
    {
        Entity entity = World.Spawn();
        Link<Team> converted = Red;

        Assert.Single(new HashSet<Match> { entity, Match.Relation(entity) });
        Assert.Single(new HashSet<Match>
        {
            Match.Link(link: Red),
            Match.Link(new Team("red")),
            Link.With(target: Red),
            Link<Team>.With(Red),
            converted,
            new Link<Team> { Object = Red },
        });
        Assert.NotEqual(Match.Link(Red), Match.Link(Blue));
        Assert.NotEqual(Match.Link(Red), Match.Link<object>(Red));
        Assert.Same(Red, converted.Object);
    }

    [Theory]
    [InlineData(1UL)]
    [InlineData(99UL)]
    [InlineData(1UL << 45)]
    [InlineData((1UL << 46) | 1)]
    public void A_handle_of_any_bits_is_a_relation_and_no_other_kind_of_key(ulong bits)
    {
        Entity forged = System.Runtime.InteropServices.MemoryMarshal.Cast<ulong, Entity>([bits])[0];
        Entity entity = World.SpawnWith(1);

        Assert.False(entity.Has<int>(forged));
        Expect.Invalid(() => entity.Add(2, forged), "another World");
    }

    [Fact]
    public void Matches_is_directional()
    {
        Match[] keys =
        [
            Match.Plain, World.Spawn(), World.Spawn(), Match.Link(Red), Match.Link(Blue),
            Match.Entity, Match.Object, Match.Target, Match.Any,
        ];

        IEnumerable<string> table = keys.Select(pattern =>
            string.Concat(keys.Select(key => new Comp<int>(pattern).Matches(new Comp<int>(key)) ? 'x' : '.')));

        Expect.InOrder(
            table,
            "x........",
            ".x.......",
            "..x......",
            "...x.....",
            "....x....",
            ".xx......",
            "...xx....",
            ".xxxxxxxx",
            "xxxxxxxxx");
    }

    [Fact]
    public void Every_spelling_of_a_comp_is_equal()
    {
        Assert.Single(
            new HashSet<Comp>
            {
                Comp<int>.Plain, new Comp<int>(), new Comp<int>(match: default), Comp.Virtual(type: typeof(int)),
            });
        Assert.Single(
            new HashSet<Comp>
            {
                Comp<Team>.Matching(Red),
                Comp<Team>.Matching(Link.With(Red)),
                Comp.Virtual(typeof(Team), Match.Link(Red)),
            });
        Assert.Equal(Match.Any, Comp<int>.Matching(target: Match.Any).match);
    }

    [Fact]
    public void Comps_have_a_total_order_that_agrees_with_equality()
    {
        Match[] keys =
        [
            Match.Plain, Match.Any, Match.Target, Match.Entity, Match.Object, World.Spawn(), World.Spawn(),
            Match.Link(Red),
            Match.Link(new Team("red")),
            Match.Link(Blue),
            Match.Link(new Colliding(1)),
            Match.Link(new Colliding(2)),
        ];
        Comp[] sorted = [.. keys.SelectMany(key => new Comp[] { new Comp<int>(key), new Comp<Team>(key) }).Order()];

        Assert.All(sorted, (left, i) => Assert.All(sorted, (right, j) =>
            Assert.Equal(left == right ? 0 : Math.Sign(i - j), Math.Sign(left.CompareTo(right)))));
    }
}

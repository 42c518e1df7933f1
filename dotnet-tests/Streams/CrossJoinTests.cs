namespace Ferrecs.Tests.Streams;

public sealed class CrossJoinTests : WorldTest
{
    public CrossJoinTests()
    {
        Entity target = World.Spawn();
        World.Spawn().Add(1).Add(2, target).Add('a').Add('b', target).Add(0L);
        World.Spawn().Add(3).Add(4, target).Add('c').Add('d', target).Add(0L);
    }

    [Fact]
    public void Each_combination_passes_over_all_rows_with_slot_zero_changing_fastest()
    {
        Stream<int, char> stream = World.Stream<int, char>(Match.Any);
        (int, char)[] expected = [(1, 'a'), (3, 'c'), (2, 'a'), (4, 'c'), (1, 'b'), (3, 'd'), (2, 'b'), (4, 'd')];

        Expect.InOrder(stream.Visited(), expected);
        Expect.InOrder(stream.Select(row => (row.Item2, row.Item3)), expected);
    }

    [Fact]
    public void A_concrete_slot_accumulates_over_the_combinations()
    {
        World.Stream<long, int>(Match.Plain, Match.Any).For((ref long total, ref int part) => total += part);

        Expect.InOrder(World.Stream<long>().Visited(), 3L, 7L);
    }

    [Fact]
    public void Wildcard_terms_do_not_multiply_visits() =>
        Expect.InOrder(World.Query<int>().Has<char>(Match.Any).Any<int>(Match.Any).Stream().Visited(), 1, 3);

    [Fact]
    public void A_stream_counts_entities_and_a_filtered_stream_counts_rows()
    {
        Stream<int, char> stream = World.Stream<int, char>(Match.Any);

        Assert.Equal(
            (2, 8, 6),
            (stream.Count, stream.Not(Comp<Tag>.Plain).Count, stream.Where((in int number) => number > 1).Count));
    }
}

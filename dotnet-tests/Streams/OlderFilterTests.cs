namespace Ferrecs.Tests.Streams;

public sealed class OlderFilterTests : WorldTest
{
    public OlderFilterTests()
    {
        World.Spawn().Add(1);
        World.Spawn().Add(2).Add<Tag>();
        World.Spawn().Add(3).Add<Frozen>();
        World.Spawn().Add(4).Add<Tag>().Add(Link.With(Red));
    }

    private Stream<int> TwoAndThree =>
        Numbers with
        {
            Subset = [Comp<Tag>.Plain, Comp<Frozen>.Plain],
            Exclude = [Comp<Team>.Matching(Match.Any), Comp<Health>.Plain],
        };

    [Fact]
    public void Subset_and_Exclude_start_empty() => Assert.Equal((0, 0), (Numbers.Subset.Count, Numbers.Exclude.Count));

    [Fact]
    public void Subset_needs_one_of_its_components_and_Exclude_none()
    {
        Assert.Equal(2, TwoAndThree.Count);
        Expect.InOrder(TwoAndThree.Visited(), 2, 3);
        Expect.InOrder(TwoAndThree.Select(row => row.Item2), 2, 3);
        Expect.InOrder(TwoAndThree.Has(Comp<Tag>.Plain).Visited(), 2);
    }

    [Fact]
    public void Narrowing_a_copy_leaves_a_stream_that_has_already_run_alone()
    {
        Stream<int> stream = Numbers;
        Assert.Equal(4, stream.Visited().Count);

        Expect.InOrder((stream with { Subset = [Comp<Frozen>.Plain] }).Visited(), 3);

        Assert.Equal(4, stream.Visited().Count);
    }

    [Fact]
    public void Writers_and_Despawn_honour_them()
    {
        TwoAndThree.Blit(10);
        TwoAndThree.Raw(column => column.Span[0]++);
        TwoAndThree.Job((ref int number) => number *= 2);
        Expect.InAnyOrder(Numbers.Visited(), 1, 22, 22, 4);

        TwoAndThree.Despawn();

        Expect.InAnyOrder(Numbers.Visited(), 1, 4);
    }

    [Fact]
    public void Batch_and_Truncate_ignore_them()
    {
        TwoAndThree.Batch(AddConflict.Replace).Add(9).Submit();
        Expect.InOrder(Numbers.Visited(), 9, 9, 9, 9);

        TwoAndThree.Truncate(0);

        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void A_slot_filter_restricts_For_and_Job_only()
    {
        Stream<int> even = Numbers with { Filter0 = (in int number) => number % 2 == 0 };
        int rawRows = 0;

        even.Job((ref int number) => number *= 10);
        even.Raw(column => rawRows += column.Length);

        Expect.InAnyOrder(even.Visited(), 20, 40);
        Expect.InAnyOrder(even.Select(row => row.Item2), 1, 20, 3, 40);
        Assert.Equal((4, 4), (even.Count, rawRows));
    }
}

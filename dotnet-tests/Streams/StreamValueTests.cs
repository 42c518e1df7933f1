namespace Ferrecs.Tests.Streams;

public sealed class StreamValueTests : WorldTest
{
    [Fact]
    public void A_copy_equals_its_stream_but_a_second_stream_does_not()
    {
        Stream<int> stream = Numbers;
        Stream<int> copy = stream with { };
        SpawnNumbers(1);
        stream.Visited();

        Assert.True(stream == copy && stream != Numbers);
        Assert.Equal(stream.GetHashCode(), copy.GetHashCode());
        Assert.NotEmpty(stream.ToString());
    }

    [Fact]
    public void A_stream_made_from_a_query_counts_but_skips_entities_that_lack_its_types()
    {
        World.Spawn().Add<Tag>();
        World.Spawn().Add<Tag>().Add(1);
        Query tagged = World.Query<Tag>().Compile();

        Stream<int> stream = ((Streamable)tagged).Stream<int>();

        Assert.Same(tagged, stream.Query);
        Assert.Equal(2, stream.Count);
        Expect.InOrder(stream.Visited(), 1);
        Assert.Single(stream);
    }
}

namespace Ferrecs.Tests.Systems;

public sealed class ChunkTests : WorldTest
{
    [Fact]
    public void Each_non_empty_archetype_is_one_chunk_with_rows_in_stream_order()
    {
        SpawnRange(5)[0].Add<Frozen>().Add<Tag>();
        List<(Entity, int)> rows = [];
        List<int> counts = [];

        foreach (EntityChunk chunk in Numbers.Query.Chunks())
        {
            counts.Add(chunk.Count);
            rows.AddRange(chunk.Entities.ToArray().Zip(chunk.Read<int>().ToArray()));
        }

        Expect.InOrder(counts, 4, 1);
        Assert.Equal(Numbers.ToList(), rows);
    }

    [Fact]
    public void Any_column_is_reachable_and_an_absent_one_is_empty()
    {
        Entity target = World.Spawn();
        Entity rich = World.Spawn().Add(1).Add("old").Add(new Likes(10), target), poor = World.Spawn().Add(2);

        foreach (EntityChunk chunk in Numbers.Chunks())
        {
            ReadOnlySpan<Likes> likes = chunk.Read<Likes>(target);
            Assert.Equal((!likes.IsEmpty, false), (chunk.Has<Likes>(target), chunk.Has<Likes>()));
            chunk.Write<int>()[0] += likes.IsEmpty ? 100 : likes[0].Value;
            chunk.Write<string>().Fill("new");
        }

        Assert.Equal((11, "new", 102), (rich.Ref<int>(), rich.Ref<string>(), poor.Ref<int>()));
    }

    [Fact]
    public void The_loop_locks_the_world_until_it_ends_breaks_or_throws()
    {
        Entity entity = World.Spawn().Add(1);

        foreach (EntityChunk chunk in Numbers.Chunks())
        {
            Assert.False(entity.Add<Tag>().Has<Tag>());
        }

        foreach (EntityChunk chunk in Numbers.Chunks())
        {
            entity.Add<Frozen>();
            break;
        }

        Assert.Throws<FormatException>(() =>
        {
            foreach (EntityChunk chunk in Numbers.Chunks())
            {
                entity.Add("text");
                throw new FormatException();
            }
        });
        Assert.Equal(4, entity.Components.Count);
        Expect.Unlocked(World);
    }

    [Fact]
    public void Wildcards_and_row_predicates_are_refused()
    {
        World.Spawn().Add(1);

        Expect.Invalid(() => Rows(World.Stream<int>(Match.Any)));
        Expect.Invalid(() => Numbers.Where((in int number) => number > 0).Chunks());
        Expect.Invalid(() => Rows(Numbers, Match.Any));

        Expect.Unlocked(World);
    }

    [Fact]
    public void A_streams_archetype_filters_apply()
    {
        SpawnRange(3)[0].Add<Tag>();

        Assert.Equal(2, Rows(Numbers.Not(Comp<Tag>.Plain).Chunks()));
    }

    [Fact]
    public void The_loop_allocates_nothing()
    {
        SpawnRange(100)[0].Add<Tag>();
        Stream<int> numbers = Numbers;

        Allocations.None(() => Rows(numbers));
    }

    private static int Rows(Stream<int> stream, Match column = default) => Rows(stream.Chunks(), column);

    private static int Rows(Ferrecs.Systems.ChunkWalk chunks, Match column = default)
    {
        int rows = 0;
        foreach (EntityChunk chunk in chunks)
        {
            rows += Math.Min(chunk.Entities.Length, chunk.Write<int>(column).Length);
        }

        return rows;
    }
}

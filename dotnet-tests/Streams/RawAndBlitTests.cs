using System.Buffers;

namespace Ferrecs.Tests.Streams;

public sealed class RawAndBlitTests : WorldTest
{
    [Fact]
    public void Raw_hands_out_each_non_empty_archetype_whole()
    {
        World.Template().Add(0).Add<Tag>().Add("text").Spawn(100_000).Add<Frozen>().Spawn(3).Add<Health>().Spawn()
            .Despawn();
        List<(int, int, int)> lengths = [];

        World.Stream<int, Tag, string>().Raw(
            (numbers, tags, texts) => lengths.Add((numbers.Length, tags.Length, texts.Length)));

        Expect.InAnyOrder(lengths, (100_000, 100_000, 100_000), (3, 3, 3));
    }

    [Fact]
    public void Raw_lines_slots_up_by_row_and_writes_to_storage()
    {
        Entity[] entities = [World.SpawnWith(1, "a"), World.SpawnWith(2, "b")];

        World.Stream<int, string>().Raw((numbers, texts) => texts.Span[1] += numbers.Span[1]);

        Expect.InOrder(entities.Select(entity => entity.Ref<string>()), "a", "b2");
    }

    [Fact]
    public unsafe void Raw_memory_can_be_pinned()
    {
        SpawnNumbers(1, 2);

        Numbers.Raw(numbers =>
        {
            using MemoryHandle pin = numbers.Pin();
            ((int*)pin.Pointer)[1] = 20;
        });

        Expect.InOrder(Numbers.Visited(), 1, 20);
    }

    [Fact]
    public void Blit_writes_under_its_own_match_and_adds_nothing()
    {
        Entity target = World.Spawn();
        Entity both = World.Spawn().Add(1).Add(2, target);
        Entity related = World.Spawn().Add(3, target);
        Entity outside = World.Spawn().Add(4);
        Stream<int> stream = World.Stream<int>(target);

        stream.Blit(10);
        stream.Blit(20, target);

        Expect.InOrder(
            new[] { both, related, outside }.SelectMany(entity => entity.Get<int>(Match.Any)), 10, 20, 20, 4);
    }

    [Fact]
    public void Blit_shares_a_reference_and_accepts_a_tag()
    {
        Entity[] entities = [World.SpawnWith(new Inventory(), new Tag()), World.SpawnWith(new Inventory(), new Tag())];
        var shared = new Inventory();

        World.Stream<Inventory, Tag>().Blit(shared);
        World.Stream<Inventory, Tag>().Blit(new Tag());

        Assert.All(entities, entity => Assert.Same(shared, entity.Ref<Inventory>()));
    }

    [Fact]
    public void Wildcards_are_refused_except_beside_the_blitted_slot()
    {
        Entity entity = World.Spawn().Add(1).Add(2f);
        Stream<int, float> stream = World.Stream<int, float>(Match.Plain, Match.Any);

        Expect.EachThrows<InvalidOperationException>(
            () => stream.Raw((_, _) => { }),
            () => stream.Raw(0, (_, _, _) => { }),
            () => stream.Blit(3f),
            () => stream.Blit(3, Match.Any));
        stream.Blit(4);

        Assert.Equal((4, 2f), (entity.Ref<int>(), entity.Ref<float>()));
        Expect.Unlocked(World);
    }
}

using System.Text;

namespace Ferrecs.Tests.Scenes;

public sealed class LimitTests : SceneTest
{
    [Fact]
    public void Input_past_a_limit_is_refused()
    {
        string json = SceneOf("""{ "tags": ["a"] }, { "tags": ["b"] }, { "tags": ["a"] }""");

        Refused(world => world.LoadJson(json, new LoadOptions { MaxBytes = 100 }), "MaxBytes");
        Refused(world => world.LoadJson(Encoding.UTF8.GetBytes(json), new LoadOptions { MaxBytes = 100 }), "MaxBytes");
        Refused(world => world.LoadJson(json, new LoadOptions { MaxEntities = 2 }), "MaxEntities");
        Refused(world => world.LoadJson(json, new LoadOptions { MaxArchetypes = 1 }), "MaxArchetypes");
        Refused(world => world.LoadJson(json, new LoadOptions { MaxTags = 1 }), "MaxTags");
        Refused(world => world.LoadJson(json, new LoadOptions { MaxDepth = 3 }), "MaxDepth");
        Assert.Equal(3, World.LoadJson(
            json, new LoadOptions { MaxEntities = 3, MaxArchetypes = 2, MaxTags = 2, MaxDepth = 4 }).Entities.Count);
        Assert.Throws<ArgumentOutOfRangeException>(() => new LoadOptions { MaxDepth = 513 });
    }

    [Fact]
    public void No_depth_overflows_a_small_stack() => SmallStack.Run(() =>
    {
        static string Rivals(int depth) =>
            $"{string.Concat(Enumerable.Repeat("{ \"Rival\": ", depth))}null{new string('}', depth)}";

        Assert.NotNull(WorldJson.Deserialize<Pack>(Rivals(512)).Rival);
        Assert.NotNull(LoadOne($"\"Pack\": {Rivals(508)}").Read<Pack>().Rival);
        Refused(Holding($"\"Pack\": {Rivals(509)}"), "MaxDepth");
        Refused(Holding($"\"Unknown\": {new string('[', 100_000)}"), "MaxDepth");
    });

    [Fact]
    public void A_small_file_cannot_have_very_many_archetypes_or_tags()
    {
        static string Each(Func<int, string> text) => string.Join(",", Enumerable.Range(0, 20_000).Select(text));

        Refused(SceneOf(Each(n => $"{{\"tags\":[\"{n}\"]}}")), "MaxArchetypes");
        Refused(SceneOf($"{{\"tags\":[{Each(n => $"\"{n}\"")}]}}"), "MaxTags");
    }

    [Fact]
    public void What_a_save_writes_is_within_the_limits_of_its_load()
    {
        for (int n = 0; n < 10_000; n++)
        {
            World.Spawn().AddTag($"{n}");
        }

        using var other = new World();
        Assert.Equal(10_000, other.LoadJson(World.ToJson()).Entities.Count);
        LoadOptions[] tight =
            [new() { MaxBytes = 1000 }, new() { MaxEntities = 9 }, new() { MaxArchetypes = 9 }, new() { MaxTags = 9 }];
        Assert.All(tight, limits =>
            Expect.Throws<NotSupportedException>(() => World.ToJson(limits), "a load would refuse"));
    }

    [Fact]
    public void A_text_that_is_repeated_past_the_limit_is_refused_early()
    {
        World.Template().Add(new Says(new string('a', 100_000))).Spawn(30_000);

        Expect.Throws<NotSupportedException>(() => World.ToJson(new LoadOptions { MaxBytes = 1 << 20 }), "MaxBytes");
    }

    [Fact]
    public void A_short_text_cannot_claim_much_memory()
    {
        TypeSchema.Of<Slab>();
        string json = SceneOf(string.Join(",", Enumerable.Repeat("""{ "components": { "Slab": {} } }""", 1000)));

        Refused(world => world.LoadJson(json, new LoadOptions { MaxBytes = 100_000 }), "bytes of memory");
    }

    [Fact]
    public void Fields_that_are_left_out_count_as_memory_too()
    {
        TypeSchema.Of<Crowd>();
        string json = Holding($"\"Crowd\": {{ \"Members\": [{string.Join(",", Enumerable.Repeat("{}", 1000))}] }}");

        Refused(world => world.LoadJson(json, new LoadOptions { MaxBytes = 4000 }), "16000 bytes of memory");
        Assert.Equal(
            1000, World.LoadJson(json, new LoadOptions { MaxBytes = 4300 }).Entities[0].Read<Crowd>().Members.Count);
    }

    [Theory]
    [InlineData("{}, {},")]
    [InlineData("{}, {}, /* {} */")]
    public void A_trailing_comma_or_a_comment_is_not_counted_as_an_entity(string entities) =>
        Assert.Equal(2, World.LoadJson(SceneOf(entities), new LoadOptions { MaxEntities = 2 }).Entities.Count);
}

[Reflect("Crowd")]
internal record struct Crowd(List<Everything> Members);

[Reflect("Slab")]
internal unsafe struct Slab
{
    public fixed byte Bytes[60_000];
}

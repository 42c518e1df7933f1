#pragma warning disable CA1821, CA1852 // The texture stands for an engine's, with its finalizer and its subclasses.
using Ferrecs.Tests.Reflection;

namespace Ferrecs.Tests.Scenes;

/// <summary>Surrogates and migrations. Adding one renews the process's schemas, so these tests run alone.</summary>
[Collection(nameof(RunsAlone))]
public sealed class ConversionTests : SceneTest
{
    [Fact]
    public void An_asset_is_saved_as_its_surrogate_and_loaded_once_even_if_that_is_added_late()
    {
        var stone = new PackedTexture("stone.png");
        World.Spawn().Add(new Sprite(stone, [stone, null, new Texture("moss.png")], World.Spawn()))
            .Add(Link.With<Texture>(stone));
        Expect.Throws<NotSupportedException>(() => World.ToJson(), "Texture", "surrogate");
        List<string> opened = [];
        TypeSchema.AddSurrogate((Texture texture) => texture.Path, path =>
        {
            opened.Add(path);
            return new Texture(path);
        });

        IReadOnlyList<Entity> loaded = World.LoadJson(World.ToJson(), new LoadOptions { Replace = true }).Entities;

        Sprite sprite = loaded[0].Read<Sprite>();
        Expect.InAnyOrder(opened, "stone.png", "moss.png");
        Assert.Equal((sprite.Face, null, "moss.png", loaded[1]),
            (sprite.Frames[0], sprite.Frames[1], sprite.Frames[2]!.Path, sprite.Owner));
        Assert.True(loaded[0].Has(Link.With(sprite.Face)));
        Assert.Equal((ValueKind.Surrogate, ValueKind.String),
            (TypeSchema.Of<Texture>().Kind, TypeSchema.Of<Texture>().Element!.Kind));
    }

    [Fact]
    public void A_struct_without_references_can_have_a_surrogate_which_may_use_the_world()
    {
        List<string> sounds = ["hum", "bark"];
        TypeSchema.AddSurrogate((SoundId id) => $"{sounds[id.Index]} {World.Count}", text =>
            new SoundId(sounds.IndexOf(text.Split(' ')[0])));
        World.SetResource(new SoundId(0));
        Entity dog = World.Spawn();
        dog.Add(new Voice(2, new SoundId(1), dog)).Add(new SoundId(1), dog);
        string json = World.ToJson();
        using WorldSnapshot snapshot = World.Snapshot();
        sounds.Reverse();

        dog = World.LoadJson(json, new LoadOptions { Replace = true }).Entities[0];

        Assert.Contains("\"Sound\": \"bark 1\"", json, StringComparison.Ordinal);
        Assert.Equal((new Voice(2, new SoundId(0), dog), new SoundId(0)), (dog.Read<Voice>(), dog.Read<SoundId>(dog)));
        Assert.Equal(new SoundId(1), World.Resource<SoundId>());
        World.Restore(snapshot);
        Assert.Equal(new SoundId(0), World.Resource<SoundId>());
    }

    [Fact]
    public void A_surrogate_sees_its_value_complete_and_may_not_lead_back_to_its_object()
    {
        TypeSchema.AddSurrogate((Sealed box) => box.Parts, parts => new Sealed([.. parts]));
        var inner = new Sealed([1]);
        var loop = new Sealed([]);
        loop.Parts.Add(loop);

        Sealed copy = Json.Copy(new Sealed([inner, inner, 2]));

        Assert.Equal((copy.Parts[0], 1, 2), (copy.Parts[1], ((Sealed)copy.Parts[0]).Parts[0], copy.Parts[2]));
        Expect.Throws<NotSupportedException>(() => WorldJson.Serialize(loop), "leads back");
        const string Looping = """{ "$value": { "$ref": 1 }, "$objects": { "1": [{ "$ref": 1 }] } }""";
        Expect.Throws<WorldFormatException>(() => WorldJson.Deserialize<Sealed>(Looping), "leads back");
    }

    [Fact]
    public void An_old_shape_migrates_wherever_it_is()
    {
        TypeSchema.AddMigration(1, (StaminaV1 old) => new Stamina(old.Percent / 100f, old.Coach));
        TypeSchema.AddMigration(2, (StaminaV2 old) => new Stamina(old.Steps.Sum(), default));
        TypeSchema.Of<Athlete>();
        TypeSchema.Of<Club>();

        IReadOnlyList<Entity> loaded = World.LoadJson(SceneOf("""
            { "id": 1, "components": { "Stamina": { "Percent": 50, "Coach": 2 },
              "Athlete": { "Legs": { "$version": 2, "Steps": [1, 2] } } } },
            { "id": 2, "components": { "Club": { "Members": [{ "Legs": { "Percent": 25 } },
              { "Legs": { "$version": 3, "Left": 4 } }] } } }
            """)).Entities;

        Assert.Equal(
            (new Stamina(0.5f, loaded[1]), 3f), (loaded[0].Read<Stamina>(), loaded[0].Read<Athlete>().Legs.Left));
        Expect.InOrder(loaded[1].Read<Club>().Members.Select(member => member.Legs.Left), 0.25f, 4);
        Assert.Equal(new Stamina(7, default), Json.Copy(new Stamina(7, default)));
        Refused(Holding("\"Stamina\": { \"$version\": 4 }"), "version 4", "newer program");
    }

    [Fact]
    public void A_class_and_a_struct_with_references_migrate_and_stay_shared()
    {
        Expect.Throws<WorldFormatException>(() =>
            WorldJson.Deserialize<Hero>("""{ "Name": "Ann Lee" }"""), "no migration", "\"$version\": 2");
        TypeSchema.AddMigration(1, (NameV1 old) => new Hero(old.Name.Split(' ')));
        TypeSchema.AddMigration(1, (NameV1 old) => new Motto(old.Name.ToUpperInvariant()));

        (Hero first, Hero second, Motto motto) = WorldJson.Deserialize<(Hero, Hero, Motto)>("""
            { "$value": { "Item1": { "$ref": "a" }, "Item2": { "$ref": "a" }, "Item3": { "Name": "on" } },
              "$objects": { "a": { "Name": "Ann Lee" } } }
            """);

        Assert.Same(first, second);
        Assert.Equal(("Lee", "ON", "ON"), (first.Names[1], motto.Text, Json.Copy(motto).Text));
        Assert.Equal("Lee", Json.Copy(first).Names[1]);
    }

    [Fact]
    public void A_conversion_that_throws_leaves_the_world_as_it_was()
    {
        TypeSchema.AddMigration<NameV1, Doomed>(1, _ => throw new TimeoutException());
        Entity kept = World.Spawn();

        Assert.Throws<TimeoutException>(() =>
            World.LoadJson(Holding("\"Doomed\": {}"), new LoadOptions { Replace = true }));

        Expect.InOrder(World, kept);
    }

    [Fact]
    public void What_could_never_work_is_refused_when_it_is_added()
    {
        Expect.EachThrows<ArgumentException>(
            () => TypeSchema.AddSurrogate((int number) => $"{number}", int.Parse),
            () => TypeSchema.AddSurrogate((Club club) => club, club => club),
            () => TypeSchema.AddMigration(1, (int old) => new Stamina(old, default)));
        Expect.Throws<ArgumentOutOfRangeException>(() =>
            TypeSchema.AddMigration(1, (NameV1 _) => new Spot()), "Raise the Version");
    }

    [Reflect("Stamina", Version = 3)]
    private record struct Stamina(float Left, Entity Coach);

    private record struct StaminaV1(int Percent, Entity Coach);

    [Reflect("Athlete")]
    private record struct Athlete(byte Number, Stamina Legs);

    [Reflect(Version = 2)]
    private record struct Motto(string Text);

    [Reflect("Doomed", Version = 2)]
    private record struct Doomed(int Value);

    private record struct SoundId(int Index);

    private record struct Voice(byte Volume, SoundId Sound, Entity Speaker);

    private record struct Sprite(Texture Face, Texture?[] Frames, Entity Owner);

    private sealed record StaminaV2(List<int> Steps);

    [Reflect("Club")]
    private sealed record Club(List<Athlete> Members);

    private sealed record NameV1(string Name);

    [Reflect(Version = 2)]
    private sealed record Hero(string[] Names);

    private sealed class Sealed(List<object> parts)
    {
        public List<object> Parts => parts;
    }

    private class Texture(string path)
    {
        ~Texture()
        {
        }

        public string Path => path;
    }

    private sealed class PackedTexture(string path) : Texture(path);
}

using System.Text;

namespace Ferrecs.Tests.Scenes;

/// <summary>Files as people save and edit them, and files that are wrong.</summary>
public sealed class InputTests : SceneTest
{
    private const string Clean = """
        {
          "format": "ferrecs.scene", "version": 1,
          "entities": [
            { "name": "é // 😀", "components": { "Gait": { "Speed": 2, "Mood": "Angry" }, "Vitals": { "Current": 3 } }}
          ]
        }
        """;

    public static TheoryData<byte[]> Forms => new()
    {
        (byte[])[.. Encoding.UTF8.Preamble, .. Encoding.UTF8.GetBytes(Clean)],
        (byte[])[.. Encoding.Unicode.Preamble, .. Encoding.Unicode.GetBytes(Clean)],
        (byte[])[.. Encoding.BigEndianUnicode.Preamble, .. Encoding.BigEndianUnicode.GetBytes(Clean)],
        (byte[])[.. Encoding.Unicode.Preamble, .. Encoding.Unicode.GetBytes("// é\r\n" + Clean)],
        Edited("\n", "\r\n"),
        Edited("\n", "\r"),
        Edited("\n", " // a \"note\", é\r\n"),
        Edited("\n", " // a note\r"),
        Edited("\n", " # a note\n"),
        Edited(": ", " /* one\n two */ : "),
        Edited(" }", ", }"),
        Edited("\n  ]", ", /* last */ ]"),
        Edited("\"entities\"", "\"Entities\""),
        Edited("\"Gait\"", "\"gait\""),
        Edited("\"Speed\"", "\"SPEED\""),
        Edited("\"Speed\"", "\"Sp\\u0065ed\""),
        Edited("Angry", "angry"),
        Edited("\"Vitals\": { \"Current\"", "\"Hp\": { \"points\""),
    };

    [Theory]
    [MemberData(nameof(Forms))]
    public void A_file_as_people_save_it_loads_like_the_clean_one(byte[] bytes)
    {
        Entity entity = Assert.Single(World.LoadJson(bytes).Entities);

        Assert.Equal(("é // 😀", new Gait { Speed = 2, Mood = Mood.Angry }, new Vitals(3)),
            (entity.Name, entity.Read<Gait>(), entity.Read<Vitals>()));
    }

    [Fact]
    public void An_exact_match_wins_and_a_doubtful_one_is_refused()
    {
        Assert.Equal(new Twins(2, 1), WorldJson.Deserialize<Twins>("""{ "AB": 1, "Ab": 2 }"""));
        Expect.Throws<WorldFormatException>(() => WorldJson.Deserialize<Twins>("""{ "ab": 1 }"""), "Ab or AB");
    }

    [Theory]
    [InlineData("""{ "components": { "Spot": { "Z": [1, {}] } } }""", "$.entities[0].components.Spot.Z",
        "Spot has no field \"Z\"")]
    [InlineData("""{ "components": { "System.IO.FileInfo": {} } }""",
        "$.entities[0].components[\"System.IO.FileInfo\"]", "Mark the type [Reflect]")]
    [InlineData("""{ "components": { "Scratch": {} } }""", "$.entities[0].components.Scratch", "No known type")]
    [InlineData("""{ "id": 1, "relations": [{ "type": "Gone", "target": 9, "value": 1 }] }""",
        "$.entities[0].relations[0].type", "No known type")]
    [InlineData("""{ "components": { "Vitlas": {} } }""", "$.entities[0].components.Vitlas",
        "nearest known name is \"Vitals\"")]
    [InlineData("""{ "colour": "red" }""", "$.entities[0].colour", "no member \"colour\"")]
    [InlineData("""{ "off": ["Spot"] }""", "$.entities[0].off[0]", "no \"Spot\" to switch off")]
    [InlineData("""{ "name": "kept" }""", "$.entities[0].name", "\"kept\" is taken")]
    [InlineData("""{ "name": "a" }, { "name": "a" }""", "$.entities[1].name", "\"a\" is taken")]
    public void What_is_unknown_or_taken_is_an_error_or_when_not_strict_a_warning(
        string entities, string path, string cause)
    {
        World.Spawn().Name = "kept";

        string warning = Assert.Single(World.LoadJson(SceneOf(entities), Lenient).Warnings);

        Assert.Contains($"at {path}: ", warning, StringComparison.Ordinal);
        Assert.Contains(cause, warning, StringComparison.Ordinal);
        Assert.Equal(path, Refused(world => world.LoadJson(SceneOf(entities)), cause, "Strict = false").Path);
    }

    [Fact]
    public void A_component_that_is_given_twice_is_found_among_many()
    {
        Type[] parts = [typeof(byte), typeof(short), typeof(int), typeof(long), typeof(float), typeof(double),
            typeof(char), typeof(bool), typeof(uint)];
        Entity entity = World.Spawn();
        foreach (Type pair in parts.SelectMany(
            first => parts, (first, second) => typeof(Pair<,>).MakeGenericType(first, second)))
        {
            entity.Set(Activator.CreateInstance(pair)!);
        }

        string json = World.ToJson();
        string last = json.Split('\n').Last(line => line.Contains("Pair", StringComparison.Ordinal));

        Assert.Equal(81, World.LoadJson(json).Entities[0].Components.Count);
        Refused(json.Replace(last, $"{last},{last}", StringComparison.Ordinal), "twice");
    }

    [Fact]
    public void Warnings_stay_few()
    {
        string alike = SceneOf(string.Join(",", Enumerable.Repeat("{ \"colour\": 1 }", 500)));
        string different = SceneOf(string.Join(",", Enumerable.Range(0, 500).Select(n => $"{{ \"c{n}\": 1 }}")));

        Assert.Contains(
            "499 more places", Assert.Single(World.LoadJson(alike, Lenient).Warnings), StringComparison.Ordinal);
        Assert.Equal("400 more things were skipped.", World.LoadJson(different, Lenient).Warnings[100]);
    }

    // The place of each fault is marked with ^.
    [Theory]
    [InlineData("""{ "components": { "Spot": ^5 } }""", ".components.Spot", "an object for Spot")]
    [InlineData("""{ "components": { "Spot": ^[1, 2] } }""", ".components.Spot", "found an array")]
    [InlineData("""{ "components": { "Spot": ^null } }""", ".components.Spot", "found null")]
    [InlineData("""{ "components": { "Pack": ^null } }""", ".components.Pack", "cannot be null")]
    [InlineData("""{ "components": { "Spot": { "X": ^"1" } } }""", ".components.Spot.X", "a number")]
    [InlineData("""{ "components": { "Spot": { "X": ^{ "a": 1 } } } }""", ".components.Spot.X", "a number")]
    [InlineData("""{ "name": "é😀", "components": { "Vitals": { "Current": ^2147483648 } } }""",
        ".components.Vitals.Current", "to 2147483647")]
    [InlineData("""{ "components": { "Pack": { "Wounded": [{}, {}, ^[]] } } }""", ".components.Pack.Wounded[2]",
        "an object for Vitals")]
    [InlineData("""{ "components": { "Pack": { "Roles": { "a": null, ^"a": null } } } }""", ".components.Pack.Roles.a",
        "twice")]
    [InlineData("""{ "components": { "Spot": { "X": 1, ^"x": 2 } } }""", ".components.Spot.x", "twice")]
    [InlineData("""{ "components": { "Vitals": {}, ^"Hp": {} } }""", ".components.Hp", "twice")]
    [InlineData("""{ "id": 1, ^"id": 2 }""", ".id", "twice")]
    [InlineData("""{ "tags": ["a", ^"a"] }""", ".tags[1]", "twice")]
    [InlineData("""{ "tags": [^" "] }""", ".tags[0]", "not blank")]
    [InlineData("""{ "id": ^1.5 }""", ".id", "a string or a whole number")]
    [InlineData("""{ "id": ^"first" }""", ".id", "Two entities")]
    [InlineData("""{ "parent": ^"nobody" }""", ".parent", "No entity has the id \"nobody\"")]
    [InlineData("""{ "components": { "Pack": { "Members": [^9] } } }""", ".components.Pack.Members[0]", "No entity")]
    [InlineData("""{ "id": 2, "parent": ^2 }""", ".parent", "its own ancestor")]
    [InlineData("""{ "id": 2, "parent": 3 }, { "id": 3, "parent": ^2 }""", "[2].parent", "its own ancestor")]
    [InlineData("""{ "id": 2, "isA": ^2, "components": { "Abstract": {} } }""", ".isA", "its own base")]
    [InlineData("""{ "isA": ^"first" }""", ".isA", "not abstract")]
    [InlineData("""{ "relations": [^{ "type": "Guards" }] }""", ".relations[0]", "\"target\" is missing")]
    [InlineData("""{ "relations": [{ "type": "Owes", "target": ^"first" }] }""", ".relations[0].target", "\"value\"")]
    [InlineData("""{ "relations": [{ "value": { "Amount": ^true }, "type": "Owes", "target": "first" }] }""",
        ".relations[0].value.Amount", "decimal")]
    [InlineData(
        """{ "relations": [{ "type": "Guards", "target": "first" }, { "type": "Guards", "target": ^"first" }] }""",
        ".relations[1].target", "twice")]
    [InlineData("""/* é */ { "components": { "Spot": { "X": 1,^5 } } }""", ".components.Spot", "with a point")]
    [InlineData(
        """{ "components": { "Spot": { "X": ^NaN } } }""", ".components.Spot.X", "NaN and Infinity in double quotes")]
    [InlineData("""{ "components": { "Spot": { "X": 0^2 } } }""", ".components.Spot.X", "without zeros")]
    [InlineData("""{ "name": ^'a' }""", ".name", "double quotes")]
    [InlineData("""{ "name": "a" ^"id": 1 }""", ".name", "comma")]
    [InlineData("""^"entity" """, "", "an object for an entity")]
    public void A_fault_is_refused_with_its_line_column_and_path(string entity, string path, string cause)
    {
        WorldFormatException refusal = Refused(
            SceneOf("{ \"id\": \"first\" },\r\n" + entity.Replace("^", "", StringComparison.Ordinal)), cause);

        int column = entity[..entity.IndexOf('^', StringComparison.Ordinal)].EnumerateRunes().Count() + 1;
        Assert.Equal((2, column, path.StartsWith('[') ? $"$.entities{path}" : $"$.entities[1]{path}"),
            (refusal.Line, refusal.Column, refusal.Path));
    }

    [Theory]
    [InlineData("", "empty")]
    [InlineData("save.json", "LoadJsonFile")]
    [InlineData("[]", "an object for a scene")]
    [InlineData("""{ "name": "another tool's file" }""", "\"format\" is missing")]
    [InlineData("""{ "format": "other", "version": 1 }""", "ferrecs.scene")]
    [InlineData("""{ "format": "ferrecs.scene" }""", "\"version\" is missing")]
    [InlineData("""{ "format": "ferrecs.scene", "version": 3, "other": 5 }""", "Update Ferrecs")]
    [InlineData("""{ "format": "ferrecs.scene", "version": 0 }""", "a version from 1")]
    [InlineData("""{ "format": "ferrecs.scene", "version": 1 } {}""", "end of file")]
    [InlineData("""{ "format": "ferrecs.scene", "version": 1 /* }""", "ends too early")]
    public void What_is_no_scene_does_not_empty_the_world(string json, string cause) =>
        Assert.Equal(1, Refused(json, cause).Line);

    [Fact]
    public void Text_in_a_wrong_encoding_is_refused_where_it_goes_wrong()
    {
        WorldFormatException latin = Refused(world => world.LoadJson(Encoding.Latin1.GetBytes(Clean)), "UTF-8");

        Assert.Equal((4, 16, "$.entities[0].name"), (latin.Line, latin.Column, latin.Path));
        Assert.Equal(4, Refused(Clean.Replace('é', '\ud800'), "UTF-16").Line);
        Refused(world => world.LoadJson([.. Encoding.UTF32.Preamble, .. Encoding.UTF32.GetBytes(Clean)]),
            "Save it as UTF-8");
        Refused(world => world.LoadJson(Encoding.Unicode.GetBytes(SceneOf(""))), "without a byte order mark");
    }

    private static byte[] Edited(string old, string edit) =>
        Encoding.UTF8.GetBytes(Clean.Replace(old, edit, StringComparison.Ordinal));

    private record struct Twins(int Ab, int AB);

    private record struct Pair<TFirst, TSecond>(TFirst First, TSecond Second);
}

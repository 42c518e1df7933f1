using System.Globalization;
using System.Numerics;
using CsCheck;

namespace Ferrecs.Tests.Scenes;

/// <remarks>CsCheck seeds only its first iteration, so each random test draws all its values in one.</remarks>
public sealed class ValueTests : SceneTest
{
    [Theory]
    [InlineData(0.1f, "0.1")]
    [InlineData(1f, "1")]
    [InlineData(-0f, "-0")]
    [InlineData(7.038531e-26f, "7.038531e-26")]
    [InlineData(float.Epsilon, "1e-45")]
    [InlineData(float.NaN, "\"NaN\"")]
    [InlineData(float.PositiveInfinity, "\"Infinity\"")]
    [InlineData(float.NegativeInfinity, "\"-Infinity\"")]
    public void A_float_has_its_shortest_exact_form(float value, string json)
    {
        Assert.Equal(json, WorldJson.Serialize(value));
        float read = WorldJson.Deserialize<float>(json);
        Assert.Equal((value, float.IsNegative(value) && !float.IsNaN(value)),
            (read, float.IsNegative(read) && !float.IsNaN(read)));
    }

    [Fact]
    public void Random_numbers_keep_their_bits() =>
        Gen.Select(Gen.Int, Gen.Long).Array[2000].Sample(
            pairs => Assert.All(pairs, pair =>
            {
                (int narrow, long wide) = pair;
                (float single, double precise) =
                    (BitConverter.Int32BitsToSingle(narrow * 7919), BitConverter.Int64BitsToDouble(wide * 7919));
                Assert.Equal((single, precise, narrow, wide, (ulong)wide),
                    (Again(single), Again(precise), Again(narrow), Again(wide), Again((ulong)wide)));
            }),
            seed: "0N0XIzNsQ0O2",
            iter: 1,
            threads: 1);

    [Theory]
    [InlineData(9007199254740991, "9007199254740991")]
    [InlineData(-9007199254740991, "-9007199254740991")]
    [InlineData(9007199254740992, "\"9007199254740992\"")]
    [InlineData(long.MinValue, "\"-9223372036854775808\"")]
    public void An_integer_that_a_double_would_round_is_a_string_and_either_form_is_read(long value, string json)
    {
        Assert.Equal(json, WorldJson.Serialize(value));
        Assert.Equal(value, WorldJson.Deserialize<long>(json.Trim('"')));
        Assert.Equal(value, WorldJson.Deserialize<long>($"\"{json.Trim('"')}\""));
    }

    [Fact]
    public void A_whole_number_may_be_written_as_other_tools_write_it() =>
        Assert.Equal((5, 1000), (WorldJson.Deserialize<int>("5.0"), WorldJson.Deserialize<int>("1e3")));

    [Fact]
    public void An_enum_is_its_name_or_else_its_number()
    {
        Assert.Equal(("\"Angry\"", "7"), (WorldJson.Serialize(Mood.Angry), WorldJson.Serialize((Mood)7)));
        Expect.InOrder(WorldJson.Deserialize<Mood[]>("[\"ANGRY\", 7, 3]"), Mood.Angry, (Mood)7, Mood.Calm);
        Expect.Throws<WorldFormatException>(() => WorldJson.Deserialize<Mood>("\"Sad\""), "Angry", "Calm", "\"Sad\"");
    }

    [Fact]
    public void Any_string_survives_and_lone_surrogates_are_escaped()
    {
        Assert.Equal("\"a\\ud800\\\"\\\\\\n\\u0000é😀\\udc00\"", WorldJson.Serialize("a\ud800\"\\\n\0é😀\udc00"));
        Gen.OneOf(Gen.Char, Gen.Char['\ud7fe', '\ue001'], Gen.Char['\0', '\\']).Array.Select(
            units => new string(units)).Array[500].Sample(
            texts => Assert.All(texts, text => Assert.Equal(
                (text, text), (Again(text), Again(new Dictionary<string, int> { [text] = 1 }).Keys.Single()))),
            seed: "0N0XIzNsQ0O2",
            iter: 1,
            threads: 1);
    }

    [Fact]
    public void The_types_of_the_framework_have_their_usual_texts()
    {
        HasText(Guid.Parse("00112233-4455-6677-8899-aabbccddeeff"), "00112233-4455-6677-8899-aabbccddeeff");
        HasText(-1.50m, "-1.50");
        HasText(decimal.MaxValue, "79228162514264337593543950335");
        HasText(0.0000000000000000000000000001m, "0.0000000000000000000000000001");
        HasText(new TimeSpan(1, 2, 3, 4, 500), "1.02:03:04.5");
        HasText(TimeSpan.MinValue, "-10675199.02:48:05.4775808");
        HasText(TimeSpan.Zero, "00:00:00");
        HasText(new DateTime(2030, 1, 31, 12, 0, 1, DateTimeKind.Utc), "2030-01-31T12:00:01Z");
        HasText(new DateTime(2028, 2, 29, 0, 0, 0, DateTimeKind.Local), "2028-02-29T00:00:00 local");
        HasText(DateTime.MinValue, "0001-01-01T00:00:00");
        HasText(DateTime.MaxValue, "9999-12-31T23:59:59.9999999");
        HasText('é', "é");
        Assert.Equal(1.25m, WorldJson.Deserialize<decimal>("1.25"));
        Assert.Equal("""{ "X": 1, "Y": 2.5 }""", WorldJson.Serialize(new Vector2(1, 2.5f)));

        static void HasText<T>(T value, string text)
        {
            Assert.Equal($"\"{text}\"", WorldJson.Serialize(value));
            Assert.Equal((value, $"\"{text}\""), (Again(value), WorldJson.Serialize(Again(value))));
        }
    }

    [Theory]
    [InlineData("2030-01-31 12:00:01Z")]
    [InlineData("2030-01-31T12:00:01+00:00")]
    [InlineData("2030-01-31T17:30:01+05:30")]
    [InlineData("2030-01-30T23:00:01-1300")]
    public void A_time_as_other_tools_write_it_is_read_as_utc(string text) =>
        Assert.Equal("\"2030-01-31T12:00:01Z\"", WorldJson.Serialize(WorldJson.Deserialize<DateTime>($"\"{text}\"")));

    [Fact]
    public void Values_out_of_their_range_are_refused() =>
        Expect.EachThrows<WorldFormatException>(
            () => WorldJson.Deserialize<byte>("256"),
            () => WorldJson.Deserialize<ulong>("-1"),
            () => WorldJson.Deserialize<long>("9223372036854775808"),
            () => WorldJson.Deserialize<int>("1.5"),
            () => WorldJson.Deserialize<float>("1e39"),
            () => WorldJson.Deserialize<double>("1e309"),
            () => WorldJson.Deserialize<float>("\"1,5\""),
            () => WorldJson.Deserialize<bool>("1"),
            () => WorldJson.Deserialize<char>("\"😀\""),
            () => WorldJson.Deserialize<decimal>("\"79228162514264337593543950336\""),
            () => WorldJson.Deserialize<decimal>("\"0.00000000000000000000000000001\""),
            () => WorldJson.Deserialize<TimeSpan>("\"10675200.00:00:00\""),
            () => WorldJson.Deserialize<DateTime>("\"2030-02-30T00:00:00\""),
            () => WorldJson.Deserialize<DateTime>("\"0000-12-31T00:00:00\""),
            () => WorldJson.Deserialize<DateTime>("\"10000-01-01T00:00:00\""),
            () => WorldJson.Deserialize<DateTime>("\"9999-12-31T23:00:00-02:00\""),
            () => WorldJson.Deserialize<Guid>("\"1234\""),
            () => WorldJson.Deserialize<Dictionary<int, int>>("""{ "1": 1, "01": 2 }"""),
            () => WorldJson.Deserialize<int>("1 2"));

    [Fact]
    public void A_fixed_array_needs_its_length()
    {
        Assert.Equal("[1, 2, 3]", WorldJson.Serialize(WorldJson.Deserialize<Triple>("[1,2,3]")));
        Expect.Throws<WorldFormatException>(() => WorldJson.Deserialize<Triple>("[1, 2]"), "3 elements", "found 2");
        Expect.Throws<WorldFormatException>(
            () => WorldJson.Deserialize<Triple>("[1, 2, 3, 4]"), "3 elements", "found 4");
    }

    [Fact]
    public void A_lone_entity_is_its_index_and_generation_in_a_world()
    {
        World.Spawn();
        var value = new Vitals(1, SpawnDead());
        string json = WorldJson.Serialize(value);

        Assert.Equal("""{ "Current": 1, "LastAttacker": "2:1" }""", json);
        Assert.Equal(value, WorldJson.Deserialize<Vitals>(json, World));
        Assert.Equal(default, Again(default(Vitals)));
        Expect.Throws<WorldFormatException>(() => WorldJson.Deserialize<Vitals>(json), "Pass the world");
        Expect.Throws<WorldFormatException>(() => WorldJson.Deserialize<Entity>("\"0:1\"", World), "index:generation");
    }

    [Fact]
    public void Fields_may_come_in_any_order_and_a_missing_one_is_as_in_a_new_value()
    {
        Entity entity = World.Spawn();
        Pack pack = WorldJson.Deserialize<Pack>(
            """{ "Roles": { "lead": "1:1" }, "Wounded": [{ "LastAttacker": "1:1" }] }""", World);

        Assert.Equal(("together", entity, new Vitals(0, entity)), (pack.Motto, pack.Roles["lead"], pack.Wounded![0]));
        Assert.Equal(new Gait { Speed = 5, Mood = Mood.Angry }, WorldJson.Deserialize<Gait>("""{ "Mood": "Angry" }"""));
        Assert.Equal(new Gait(), WorldJson.Deserialize<List<Gait?>>("[{}]")[0]);
    }

    [Fact]
    public void Null_stays_null()
    {
        Assert.Equal("[null, 1]", WorldJson.Serialize(Again(new int?[] { null, 1 })));
        Assert.Equal("""[null, { "Text": null }]""", WorldJson.Serialize(Again(new Says?[] { null, new Says(null) })));
        Assert.Null(Again<Pack?>(null));
    }

    [Fact]
    public void An_opaque_part_is_refused() =>
        Expect.Throws<NotSupportedException>(
            () => WorldJson.Serialize((1, (Action)(() => { }))), "opaque", "NonSerialized");

    [Fact]
    public void An_unknown_field_is_an_error_unless_the_options_skip_it()
    {
        Expect.Throws<WorldFormatException>(() =>
            WorldJson.Deserialize<Gait>("""{ "Sped": 1 }"""), "\"Sped\"", "\"Speed\"", "Strict = false");
        Assert.Equal(new Gait(), WorldJson.Deserialize<Gait>("""{ "Sped": 1 }""", null, Lenient));
    }

    [Fact]
    public void The_culture_changes_nothing()
    {
        CultureInfo before = CultureInfo.CurrentCulture;
        var foreign = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        (foreign.NumberFormat.NumberDecimalSeparator, foreign.NumberFormat.NegativeSign) = (",", "−");
        CultureInfo.CurrentCulture = foreign;
        try
        {
            Assert.Equal("""{ "X": -1.5, "Y": 2 }""", WorldJson.Serialize(new Spot(-1.5f, 2)));
            Assert.Equal(new Spot(-1.5f, 2), LoadOne("""  "Spot": { "X": -1.5, "Y": 2 }  """).Read<Spot>());
        }
        finally
        {
            CultureInfo.CurrentCulture = before;
        }
    }

    private static T Again<T>(T value) => WorldJson.Deserialize<T>(WorldJson.Serialize(value));
}

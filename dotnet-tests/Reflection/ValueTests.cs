using Ferrecs.Tests.Reflection.Specimens;

namespace Ferrecs.Tests.Reflection;

public sealed class ValueTests : WorldTest
{
    [Fact]
    public void Collections_and_nested_objects_survive()
    {
        Satchel copy = Json.Copy(Report.FullSatchel());

        Assert.Equal("Ann \ud800", copy.Owner);
        Expect.InOrder(copy.Array!, 1, 2);
        Expect.InOrder(copy.List!.Select(trinket => trinket?.ToString()), "ring 2", null);
        Expect.InOrder(copy.ByNumber![long.MinValue], "x", null);
        Assert.Equal(4, copy.ByMood![Mood.Sad].Current);
        Expect.InOrder(copy.Note!.Value.Rows.Select(row => row.Length), 1, 0);
        Assert.Equal((null, "last"), (copy.Labels[0], copy.Labels[2]));
    }

    [Fact]
    public void Null_replaces_what_the_constructor_gave()
    {
        Satchel copy = Json.Copy(new Satchel { Owner = null, Set = null, ByName = null });

        Assert.All(new object?[] { copy.Owner, copy.Set, copy.ByName, copy.Note }, Assert.Null);
    }

    [Fact]
    public void A_comparer_from_the_constructor_survives()
    {
        Satchel copy = Json.Copy(Report.FullSatchel());

        Assert.True(copy.Set!.Contains("KEY"));
        Assert.Equal(5, copy.ByName!["GOLD"]);
    }

    [Fact]
    public void Loading_does_not_write_to_what_a_constructor_shares()
    {
        Assert.Equal(1, Assert.Single(WorldJson.Deserialize<Sharing>("""{ "Numbers": [1] }""").Numbers));
        Assert.Empty(Sharing.None);
    }

    [Fact]
    public void Readonly_fields_load_into_a_class_that_has_no_plain_constructor() =>
        Assert.Equal("old watch 1 watch 90", Json.Copy(new Heirloom("watch", 90)).ToString());

    [Fact]
    public void A_missing_field_has_its_value_in_a_new_instance()
    {
        Assert.Equal(new Tuned { Volume = 7, Pitch = 3 }, WorldJson.Deserialize<Tuned>("""{ "Pitch": 3 }"""));
        Assert.Equal(3, WorldJson.Deserialize<Guarded>("{}").Level);
        Assert.Equal("nobody", WorldJson.Deserialize<Satchel>("{}").Owner);
        Assert.Equal("hello", WorldJson.Deserialize<Greeting[]>("[{}]")[0].Text);
    }

    [Fact]
    public void A_field_that_is_left_out_does_not_reach_the_file() =>
        Assert.Equal(0, Json.Copy(new Reserved(10)).Scratch);

    [Fact]
    public void A_subclass_of_a_collection_is_refused() =>
        Expect.Throws<NotSupportedException>(() => WorldJson.Serialize<List<int>>(new Scores()), "Scores");

    [Fact]
    public void Keys_that_a_comparer_takes_for_one_are_refused() =>
        Expect.Throws<WorldFormatException>(
            () => WorldJson.Deserialize<Satchel>("""{ "ByName": { "a": 1, "A": 2 } }"""), "twice");

    [Fact]
    public void A_null_component_is_neither_saved_nor_loaded()
    {
        World.Spawn().Add(new Chain(1)).Ref<Chain>() = null!;

        Expect.Invalid(() => World.ToJson(), "Chain", "null");
        Expect.Throws<WorldFormatException>(
            () => World.LoadJson(Json.Scene($"\"{typeof(Chain).FullName}\": null")), "null");
        Assert.Equal(1, World.Count);
    }

    [Fact]
    public void A_loaded_behavior_belongs_to_its_new_entity()
    {
        World.Spawn().Add(new Patrol { Speed = 5 });

        Entity copy = World.LoadJson(World.ToJson()).Entities[0];

        Assert.Equal((5f, copy), (copy.Ref<Patrol>().Speed, copy.Ref<Patrol>().Entity));
    }

    [Fact]
    public void Every_row_of_a_long_column_is_saved()
    {
        Enumerable.Range(0, 1000).ToList().ForEach(value => World.Spawn().Add(new Chain(value)));
        using var other = new World();

        Expect.InAnyOrder(other.LoadJson(World.ToJson()).Entities.Select(entity => entity.Ref<Chain>().Value),
            [.. Enumerable.Range(0, 1000)]);
    }

    private record struct Greeting()
    {
        public string Text = "hello";
    }

    private sealed class Sharing
    {
        public static readonly List<int> None = [];

        public List<int> Numbers = None;
    }

    private sealed class Scores : List<int>;
}

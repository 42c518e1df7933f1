using System.Runtime.InteropServices;

namespace Ferrecs.Tests.Scenes;

/// <summary>Entities that are written like earlier ones, which a load reads by comparing their texts.</summary>
public sealed class RepeatTests : SceneTest
{
    [Fact]
    public void Each_has_its_own_labels_and_values()
    {
        static string Numbered(int n) => $$"""
            { "id": {{n}}, "name": "n{{n}}", "parent": {{(n == 1 ? "null" : $"{n - 1}")}}, "components": {
              {{(n % 3 == 0 ? $"\"Pull\": {{ \"Y\": {n}e1 }}, " : "")}}"Gait": { "Mood": "{{(Mood)(n % 2 * 4 - 1)}}" },
              "Vitals": { "LastAttacker": {{(n % 4 == 0 ? "null" : $"{n + 1}")}}, "Current": {{-n}} } } }
            """;

        IReadOnlyList<Entity> loaded = World.LoadJson(SceneOf(string.Join(",", Enumerable.Range(1, 12).Select(Numbered)))).Entities;

        Assert.Equal(12, loaded.Count);
        for (int n = 1; n <= 12; n++)
        {
            Entity entity = loaded[n - 1];
            Assert.Equal(($"n{n}", n % 3 == 0), (entity.Name, entity.Has<Pull>()));
            Assert.Equal(loaded.Skip(n).Take(1), entity.Children);
            Assert.Equal(new Gait { Speed = 5, Mood = (Mood)(n % 2 * 4 - 1) }, entity.Read<Gait>());
            Assert.Equal(new Vitals(-n, n % 4 == 0 ? default : loaded[n]), entity.Read<Vitals>());
        }

        Assert.Equal(new Pull(120), loaded[11].Read<Pull>());
    }

    [Theory]
    [InlineData("""{ "tags": ["a"], "components": { "Spot": { "X": # } } }""")]
    [InlineData("""{ "components": { "Spot": { "X": # } }, "off": ["Spot"] }""")]
    [InlineData("""{ "components": { "Says": { "Text": "a" }, "Spot": { "X": # } } }""")]
    [InlineData("""{ "components": { "Overlaid": { "Whole": #, "Halves": {} } } }""")]
    public void Each_loads_as_it_would_alone(string entity)
    {
        TypeSchema.Of<Overlaid>();
        string[] entities = [entity.Replace('#', '1'), entity.Replace('#', '2')];

        Entity second = World.LoadJson(SceneOf(string.Join(",", entities))).Entities[1];

        Assert.Equal(World.LoadJson(SceneOf(entities[1])).Entities[0].ToJson(), second.ToJson());
    }

    [Fact]
    public void A_null_in_place_of_an_entity_is_no_entity()
    {
        TypeSchema.Of<Wary>();
        string json = SceneOf("""{ "id": 1, "components": { "Wary": { "Of": 2 } } }, { "id": 2, "components": { "Wary": { "Of": null } } }""");

        Assert.Null(World.LoadJson(json).Entities[1].Read<Wary>().Of);
    }

    [Theory]
    [InlineData(1, "2", ".id", "Two entities")]
    [InlineData(2, "2.5", ".components.Vitals.Current", "whole number")]
    [InlineData(2, "02", ".components.Vitals.Current", "invalid number")]
    public void A_fault_in_a_later_one_is_reported(int id, string current, string path, string cause)
    {
        static string Written(int id, string current) => $$"""{ "id": {{id}}, "components": { "Vitals": { "Current": {{current}} } } }""";

        Assert.Equal($"$.entities[1]{path}", Refused(SceneOf($"{Written(1, "1")}, {Written(id, current)}"), cause).Path);
    }

    [Reflect("Wary")]
    internal record struct Wary(Entity? Of);

    [Reflect("Overlaid"), StructLayout(LayoutKind.Explicit)]
    internal struct Overlaid
    {
        [FieldOffset(0)]
        public long Whole;

        [FieldOffset(0)]
        public Spot Halves;
    }
}

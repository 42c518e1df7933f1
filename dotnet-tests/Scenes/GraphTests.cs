using Ferrecs.Tests.Reflection;
using Ferrecs.Tests.Reflection.Specimens;

namespace Ferrecs.Tests.Scenes;

/// <summary>Objects that are shared, that lead back to themselves, or that are of subtypes.</summary>
public sealed class GraphTests : SceneTest
{
    [Fact]
    public void An_object_is_shared_between_components_resources_and_links_as_it_was()
    {
        var pack = new Pack { Wounded = [] };
        pack.Rival = new Pack { Rival = pack, Wounded = pack.Wounded };
        World.SetResource(pack.Rival);
        World.Spawn().Add(pack);
        World.Spawn().Add(Link.With(pack));
        World.Spawn().Add(Link.With(pack)).Add(Link.With(pack.Rival)).Add(Link.With("red"));

        using var other = new World();
        IReadOnlyList<Entity> loaded = other.LoadJson(World.ToJson()).Entities;

        Pack copy = loaded[0].Read<Pack>();
        Assert.Equal((copy, copy.Rival), (copy.Rival!.Rival, other.Resource<Pack>()));
        Assert.Same(copy.Wounded, copy.Rival.Wounded);
        Expect.InAnyOrder(other.Query<Pack>(Link.With(copy)).Compile(), loaded[1], loaded[2]);
        Assert.True(loaded[2].Has(Link.With(copy.Rival)) && loaded[2].Has(Link.With("red")));
        Assert.Equal(World.ToJson(), other.ToJson());
    }

    [Fact]
    public void A_linked_object_may_name_entities_and_joins_an_equal_one()
    {
        Entity own = World.Spawn().Add(Link.With(new Banner("red", default)));
        Entity leader = World.Spawn();
        World.Spawn().Add(Link.With(new Banner("blue", leader)));

        IReadOnlyList<Entity> loaded = World.LoadJson(World.ToJson()).Entities;

        Expect.InAnyOrder(World.Query<Banner>(Link.With(new Banner("red", default))).Compile(), own, loaded[0]);
        Assert.True(loaded[2].Has(Link.With(new Banner("blue", loaded[1]))));
    }

    [Fact]
    public void A_link_is_refused_if_it_is_given_twice_or_is_no_object()
    {
        const string Red = """{ "type": "Banner", "value": { "Colour": "red" } }""";
        TypeSchema.Of<Banner>();

        Refused(SceneOf($$"""{ "links": [{{Red}}, {{Red}}] }"""), "two equal objects");
        Refused(SceneOf("""{ "links": [{ "type": "Spot", "value": {} }] }"""), "Only an object");
    }

    [Fact]
    public void Subtypes_and_every_collection_survive()
    {
        Caster copy = Json.Copy(Caster.Full());

        var burn = Assert.IsType<Burn>(copy.Active);
        Expect.InOrder(copy.Spells, burn, new Ward(4), null);
        Assert.Equal((2f, 3, 0.5f, 5), (burn.Heat, burn.Turns, copy.ByEffect[burn], copy.Anything));
        Assert.Equal(("old ring 1 ring 9", 1, new Ward(7)),
            (copy.Charm!.ToString(), copy.Costs!["$type"], copy.ByCell[(1, -2)]));
        Assert.Equal(
            (1, "new", 6, 2), (copy.Waiting.Dequeue(), copy.Undo.Pop(), copy.Grid[1, 2], copy.Grid.GetLength(0)));
        Expect.InOrder(Assert.IsType<List<int>>(copy.Slots), 1, 2);
        Assert.Equal(["a"], copy.Deep![0, 0, 0]);
        Assert.Equal(3, Json.Copy(new Caster()).Grid.GetLength(1));
    }

    [Fact]
    public void A_component_may_be_of_an_interface()
    {
        World.Spawn().Add((ISpell)new Ward(2));

        Assert.Equal(new Ward(2), World.LoadJson(World.ToJson()).Entities[0].Read<ISpell>());
    }

    [Theory]
    [InlineData("""{ "Active": { "Turns": 2 } }""", "which type it is")]
    [InlineData("""{ "Active": { "$type": "Ferrecs.Tests.Reflection.Specimens.Brun" } }""",
        "nearest known name is \"Ferrecs.Tests.Reflection.Specimens.Burn\"")]
    [InlineData("""{ "Active": { "$type": "Pack" } }""", "No known subtype")]
    [InlineData("""{ "Anything": { "$type": "System.IO.FileInfo" } }""", "No known subtype")]
    [InlineData("""{ "Anything": { "$type": "System.String", "$value": null } }""", "found null")]
    [InlineData("""{ "Active": { "$ref": "1" } }""", "No object has the id")]
    [InlineData("""{ "$value": { "Waiting": { "$ref": 1 }, "Undo": { "$ref": 1 } }, "$objects": { "1": [] } }""",
        "the id of a")]
    [InlineData("""{ "Grid": [[1, 2], [3]] }""", "2 elements")]
    [InlineData("""{ "Grid": { "$lengths": [2, 2] } }""", "one is 0")]
    [InlineData("""{ "ByCell": [[{}, {}], [{}, {}]] }""", "twice")]
    [InlineData("""{ "ByEffect": [[null, 1]] }""", "a key")]
    public void A_file_cannot_name_any_type_or_object_it_likes(string json, string cause) =>
        Expect.Throws<WorldFormatException>(() => WorldJson.Deserialize<Caster>(json), cause);

    [Fact]
    public void A_subtype_that_a_load_would_not_know_is_not_saved()
    {
        Expect.Throws<NotSupportedException>(() =>
            WorldJson.Serialize(new Caster { Anything = new Random() }), "System.Random", "surrogate");
        Expect.Throws<NotSupportedException>(() =>
            WorldJson.Serialize(new Caster { Spells = [new Boost<int>()] }), "Boost<System.Int32>", "[Reflect]");
        Expect.Throws<NotSupportedException>(() =>
            WorldJson.Serialize(new Caster { Spells = [new Hook()] }), "Hook.Callback");
        Expect.Throws<NotSupportedException>(() => WorldJson.Serialize(new Caster { Anything = new object() }), "lock");
    }

    [Fact]
    public void Entities_are_keys_and_an_entry_of_one_that_is_not_saved_is_left_out()
    {
        (Entity first, Entity second) = (World.Spawn(), World.Spawn());
        first.Add(new Dictionary<Entity, int>
        {
            [first] = 1,
            [SpawnDead()] = 2,
            [second] = 3,
            [SpawnDead()] =
            4,
            [default] = 5
        });

        IReadOnlyList<Entity> loaded = World.LoadJson(World.ToJson(), new LoadOptions { Replace = true }).Entities;

        Assert.Equal(
            new() { [loaded[0]] = 1, [loaded[1]] = 3, [default] = 5 }, loaded[0].Read<Dictionary<Entity, int>>());
    }

    [Fact]
    public void Keys_are_hashed_once_their_fields_are_there_even_in_a_cycle()
    {
        (var inn, var mill) = (new Town("inn"), new Town("mill"));
        inn.Roads[mill] = mill.Roads[inn] = 4;

        Town copy = Json.Copy(inn);

        Assert.Equal(4, copy.Roads[new Town("mill")]);
        Assert.Equal(4, copy.Roads.Keys.Single().Roads[copy]);
    }

    [Fact]
    public void A_comparer_is_kept_or_the_save_is_refused()
    {
        Assert.Contains("A", Json.Copy(new HashSet<string>(["a"], StringComparer.OrdinalIgnoreCase)));
        Assert.Contains(11, Json.Copy(new Digits { Seen = { 1 } }).Seen);
        Expect.Throws<NotSupportedException>(() =>
            WorldJson.Serialize(new Digits().Seen), nameof(LastDigit), "initializer");
        Expect.Throws<WorldFormatException>(() =>
            WorldJson.Deserialize<HashSet<int>>("""{ "$comparer": "OrdinalIgnoreCase", "$value": [] }"""), "comparer");
    }

    [Fact]
    public void A_chain_of_any_length_is_saved_and_loaded_on_a_small_stack() => SmallStack.Run(() =>
    {
        World.SpawnWith(
            Enumerable.Range(1, 50_000).Aggregate(new Chain(0), (next, value) => new Chain(value) { Next = next }));

        Chain? link = World.LoadJson(World.ToJson(), new LoadOptions { MaxDepth = 32 }).Entities[0].Read<Chain>();

        for (int value = 50_000; value >= 0; value--, link = link.Next)
        {
            Assert.Equal(value, link!.Value);
        }
    });

    [Fact]
    public void Random_graphs_keep_their_shape()
    {
        for (int seed = 0; seed < 60; seed++)
        {
            var random = new Random(seed);
            Knot[] knots = [.. Enumerable.Range(0, random.Next(1, 60)).Select(n =>
                n % 3 == 0 ? new Bow { Label = n } : new Knot { Label = n })];
            List<Knot>[] lists = [.. knots.Select(_ => new List<Knot>(random.GetItems(knots, random.Next(3))))];
            Array.ForEach(knots, knot =>
                (knot.Next, knot.Others) = (random.GetItems(knots, 1)[0], random.GetItems(lists, 1)[0]));

            Assert.Equal(Shape(knots[0]), Shape(Json.Copy(knots[0])));
        }

        // Each object gets the number of its first visit, so equal lists mean equal graphs.
        static List<string> Shape(Knot root)
        {
            (List<object> seen, List<string> lines) = ([root], []);
            int NumberOf(object part)
            {
                seen.AddRange(seen.Contains(part) ? [] : [part]);
                return seen.IndexOf(part);
            }

            for (int next = 0; next < seen.Count; next++)
            {
                lines.Add(seen[next] is Knot knot
                    ? $"{knot} {knot.Label} {NumberOf(knot.Next!)} {NumberOf(knot.Others!)}"
                    : string.Join(' ', ((List<Knot>)seen[next]).Select(NumberOf)));
            }

            return lines;
        }
    }

    [Fact]
    public void A_shared_object_outlives_the_skipping_of_its_first_holder()
    {
        var pack = new Pack { Motto = "kept" };
        World.Spawn().Add(new List<Pack> { pack });
        World.Spawn().Add(pack);
        string json = World.ToJson().Replace("System.Collections.Generic.List<Pack>", "Gone", StringComparison.Ordinal);

        Assert.Equal("kept", World.LoadJson(json, Lenient).Entities[1].Read<Pack>().Motto);
    }

    [Fact]
    public void Keys_that_look_like_the_formats_own_stay_keys()
    {
        TypeSchema.Of<Dictionary<string, string>>();
        const string Old =
            """ "System.Collections.Generic.Dictionary<System.String, System.String>": { "$ref": "1" } """;

        Assert.Equal("1", LoadOne(Old).Read<Dictionary<string, string>>()["$ref"]);
        Assert.Equal("1", Json.Copy(new Dictionary<string, string> { ["$value"] = "1", ["$objects"] = "2" })["$value"]);
    }

    [Reflect("Banner")]
    internal sealed record Banner(string Colour, Entity Leader);

    private sealed class Boost<T> : ISpell;

    private sealed class Hook : ISpell
    {
        public Action? Callback { get; set; }
    }

    private sealed record Town(string Name)
    {
        public Dictionary<Town, int> Roads { get; } = [];

        public bool Equals(Town? other) => Name == other?.Name;

        public override int GetHashCode() => Name.Length;
    }

    private sealed class LastDigit : EqualityComparer<int>
    {
        public override bool Equals(int x, int y) => x % 10 == y % 10;

        public override int GetHashCode(int obj) => obj % 10;
    }

    private sealed class Digits
    {
        public HashSet<int> Seen { get; } = new(new LastDigit());
    }

    private class Knot
    {
        public int Label;
        public Knot? Next;
        public List<Knot>? Others;
    }

    private sealed class Bow : Knot;
}

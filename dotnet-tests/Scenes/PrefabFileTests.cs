namespace Ferrecs.Tests.Scenes;

/// <summary>Prefabs as a designer writes them, and loads them again while the game runs.</summary>
public sealed class PrefabFileTests : SceneTest
{
    private const string Tank = """
        { "id": "t", "name": "tank", "tags": ["armoured"],
          "components": { "Abstract": {}, "Vitals": { "Current": 100, "LastAttacker": "gun" },
            "Pack": { "Motto": "roll", "Members": ["gun"] } },
          "children": [{ "id": "gun", "name": "turret", "components": { "Spot": { "X": 1, "Y": 2 } },
            "children": [{ "name": "barrel" }] }] }
        """;

    private const string Heavy = """
        { "name": "heavy", "prefab": "tank", "components": { "Abstract": {}, "Vitals": { "Current": 300 },
          "Pack": { "Motto": "crush" } },
          "children": [{ "name": "turret", "components": { "Spot": { "Y": 5 } } }] }
        """;

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void An_instance_has_its_prefabs_parts_and_the_fields_that_it_does_not_override(bool inOneFile)
    {
        const string Boss = """
            { "name": "boss", "prefab": "heavy", "components": { "Pull": { "Y": 1 }, "Pack": { "Wounded": [] } },
              "children": [{ "name": "turret", "components": { "Spot": { "X": 9 } } }, { "name": "flag" }] }
            """;

        Array.ForEach<string>(inOneFile ? [$"{Boss}, {Heavy}, {Tank}"] : [Tank, Heavy, Boss], entities =>
            Load(entities));

        (Entity boss, Entity turret) = (World.GetEntityByName("boss"), World.GetEntityByName("boss/turret"));
        Assert.Equal((new Vitals(300, turret), new Spot(9, 5), new Pull(1)),
            (boss.Read<Vitals>(), turret.Read<Spot>(), boss.Read<Pull>()));
        Assert.Equal(("crush", 0, true),
            (boss.Read<Pack>().Motto, boss.Read<Pack>().Wounded!.Count, boss.Read<Pack>().Members.SetEquals([turret])));
        Assert.Contains(turret, boss.Read<Pack>().Members);
        Assert.True(boss.Is(World.GetEntityByName("tank")) && boss.HasTag("armoured") &&
            World.GetEntityByName("boss/turret/barrel").Alive);
        Assert.Equal((2, "roll"), (boss.Children.Count(), World.GetEntityByName("tank").Read<Pack>().Motto));
        Expect.InOrder(World.Query<Spot>().Compile(), turret);
        Invariants.Check(World);
    }

    [Fact]
    public void Observers_see_each_instance_finished_and_hear_of_each_component_once()
    {
        List<string> heard = [];
        World.OnAdd((Entity entity, Entity _, in Pack pack) =>
            heard.Add($"{pack.Motto} {entity.Lookup("turret").Read<Spot>().Y}"));
        World.OnSet((Entity _, Entity _, in Vitals vitals) => heard.Add($"{vitals.Current}"));

        Load($$"""
            {{Tank}}, {{Heavy}},
            { "prefab": "heavy", "components": { "Vitals": { "Current": 1 } } }, { "prefab": "tank" }
            """);

        Expect.InOrder(heard, "1", "crush 5", "100", "roll 2");
    }

    [Fact]
    public void An_override_of_a_shared_component_starts_from_the_prefabs_value()
    {
        World.Share<Vitals>();
        World.Share<Pack>();

        Entity own = Load($$"""
            { "prefab": "tank", "components": { "Vitals": { "LastAttacker": null }, "Pack": { "Members": [] } } },
            {{Tank}}
            """)[0];

        Assert.Equal(
            (new Vitals(100), "roll", 0), (own.Read<Vitals>(), own.Read<Pack>().Motto, own.Read<Pack>().Members.Count));
    }

    [Fact]
    public void A_prefab_file_that_is_loaded_again_updates_its_prefabs_in_place()
    {
        Load($"{Tank}, {Heavy}");
        (Entity tank, Entity heavy) = (World.GetEntityByName("tank"), World.GetEntityByName("heavy"));
        (Entity old, Entity elsewhere) = (World.Spawn().IsA(heavy), World.Spawn().Add<Abstract>().IsA(tank));

        IReadOnlyList<Entity> loaded = Load("""
            { "name": "tank", "tags": ["fast"], "components": { "Abstract": {}, "Pack": { "Motto": "fly" },
              "Says": { "Text": "new" } },
              "children": [{ "name": "turret", "components": { "Spot": { "X": 7 } } },
                { "name": "wing", "components": { "Says": { "Text": "flap" } } }] },
            { "name": "heavy", "prefab": "tank", "components": { "Abstract": {}, "Pull": { "Y": 3 } } }
            """);

        Entity later = World.Spawn().IsA(heavy);
        Assert.Equal((tank, heavy), (loaded[0], loaded[3]));
        Assert.Equal(("fly", new Says("new"), new Pull(3), false),
            (later.Read<Pack>().Motto, later.Read<Says>(), later.Read<Pull>(), later.Has<Vitals>()));
        Assert.Equal((new Spot(7, 0), new Says("flap")),
            (later.Lookup("turret").Read<Spot>(), later.Lookup("wing").Read<Says>()));
        Assert.Equal((2, "fast"), (later.Descendants.Count(), later.Tags.Single()));
        Assert.Equal((new Says("new"), new Says("flap"), false),
            (elsewhere.Read<Says>(), elsewhere.Lookup("wing").Read<Says>(), elsewhere.Has<Vitals>()));
        Assert.Equal((300, true, 2), (old.Read<Vitals>().Current, old.Is(tank), old.Descendants.Count()));
        Invariants.Check(World);
    }

    [Fact]
    public void Loading_the_same_prefabs_again_changes_nothing()
    {
        string all = $$"""
            {{Tank}}, {{Heavy}},
            { "name": "convoy", "components": { "Abstract": {} },
              "children": [{ "prefab": "heavy" }, { "prefab": "tank" }] }
            """;
        Load(all);
        string before = World.ToJson();

        Load(all);
        Assert.Equal(before, World.ToJson());
        World.LoadJson(before);
        Assert.Equal(before, World.ToJson());
    }

    [Fact]
    public void A_saved_instance_binds_to_the_prefab_that_the_world_has_and_leaves_it_alone()
    {
        Load($"{Tank}, {Heavy}");
        (Entity tank, Entity heavy) = (World.GetEntityByName("tank"), World.GetEntityByName("heavy"));
        (string instance, string variant) = (World.Spawn().IsA(heavy).ToJson(), heavy.ToJson());
        tank.Write(new Vitals(1));
        int count = World.Count;

        Entity loaded = World.LoadJson(instance).Entities[0];
        World.LoadJson(variant);

        Assert.Equal(
            (heavy, heavy.Lookup("turret"), count + 3), (loaded.Base, loaded.Lookup("turret").Base, World.Count));
        Assert.Equal(new Vitals(1), tank.Read<Vitals>());
    }

    [Fact]
    public void A_concrete_child_of_a_prefab_stays_concrete()
    {
        World.Spawn().ChildOf(World.Spawn().Add<Abstract>()).Remove<Abstract>();

        Assert.False(World.LoadJson(World.ToJson()).Entities[1].Has<Abstract>());
    }

    [Theory]
    [InlineData("""{ "name": "tank", "components": { "Abstract": {} } }, { "prefab": "tnak" }""",
        "nearest known name is \"tank\"")]
    [InlineData("""{ "prefab": "kept" }""", "as Replace despawns")]
    [InlineData("""{ "name": "a" }, { "prefab": "a" }""", "is no prefab")]
    [InlineData("""{ "name": "a", "prefab": "a", "components": { "Abstract": {} } }""", "cycle")]
    [InlineData(
        """{ "name": "a", "components": { "Abstract": {} }, "children": [{ "prefab": "a" }] }""", "contain itself")]
    [InlineData(
        """{ "id": 1, "name": "a", "components": { "Abstract": {} } }, { "isA": 1, "prefab": "a" }""", "one base")]
    [InlineData("""{ "id": 1, "children": [{ "parent": 1 }] }""", "Remove \"parent\"")]
    [InlineData("""{ "children": [{ "name": "a" }, { "name": "a" }] }""", "is taken")]
    public void A_fault_is_refused(string entities, string cause) => Refused(Version2(entities), cause);

    [Fact]
    public void A_prefab_cannot_become_a_variant_of_its_own_variant()
    {
        Load($"{Tank}, {Heavy}");
        string before = World.ToJson();

        Expect.Throws<WorldFormatException>(() =>
            Load("""{ "name": "tank", "prefab": "heavy", "components": { "Abstract": {} } }"""), "variant of this one");

        Assert.Equal(before, World.ToJson());
    }

    [Fact]
    public void Prefabs_cannot_multiply_a_small_file_into_a_huge_world()
    {
        IEnumerable<string> prefabs = Enumerable.Range(0, 40).Select(n => $$"""
            { "name": "p{{n}}", "components": { "Abstract": {} },
              "children": [{ "prefab": "p{{n + 1}}" }, { "prefab": "p{{n + 1}}" }] }
            """);

        Refused(Version2(string.Join(",", prefabs.Append("""{ "name": "p40", "components": { "Abstract": {} } }"""))),
            "prefabs make");
    }

    private static string Version2(string entities) =>
        $$"""{ "format": "ferrecs.scene", "version": 2, "entities": [{{entities}}] }""";

    private IReadOnlyList<Entity> Load(string entities) => World.LoadJson(Version2(entities)).Entities;
}

namespace Ferrecs.Tests.Scenes;

public sealed class LoadTests : SceneTest
{
    private static readonly LoadOptions s_replace = new() { Replace = true };

    [Fact]
    public void Ids_are_any_strings_or_integers_and_may_point_forward()
    {
        Entity before = World.Spawn();
        IReadOnlyList<Entity> loaded = World.LoadJson(SceneOf("""
            { "parent": 7, "components": { "Pack": { "Members": ["b", "7"],
              "Wounded": [{ "LastAttacker": "b" }], "Roles": { "lead": -7 } } } },
            { "id": "b", "relations": [{ "value": { "Amount": "2.50" }, "target": 7, "type": "Owes" },
              { "type": "Guards", "target": "b" }] },
            { "id": 7 },
            { "id": -7 }
            """)).Entities;

        Pack pack = loaded[0].Read<Pack>();
        Assert.Equal((5, true, loaded[2]), (World.Count, before.Alive, loaded[0].Parent));
        Assert.True(pack.Members.SetEquals([loaded[1], loaded[2]]));
        Assert.Equal((loaded[1], loaded[3]), (pack.Wounded![0].LastAttacker, pack.Roles["lead"]));
        Assert.Equal((new Owes(2.5m), true), (loaded[1].Read<Owes>(loaded[2]), loaded[1].Has<Guards>(loaded[1])));
    }

    [Fact]
    public void The_resources_given_are_replaced_and_the_others_stay()
    {
        World.SetResource(new Pull(1));
        World.SetResource(new Spot(1, 1));
        ref Pull pull = ref World.Resource<Pull>();

        Entity entity = World.LoadJson("""
            { "format": "ferrecs.scene", "version": 1, "entities": [{ "id": "a" }],
              "resources": { "Pull": { "Y": 2 }, "Vitals": { "LastAttacker": "a" }, "Guards": {} } }
            """).Entities[0];

        Assert.Equal((new Pull(2), new Spot(1, 1), entity),
            (pull, World.Resource<Spot>(), World.Resource<Vitals>().LastAttacker));
        Assert.True(World.HasResource<Guards>());
    }

    [Fact]
    public void A_load_can_leave_the_resources_alone()
    {
        World.SetResource(new Pull(1));

        World.LoadJson(
            """
            { "format": "ferrecs.scene", "version": 1, "entities": [{}],
              "resources": { "Pull": { "Y": 2 }, "Spot": {}, "Gone": 1 } }
            """,
            new LoadOptions { KeepResources = true });

        Assert.Equal((new Pull(1), false, 1), (World.Resource<Pull>(), World.HasResource<Spot>(), World.Count));
    }

    [Fact]
    public void A_base_is_linked_without_copying_and_systems_see_what_it_shares()
    {
        World.Share<Spot>();
        List<Spot> read = [];
        World.AddSystem("read", Phase.Update, World.Stream<Spot>())
            .For((in SystemContext _, in Spot spot) => read.Add(spot));

        IReadOnlyList<Entity> loaded = World.LoadJson(SceneOf("""
            { "isA": 2 },
            { "id": 2, "components": { "Abstract": {}, "Spot": { "X": 4 }, "Vitals": {} } },
            { "parent": 2, "components": { "Abstract": {} } }
            """)).Entities;

        Assert.Equal(
            (loaded[1], new Spot(4, 0), false), (loaded[0].Base, loaded[0].Read<Spot>(), loaded[0].Has<Vitals>()));
        Assert.Empty(loaded[0].Children);
        World.Progress(0.1);
        Expect.InOrder(read, new Spot(4, 0));
    }

    [Fact]
    public void Observers_fire_once_the_whole_file_is_in()
    {
        List<string> heard = [];
        World.OnAdd((Entity entity, Entity _, in Says says) =>
            heard.Add($"{says.Text} {entity.Parent.Name} {World.Resource<Pull>().Y}"));

        World.LoadJson("""
            { "format": "ferrecs.scene", "version": 1, "resources": { "Pull": { "Y": 2 } },
              "entities": [{ "parent": 1, "components": { "Says": { "Text": "hello" } } }, { "id": 1, "name": "den" }] }
            """);

        Expect.InOrder(heard, "hello den 2");
    }

    [Fact]
    public void Replace_first_despawns_every_entity_with_its_observers()
    {
        World.Spawn().Add(new Spot(1, 0)).Name = "hero";
        World.Spawn().Add(new Spot(2, 0)).Add<Abstract>();
        World.Spawn().Add(new Spot(3, 0)).IsActive = false;
        string saved = World.ToJson();
        List<float> heard = [];
        World.OnRemove((Entity _, Entity _, in Spot spot) => heard.Add(-spot.X));
        World.OnAdd((Entity _, Entity _, in Spot spot) => heard.Add(spot.X));

        LoadResult result = World.LoadJson(saved, s_replace);

        Expect.InOrder(heard, -1, -3, 1, 3);
        Assert.Equal((saved, 0), (World.ToJson(), result.Warnings.Count));
    }

    [Fact]
    public void Replace_leaves_nothing_that_observers_spawn_and_their_events_balance()
    {
        World.SpawnWith(new Spot(1, 0));
        string saved = World.ToJson();
        int loot = 0;
        World.OnAdd((Entity _, Entity _, in Pull _) => loot++);
        World.OnRemove((Entity _, Entity _, in Pull _) => loot--);
        World.OnRemove((Entity _, Entity _, in Spot _) =>
            World.SpawnWith(new Pull(1), new Spot(2, 0)).Add(new Walker()));

        Entity loaded = World.LoadJson(saved, s_replace).Entities[0];

        Expect.InOrder(World, loaded);
        Assert.Equal((0, saved), (loot, World.ToJson()));
        Invariants.Check(World);
    }

    [Fact]
    public void An_observer_that_throws_during_replace_does_not_cost_the_loaded_game()
    {
        World.Spawn().Add(new Spot(1, 0));
        World.OnRemove((Entity _, Entity _, in Spot _) => throw new TimeoutException());

        Assert.Throws<TimeoutException>(() => World.LoadJson(Holding("\"Pull\": {}"), s_replace));

        Assert.True(Assert.Single(World).Has<Pull>());
    }

    [Theory]
    [InlineData(1, true)]
    [InlineData(2, false)]
    public void A_constructor_that_throws_leaves_the_entities_as_they_were(int call, bool replace)
    {
        Entity kept = World.Spawn();
        string json = SceneOf("""{ "id": 1, "components": { "Fussy": { "Friend": 1 } } }""");
        Fussy.Patience = call;

        Assert.Throws<TimeoutException>(() => World.LoadJson(json, new LoadOptions { Replace = replace }));

        Expect.InOrder(World, kept);
    }

    [Fact]
    public void ValidateOnly_gives_the_warnings_and_changes_nothing()
    {
        Entity kept = World.Spawn();

        LoadResult result =
            World.LoadJson(Holding("\"Spot\": { \"Z\": 1 }"), s_replace with { ValidateOnly = true, Strict = false });

        Assert.Equal((0, 1), (result.Entities.Count, result.Warnings.Count));
        Expect.InOrder(World, kept);
    }

    [Fact]
    public void Components_go_to_their_aspects()
    {
        Aspect talk = World.AddAspect("talk", typeof(Says), typeof(Pull));

        Entity entity = World.LoadJson(SceneOf("""
            { "tags": ["loud"], "components": { "Says": { "Text": "hi" }, "Spot": {}, "Pull": { "Y": 1 } } }
            """)).Entities[0];

        Expect.InOrder(talk.Query<Says, Pull>().Compile(), entity);
        Assert.True(entity.HasTag("loud"));
        Assert.Equal((new Says("hi"), new Pull(1)), (entity.Read<Says>(), entity.Read<Pull>()));
    }

    [Fact]
    public void A_strict_world_refuses_a_type_without_an_aspect_before_it_changes()
    {
        using var strict = new World { StrictAspects = true };
        Entity kept = strict.Spawn();

        Expect.Invalid(() => strict.LoadJson(Holding("\"Spot\": {}"), s_replace), "Spot");

        Assert.True(kept.Alive);
    }

    [Fact]
    public void A_loaded_behavior_knows_its_entity()
    {
        World.Spawn().Add(new Walker { Steps = 3 });

        Entity entity = World.LoadJson(World.ToJson(), s_replace).Entities[0];
        World.Progress(0.1);

        Assert.Equal((entity, 4), (entity.Read<Walker>().Entity, entity.Read<Walker>().Steps));
    }

    [Fact]
    public void An_exclusive_relation_cannot_be_loaded_twice()
    {
        World.ConfigureRelation<Guards>(RelationCleanup.Remove, exclusive: true);
        string json = SceneOf("""
            { "id": 1, "relations": [{ "type": "Guards", "target": 1 }, { "type": "Guards", "target": 2 }] },
            { "id": 2 }
            """);

        Assert.Equal("$.entities[0].relations[1].target",
            Expect.Throws<WorldFormatException>(() => World.LoadJson(json), "exclusive").Path);
    }

    private sealed class Walker : Behavior
    {
        public int Steps { get; set; }

        public override void Update(FrameTime time) => Steps++;
    }
}

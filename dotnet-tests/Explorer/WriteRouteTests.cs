namespace Ferrecs.Tests.Explorer;

public class WriteRouteTests : ExplorerTest
{
    [Fact]
    public void Post_spawns_an_entity_with_a_name_and_a_parent()
    {
        Entity den = Named("den");

        Answer created = Server.Send("POST", "/entities", """{"name":"wölf","parent":1}""").Expect(201);

        AssertJson("""{"name":"wölf","index":2,"generation":1,"hasChildren":false,"types":[]}""", created.Json);
        Assert.Equal(den, World.GetEntityByName("wölf").Parent);
        Server.Send("POST", "/entities", """{"name":null,"parent":"1:1"}""").Expect(201);
        Server.Send("POST", "/entities").Expect(201);
        Assert.Equal((4, 2), (World.Count, Server.Get("/entities/1/children").Total));
    }

    [Theory]
    [InlineData("""{"name":"den"}""", 400)]
    [InlineData("""{"name":5}""", 400)]
    [InlineData("""{"parent":9}""", 400)]
    [InlineData("""{"parent":"1:2"}""", 409)]
    [InlineData("""{"nmae":"wolf"}""", 400)]
    [InlineData("""{"name":""", 400)]
    [InlineData("[]", 400)]
    public void A_refused_post_spawns_nothing(string body, int status)
    {
        Named("den");

        Assert.NotEmpty(Server.Send("POST", "/entities", body).Expect(status).Error);

        Assert.Equal(1, World.Count);
    }

    [Fact]
    public void Put_overwrites_or_adds_a_component_as_Write_does()
    {
        (Entity wounded, Entity blank) = (World.Spawn().Add(new Health(1)), World.Spawn());
        List<(int Value, int Thread)> heard = [];
        World.OnSet(
            (Entity _, Entity _, in Health health) => heard.Add((health.Value, Environment.CurrentManagedThreadId)));

        Server.Put(Server.PathOf<Health>(wounded), """{"value":{"Value":40}}""").Expect(204);
        Server.Put(Server.PathOf<Health>(blank), """{"value":{"Value":-2}}""").Expect(204);

        Assert.Equal((40, -2), (wounded.Read<Health>().Value, blank.Read<Health>().Value));
        Assert.Equal([(40, Environment.CurrentManagedThreadId), (-2, Environment.CurrentManagedThreadId)], heard);
    }

    [Fact]
    public void Put_builds_a_class_whose_missing_fields_keep_their_defaults()
    {
        Entity wolf = World.Spawn().Add(new Profile { Motto = "old" });

        Server.Put(Server.PathOf<Profile>(wolf), """{"value":{"Scores":[3,4],"Stance":"Hunting","Friend":"1:1"}}""")
            .Expect(204);

        Profile profile = wolf.Read<Profile>();
        Assert.Equal(("none", Stance.Hunting, wolf), (profile.Motto, profile.Stance, profile.Friend));
        Assert.Equal([3, 4], profile.Scores);
    }

    [Fact]
    public void Types_without_data_are_added_and_removed()
    {
        Entity entity = World.Spawn();
        World.Spawn().Add<Frozen>();

        Server.Put(Server.PathOf<Frozen>(entity), """{"value":{}}""").Expect(204);
        Server.Put(Server.PathOf<Disabled>(entity), """{"value":{}}""").Expect(204);
        Assert.Equal((true, false), (entity.Has<Frozen>(), entity.IsActive));

        Server.Send("DELETE", Server.PathOf<Disabled>(entity)).Expect(204);
        Assert.True(entity.IsActive);
    }

    [Fact]
    public void A_target_picks_one_relation()
    {
        (Entity first, Entity second) = (World.Spawn(), World.Spawn());
        Entity fan = World.Spawn().Add(new Likes(1), first).Add(new Likes(2), second);
        string path = Server.PathOf<Likes>(fan);

        Server.Put($"{path}?target=2", """{"value":{"Value":9}}""").Expect(204);
        Server.Send("DELETE", $"{path}?target=1:1").Expect(204);

        Assert.Equal((9, false), (fan.Read<Likes>(second).Value, fan.Has<Likes>(first)));
        Server.Send("DELETE", path).Expect(404);
        Server.Put($"{path}?target=77", """{"value":{}}""").Expect(400);
        Server.Put($"{Server.PathOf<Disabled>(fan)}?target=1", """{"value":{}}""").Expect(400);
    }

    [Theory]
    [InlineData("""{"value":{"Value":"many"}}""")]
    [InlineData("""{"value":{"Value":2147483648}}""")]
    [InlineData("""{"value":null}""")]
    [InlineData("""{"Value":5}""")]
    [InlineData("{}")]
    [InlineData("5")]
    public void A_bad_value_gives_400_and_changes_nothing(string body)
    {
        Entity entity = World.Spawn().Add(new Health(1));

        Assert.NotEmpty(Server.Put(Server.PathOf<Health>(entity), body).Expect(400).Error);

        Assert.Equal(1, entity.Read<Health>().Value);
    }

    [Fact]
    public void Null_deep_nesting_and_types_with_opaque_parts_are_refused()
    {
        (var chain, var hook) = (new Chain(), new Hook { Callback = () => { } });
        Entity entity = World.Spawn().Add(chain).Add(hook);
        string deep = string.Concat(Enumerable.Repeat("""{"Next":""", 100_000)) + "null" + new string('}', 100_000);

        Server.Put(Server.PathOf<Chain>(entity), """{"value":null}""").Expect(400);
        Server.Put(Server.PathOf<Chain>(entity), $$"""{"value":{{deep}}}""").Expect(400);
        Assert.Contains(
            "opaque", Server.Put(Server.PathOf<Hook>(entity), """{"value":{"Calls":1}}""").Expect(400).Error);

        Assert.Same(chain, entity.Read<Chain>());
        Assert.Same(hook, entity.Read<Hook>());
    }

    [Fact]
    public void A_base_in_use_takes_new_values_and_components()
    {
        Entity kind = World.Spawn().Add<Abstract>().Add(new Health(1));
        World.Spawn().IsA(kind).Add(new Position(0));

        Server.Put(Server.PathOf<Health>(kind), """{"value":{"Value":2}}""").Expect(204);
        Server.Put(Server.PathOf<Position>(kind), """{"value":{}}""").Expect(204);

        Assert.Equal((2, true), (kind.Read<Health>().Value, kind.Has<Position>()));
    }

    [Fact]
    public void The_cores_own_types_cannot_be_written()
    {
        Entity entity = World.Spawn().AddTag("kept");

        foreach (int id in new[] { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 65_535, 65_536 + 10 })
        {
            Server.Put($"/entities/1/components/{id}", """{"value":{}}""").Expect(404);
            Server.Send("DELETE", $"/entities/1/components/{id}").Expect(404);
        }

        Assert.True(entity.HasTag("kept"));
        Invariants.Check(World);
    }

    [Fact]
    public void Delete_removes_a_component_or_an_entity_with_its_children()
    {
        Entity den = World.Spawn().Add(new Health(1));
        Entity cub = World.Spawn().ChildOf(den);

        Server.Send("DELETE", Server.PathOf<Health>(den)).Expect(204);
        Assert.False(den.Has<Health>());
        Server.Send("DELETE", Server.PathOf<Health>(den)).Expect(404);

        Server.Send("DELETE", "/entities/1").Expect(204);
        Assert.False(den.Alive || cub.Alive);
        Server.Send("DELETE", "/entities/1").Expect(404);
    }

    [Fact]
    public void Put_overwrites_a_resource_in_place_and_creates_none()
    {
        World.SetResource(new Health(1));
        World.Spawn().Add(new Position(0));
        ref Health held = ref World.Resource<Health>();

        Server.Put($"/resources/{Server.IdOf<Health>()}", """{"value":{"Value":8}}""").Expect(204);
        Server.Put($"/resources/{Server.IdOf<Health>()}", """{"value":[]}""").Expect(400);
        Server.Put($"/resources/{Server.IdOf<Position>()}", """{"value":{}}""").Expect(404);

        Assert.Equal((8, false), (held.Value, World.HasResource<Position>()));
    }

    [Fact]
    public void Put_stops_and_resumes_a_system()
    {
        SystemHandle system = World.AddSystem("count", Phase.Update, static (in SystemContext _) => { });
        string path = $"/systems/{Server.Get("/systems").Each("id").Single()}";

        Server.Put(path, """{"enabled":false}""").Expect(204);
        World.Progress(0);
        Assert.Equal((false, 0), (system.Enabled, system.Stats.Runs));

        Server.Put(path, """{"enabled":true}""").Expect(204);
        World.Progress(0);
        Assert.Equal((true, 1), (system.Enabled, system.Stats.Runs));

        Server.Put(path, """{"enabled":"no"}""").Expect(400);
        system.Dispose();
        Server.Put(path, """{"enabled":true}""").Expect(404);
    }

    [Fact]
    public void A_pause_holds_back_frames_but_for_single_steps_and_ends_with_the_explorer()
    {
        SystemHandle system = World.AddSystem("count", Phase.Update, static (in SystemContext _) => { });
        long RunsAfterThreeFrames()
        {
            Assert.True(World.Progress(1) && World.Progress(1) && World.Progress(1));
            return system.Stats.Runs;
        }

        Server.Put("/playback", """{"paused":true}""").Expect(204);
        Assert.Equal((0, true), (RunsAfterThreeFrames(), (bool)Server.Get("/stats").Json["paused"]!));
        Server.Send("POST", "/playback/step").Expect(204);
        Assert.Equal((1, 1), (RunsAfterThreeFrames(), (int)Server.Get("/stats").Json["frame"]!));
        Server.Put("/playback", """{"paused":false}""").Expect(204);
        Assert.Equal(4, RunsAfterThreeFrames());
        Server.Put("/playback", """{"paused":true}""").Expect(204);
        Server.Explorer.Dispose();
        Assert.Equal(7, RunsAfterThreeFrames());
    }

    [Fact]
    public void A_write_that_is_meant_for_an_earlier_run_is_refused()
    {
        (Entity entity, long started) = (World.Spawn(), (long)Server.Get("/stats").Json["started"]!);

        Server.Send("DELETE", $"/entities/1?started={started - 1}").Expect(412);
        Assert.True(entity.Alive);
        Server.Send("DELETE", $"/entities/1?started={started}").Expect(204);
    }

    [Fact]
    public void A_throwing_observer_or_constructor_gives_500_and_never_reaches_Progress()
    {
        Entity entity = World.Spawn().Add(new Health(1)).Add(new Touchy(0));
        World.OnSet((Entity _, Entity _, in Health _) => throw new FormatException("too healthy"));
        Server.Pump = () => World.Progress(0);

        Assert.Contains(
            "too healthy", Server.Put(Server.PathOf<Health>(entity), """{"value":{"Value":2}}""").Expect(500).Error);
        Assert.Contains("touched", Server.Put(Server.PathOf<Touchy>(entity), """{"value":{}}""").Expect(500).Error);

        Server.Get("/stats").Expect(200);
        Invariants.Check(World);
    }

    [Fact]
    public void A_wrong_method_gives_405_with_those_that_are_allowed()
    {
        Assert.Equal("GET, HEAD", Server.Send("POST", "/stats").Expect(405).Headers["allow"]);
        Assert.Equal("GET, HEAD", Server.Send("DELETE", "/").Expect(405).Headers["allow"]);
        Assert.Equal("GET, HEAD, DELETE", Server.Send("PATCH", "/entities/1").Expect(405).Headers["allow"]);
        Assert.Empty(Server.Send("HEAD", "/stats").Expect(200).Text);
    }

    private sealed class Touchy
    {
        public Touchy() => throw new NotSupportedException("touched");

        public Touchy(int level) => Level = level;

        public int Level { get; }
    }
}

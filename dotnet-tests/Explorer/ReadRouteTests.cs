using System.Text.Json.Nodes;
using System.Text.RegularExpressions;

namespace Ferrecs.Tests.Explorer;

public class ReadRouteTests : ExplorerTest
{
    [Fact]
    public void The_page_and_all_that_it_names_are_served_without_the_world()
    {
        Server.Pump = null;
        Assert.Equal("OK", Server.Get("/health").Expect(200).Text);
        var (pending, seen) = (new Queue<string>(["/"]), new HashSet<string>());

        while (pending.TryDequeue(out string? path))
        {
            Answer file = Server.Get(path).Expect(200);
            Assert.StartsWith("default-src 'none';", file.Headers["content-security-policy"]);
            Assert.Contains("frame-ancestors 'none'", file.Headers["content-security-policy"]);
            Assert.DoesNotMatch(@"https?://(?!www\.w3\.org/2000/svg)|innerHTML", file.Text);
            string[] named =
                [.. Regex.Matches(file.Text, @"(?:""/page/|'\./)([\w.]+)").Select(name => $"/page/{name.Groups[1]}")];
            Array.ForEach(Array.FindAll(named, seen.Add), pending.Enqueue);
        }

        Assert.Contains("/page/editors.js", seen);
    }

    [Fact]
    public void Stats_count_frames_entities_and_archetypes()
    {
        World.Spawn();
        World.Spawn().Add(new Health(1));
        World.Progress(0);
        World.Progress(0);

        Answer answer = Server.Get("/stats").Expect(200);

        JsonNode stats = answer.Json;
        Assert.Equal(("Arena", 2, 2, 2, true), ((string)stats["name"]!, (int)stats["frame"]!, (int)stats["entities"]!,
            (int)stats["archetypes"]!, (bool)stats["allowWrites"]!));
        Assert.Equal("2", answer.Headers["x-world-frame"]);
    }

    [Fact]
    public void The_schema_describes_components_and_the_types_of_their_fields()
    {
        World.Spawn().Add(new Profile()).Add(new Likes(1), World.Spawn()).Add(new Hook());

        JsonNode profile = Server.Component<Profile>();
        JsonArray types = Server.Get("/schema").Json["types"]!.AsArray();

        JsonNode[] fields = [.. profile["fields"]!.AsArray().Select(field => types[(int)field!["type"]!]!)];
        Assert.Equal(["Motto", "Scores", "Stance", "Friend"],
            profile["fields"]!.AsArray().Select(field => (string)field!["name"]!));
        Assert.Equal(["String string", "List object", "Enum string", "Entity entity"],
            fields.Select(type => $"{type["kind"]} {type["editor"]}"));
        Assert.Equal("number", (string)types[(int)fields[1]["element"]!]!["editor"]!);
        AssertJson("""{"Idle":0,"Hunting":4}""", fields[2]["values"]);
        Assert.Equal("unsupported", (string)types[(int)Server.Component<Hook>()["fields"]![1]!["type"]!]!["editor"]!);
        Assert.Equal((false, true, true),
            ((bool)profile["isRelation"]!, (bool)profile["used"]!, (bool)Server.Component<Likes>()["isRelation"]!));
    }

    [Fact]
    public void Entities_lists_the_roots_by_index()
    {
        Entity den = Named("den");
        Named("wolf").ChildOf(den);
        World.Spawn().Despawn();
        World.Spawn().Add(new Health(1));

        Answer roots = Server.Get("/entities").Expect(200);

        AssertJson(
            $$"""
            [{"name":"den","index":1,"generation":1,"hasChildren":true,"types":[]},
             {"name":null,"index":4,"generation":1,"hasChildren":false,"types":[{{Server.IdOf<Health>()}}]}]
            """,
            roots.Json);
        Assert.Equal(2, roots.Total);
    }

    [Fact]
    public void Lists_are_paged_and_say_how_long_they_are()
    {
        Entity parent = World.Spawn();
        for (int n = 0; n < 1200; n++)
        {
            World.Spawn().Add(new Health(n)).ChildOf(parent);
        }

        foreach (string list in new[] { "/entities/1/children?", $"/entities?with={Server.IdOf<Health>()}&" })
        {
            Assert.Equal(200, Server.Get(list).Each("index").Length);
            Assert.Equal(1000, Server.Get(list + "limit=1000").Each("index").Length);
            Assert.Equal(["1200", "1201"], Server.Get(list + "offset=1198&limit=5").Each("index"));
            Answer beyond = Server.Get(list + $"offset={ulong.MaxValue}");
            Assert.Equal((0, 1200), (beyond.Each("index").Length, beyond.Total));
        }

        Answer details = Server.Get("/entities/1?offset=3&limit=1");
        Assert.Equal((5, 1200), ((int)details.Json["children"]!.AsArray().Single()!["index"]!, details.Total));
    }

    [Fact]
    public void A_search_by_name_finds_parts_of_names_in_any_case_at_any_depth()
    {
        Named("Éire WOLF & cub").ChildOf(Named("den"));
        Named("werewolf");

        Assert.Equal(["Éire WOLF & cub", "werewolf"], Server.Get("/entities?name=wolf").Each("name"));
        Assert.Equal(
            ["Éire WOLF & cub"], Server.Get($"/entities?name={Uri.EscapeDataString("éire wolf &")}").Each("name"));
        Assert.Empty(Server.Get("/entities?name=bear").Each("name"));
    }

    [Fact]
    public void A_search_by_components_needs_all_of_them_under_any_key_in_any_storage()
    {
        World.AddAspect("motion", typeof(Velocity));
        World.Share<Health>();
        World.MakeSparse<Likes>();
        Entity kind = Named("kind").Add<Abstract>().Add(new Health(5));
        Named("heir").IsA(kind).Add(new Velocity(1));
        Named("fan").Add(new Likes(1), kind).Add(new Velocity(1)).Add<Disabled>();
        (int health, int velocity, int likes) = (Server.IdOf<Health>(), Server.IdOf<Velocity>(), Server.IdOf<Likes>());

        Assert.Equal(["kind", "heir"], Server.Get($"/entities?with={health}").Each("name"));
        Assert.Equal(["heir"], Server.Get($"/entities?with={health},{velocity}").Each("name"));
        Assert.Equal(["fan"], Server.Get($"/entities?with={likes}").Each("name"));
        Assert.Equal(["fan"], Server.Get($"/entities?with={velocity}&name=a").Each("name"));
    }

    [Fact]
    public void A_search_by_archetype_finds_exactly_its_entities_in_any_aspect()
    {
        World.AddAspect("motion", typeof(Velocity));
        Named("plain").Add(new Health(1)).Add(new Velocity(1));
        Named("frozen").Add(new Health(1)).Add<Frozen>();
        Named("still").Add(new Health(1));
        string[] Of<T>() => Server.Get("/entities?archetype=" + Server.Get("/archetypes").Json.AsArray()
            .Single(one => one!["components"]!.AsArray() is [{ } only] && (int)only["id"]! == Server.IdOf<T>())!["id"])
                .Each("name");

        Assert.Equal(["plain", "still"], Of<Health>());
        Assert.Equal(["plain"], Of<Velocity>());
    }

    [Fact]
    public void A_list_says_where_in_it_an_entity_is()
    {
        World.Template().Spawn(1500);
        Entity parent = World.Spawn();
        World.Template().ChildOf(parent).Spawn(300);

        Assert.Equal("1500", Server.Get("/entities?limit=0&locate=1501:1").Headers["x-position"]);
        Assert.Equal("250", Server.Get("/entities/1501/children?limit=0&locate=1752").Headers["x-position"]);
        Assert.DoesNotContain(
            "x-position", Server.Get("/entities?locate=1752").Headers.Keys, StringComparer.OrdinalIgnoreCase);
    }

    [Fact]
    public void A_search_of_a_million_goes_on_over_frames_and_holds_up_no_other_request()
    {
        World.Template().Add(new Health(1)).Spawn(1_000_000);
        // Testing four terms a million times takes any machine more than one poll.
        Task<Answer> search = Server.Begin(
            "GET", $"/entities?offset=999998&with={string.Join(',', Enumerable.Repeat(Server.IdOf<Health>(), 4))}");
        Server.AwaitArrival(1);

        World.Progress(0);

        Server.AwaitArrival(1);
        Server.Get("/stats").Expect(200);
        while (!search.IsCompleted)
        {
            World.Progress(0);
        }

        Answer found = Server.Await(search);
        Assert.Equal(1_000_000, found.Total);
        Assert.Equal(["999999", "1000000"], found.Each("index"));
    }

    [Fact]
    public void An_entity_shows_its_kin_tags_and_every_kind_of_component()
    {
        World.Share<Velocity>();
        Entity kind = Named("kind").Add<Abstract>().Add(new Velocity(7));
        Entity den = Named("den");
        Entity wolf = Named("wolf").IsA(kind).ChildOf(den).AddTag("wild").AddTag("grey").Add(new Health(3))
            .SetEnabled<Health>(false)
            .Add(new Likes(2), den).Add(Link.With(new Team("red"))).Add<Frozen>()
            .Add(new Profile { Scores = [1, 2], Stance = Stance.Hunting, Friend = den });
        Named("cub").ChildOf(wolf);

        JsonNode details = Server.Details(wolf);

        Assert.Equal(("den", "kind", "cub"), ((string)details["parent"]!["name"]!, (string)details["isA"]!["name"]!,
            (string)details["children"]![0]!["name"]!));
        AssertJson("""["grey","wild"]""", details["tags"]);
        var components = details["components"]!.AsArray()
            .ToDictionary(component => ((string)component!["name"]!).Split('.')[^1], component => component!);
        Assert.Equal(["Frozen", "Health", "Likes", "Profile", "Team", "Velocity"], components.Keys.Order());
        AssertJson(
            $$"""{"id":{{Server.IdOf<Health>()}},"name":"Ferrecs.Tests.Health","off":true,"value":{"Value":3} }""",
            components["Health"]);
        AssertJson(
            """{"Motto":"none","Scores":[1,2],"Stance":"Hunting","Friend":"2:1"}""", components["Profile"]["value"]);
        AssertJson("{}", components["Frozen"]["value"]);
        Assert.Equal(("den", 2),
            ((string)components["Likes"]["target"]!["name"]!, (int)components["Likes"]["value"]!["Value"]!));
        Assert.Equal((true, "red"), ((bool)components["Team"]["link"]!, (string)components["Team"]["value"]!["Name"]!));
        Assert.Equal(
            (true, 7), ((bool)components["Velocity"]["inherited"]!, (int)components["Velocity"]["value"]!["Value"]!));
    }

    [Fact]
    public void A_value_that_cannot_be_shown_is_null_and_spoils_no_other()
    {
        var loop = new Chain();
        loop.Next = loop;
        Entity entity = World.Spawn().Add(loop).Add(new Profile { Scores = [.. new int[300_000]] })
            .Add((IComparable)new Version()).Add(new Health(3));

        JsonArray components = Server.Details(entity)["components"]!.AsArray();

        AssertJson("""{"$value":{"$ref":"1"},"$objects":{"1":{"Next":{"$ref":"1"}}}}""", components[0]!["value"]);
        Assert.All(components.Skip(1).Take(2), component => Assert.Null(component!["value"]));
        Assert.Contains("not a known type", (string)components[2]!["error"]!);
        Assert.Contains("larger than 1 MB", (string)components[1]!["error"]!);
        AssertJson("""{"Value":3}""", components[3]!["value"]);
    }

    [Fact]
    public void Names_and_tags_of_any_characters_stay_json_strings()
    {
        const string Odd = "\"},<script>\\\n\0{[";
        Entity odd = Named(Odd).AddTag(Odd);
        Entity lone = Named("\ud800");

        Assert.Equal((Odd, Odd), ((string)Server.Details(odd)["name"]!, (string)Server.Details(odd)["tags"]![0]!));
        Assert.Contains(
            "\"\\ud800\"", Server.Get($"/entities/{IndexOf(lone)}").Text, StringComparison.OrdinalIgnoreCase);
    }

    [Fact]
    public void Systems_are_listed_in_the_order_of_a_frame_with_their_figures()
    {
        World.Spawn().Add(new Health(1)).AddBehavior<Idler>();
        SystemHandle heal = World.AddSystem("heal", World.AddPhase("Late", Phase.Update), World.Stream<Health>())
            .For(static (in SystemContext _, ref Health health) => health.Value++);
        World.AddSystem("load", Phase.Load, static (in SystemContext _) => { }).Enabled = false;
        World.Progress(0);
        World.Progress(0);

        Answer systems = Server.Get("/systems").Expect(200);

        Assert.Equal(["load Load false 0 0", "heal Late true 2 1"], systems.Json.AsArray().Select(system =>
            $"{system!["name"]} {system["phase"]} {system["enabled"]} {system["runs"]} {system["entities"]}"));
        Assert.Equal(heal.Stats.Last.TotalMilliseconds, (double)systems.Json[1]!["lastMs"]!, 0.0002);
        Assert.Equal(heal.Stats.Max.TotalMilliseconds, (double)systems.Json[1]!["maxMs"]!, 0.0002);
        Assert.Equal(heal.Stats.Total.TotalMilliseconds, (double)systems.Json[1]!["totalMs"]!, 0.0002);
        Assert.Equal(["Delegate", $"{heal.Stats.Tier}"], systems.Each("tier"));
        Assert.Equal(2, systems.Total);
    }

    [Fact]
    public void Resources_are_listed_by_name_with_their_values()
    {
        Assert.Equal("[]", Server.Get("/resources").Text);
        World.SetResource(new Inventory());
        World.SetResource(new Health(4));

        Answer resources = Server.Get("/resources").Expect(200);

        Assert.Equal([$"{Server.IdOf<Health>()}", $"{Server.IdOf<Inventory>()}"], resources.Each("id"));
        AssertJson("""{"Value":4}""", resources.Json[0]!["value"]);
        AssertJson("""{"Gold":10}""", resources.Json[1]!["value"]);
    }

    [Fact]
    public void Archetypes_are_listed_largest_first_with_their_memory()
    {
        World.Spawn().Add(new Health(1)).AddTag("few");
        World.Template().Add(new Position(1)).Add(2.0).Add<Frozen>().Spawn(5000);

        Answer archetypes = Server.Get("/archetypes").Expect(200);

        JsonNode largest = archetypes.Json[0]!;
        Assert.Equal((5000, 8 + 4 + 8, 3),
            ((int)largest["entities"]!, (int)largest["rowBytes"]!, largest["components"]!.AsArray().Count));
        Assert.InRange((int)largest["capacity"]!, 5000, 10_000);
        Assert.Equal(20 * (int)largest["capacity"]!, (int)largest["bytes"]!);
        Assert.Contains(archetypes.Json.AsArray(),
            archetype => archetype!["tags"]!.ToJsonString() == """["few"]""" && (int)archetype["entities"]! == 1);
        Assert.Equal((int)Server.Get("/stats").Json["archetypes"]!, archetypes.Total);
    }

    [Fact]
    public void The_scene_is_the_worlds_json_or_says_why_there_is_none()
    {
        Entity wolf = Named("wolf").Add(new Health(3));
        Assert.Equal(World.ToJson(), Server.Get("/scene").Expect(200).Text);

        wolf.Add(new Hook());
        Assert.Contains("Callback", Server.Get("/scene").Expect(500).Error);
    }

    [Fact]
    public void A_stale_generation_gives_409_and_a_vacant_index_404()
    {
        using var small = new World(0);
        using var server = new Served(small);
        small.Spawn().Despawn();
        server.Get("/entities/1").Expect(404);
        Entity heir = small.Spawn();

        server.Get("/entities/1?generation=2").Expect(200);
        server.Get("/entities/1:2").Expect(200);
        server.Get("/entities/1?generation=1").Expect(409);
        server.Get("/entities/1:1/children").Expect(409);
        server.Send("DELETE", "/entities/1?generation=1").Expect(409);
        Assert.True(heir.Alive);
    }

    [Theory]
    [InlineData("/entities/0", 404)]
    [InlineData("/entities/4294967295", 404)]
    [InlineData("/entities/4294967296", 400)]
    [InlineData("/entities/-1", 400)]
    [InlineData("/entities/wolf", 400)]
    [InlineData("/entities/1?generation=65536", 400)]
    [InlineData("/entities?limit=1001", 400)]
    [InlineData("/entities?offset=-1", 400)]
    [InlineData("/entities?with=x", 400)]
    [InlineData("/entities?with=0", 400)]
    [InlineData("/entities?with=65535", 400)]
    [InlineData("/entities?with=70000", 400)]
    [InlineData("/nowhere", 404)]
    [InlineData("/page/missing.js", 404)]
    [InlineData("/systems/0", 405)]
    public void A_bad_request_gets_its_status_and_a_reason(string path, int status)
    {
        World.Spawn();

        Assert.NotEmpty(Server.Get(path).Expect(status).Error);
    }

    private sealed class Idler : Behavior
    {
        public override void Update(FrameTime time)
        {
        }
    }
}

using System.Numerics;
using System.Runtime.CompilerServices;

namespace Ferrecs.Tests.Explorer;

/// <summary><c>PATCH</c>, and what any typed value may say.</summary>
public class EditTests : ExplorerTest
{
    static EditTests()
    {
        TypeSchema.AddSurrogate((Texture texture) => texture.Path, path => new Texture(path));
        TypeSchema.AddSurrogate(
            (Heading heading) => new Vector2(heading.Turns, heading.Tilt), both => new Heading(both.X, both.Y));
    }

    [Flags]
    private enum Layers
    {
        Ground = 1,
        Air = 4,
    }

    [Fact]
    public void An_edit_changes_one_field_of_a_struct_and_tells_observers()
    {
        Entity entity = World.Spawn().Add(new Motion(new Vector3(1, 2, 3), new Vector2(4, 5), Layers.Air, default));
        int heard = 0;
        World.OnSet((Entity _, Entity _, in Motion _) => heard++);

        Edit<Motion>(entity, """["Speed","Y"]""", "-7").Expect(204);
        Edit<Motion>(entity, """["Spin","Y"]""", "8").Expect(204);

        Assert.Equal((new Motion(new Vector3(1, -7, 3), new Vector2(4, 8), Layers.Air, default), 2),
            (entity.Read<Motion>(), heard));
        Edit<Motion>(entity, """["Spin"]""", "null").Expect(204);
        Assert.Contains("null", Edit<Motion>(entity, """["Spin","X"]""", "1").Expect(400).Error);
        Assert.Null(entity.Read<Motion>().Spin);
    }

    [Fact]
    public void An_edit_keeps_every_instance_and_all_that_it_does_not_name()
    {
        var camp = new Camp { Callback = () => { }, Cache = 9 };
        camp.Beds[0] = "Bo";
        (Profile chief, List<int> scores, Entity entity, int heard) =
            (camp.Crew[0], camp.Crew[0].Scores, World.Spawn().Add(camp), 0);
        World.OnSet((Entity _, Entity _, in Camp _) => heard++);

        Server.Send("PATCH", Server.PathOf<Camp>(entity), """
            {"edits":[{"path":["Crew",0,"Scores","1"],"value":20}, {"path":["Stock","7","Y"],"value":3},
                      {"path":["Watch",1],"value":"dawn"}, {"path":["Pile",0],"value":0}, {"path":["Seen",0],"value":6},
                      {"path":["Beds",1],"value":"Åsa"}, {"path":["Post","Item2"],"value":4}]}
            """).Expect(204);

        Assert.Same(camp, entity.Read<Camp>());
        Assert.Same(chief, camp.Crew[0]);
        Assert.Same(scores, chief.Scores);
        Assert.Equal(
            "1 20 3|<1, 3>|dusk dawn|0 1|6|Bo,Åsa|(gate, 4)|9 True 1",
            $"{string.Join(' ', scores)}|{camp.Stock[7]}|{string.Join(' ', camp.Watch)}|" +
            $"{string.Join(' ', camp.Pile)}|" +
            $"{camp.Seen.Single()}|{camp.Beds[0]},{camp.Beds[1]}|{camp.Post}|{camp.Cache} " +
            $"{camp.Callback is not null} {heard}");
    }

    [Theory]
    [InlineData("""["Crew",0,"Scores",3]""", 500, "shorter")]
    [InlineData("""["Crew",1,"Scores",0]""", 500, "is null")]
    [InlineData("""["Stock",8,"X"]""", 500, "key")]
    [InlineData("""["Beds",2]""", 400, "position")]
    [InlineData("""["Crew",0,"Mottto"]""", 400, "The nearest known name is \"Motto\"")]
    [InlineData("""["Callback"]""", 400, "Action")]
    public void Edits_of_which_one_leads_nowhere_change_nothing(string path, int status, string reason)
    {
        var camp = new Camp();

        Answer answer = Server.Send("PATCH", Server.PathOf<Camp>(World.Spawn().Add(camp)), $$"""
            {"edits":[{"path":["Crew",0,"Motto"],"value":"new"}, {"path":{{path}},"value":1}]}
            """);

        Assert.Contains(reason, answer.Expect(status).Error);
        Assert.Equal("none", camp.Crew[0].Motto);
    }

    [Fact]
    public void A_resource_and_a_behavior_are_edited_in_place_and_a_base_is_not_edited_through_its_instance()
    {
        (var shared, var resource) = (new Profile(), new Profile());
        World.Share<Profile>();
        World.SetResource(resource);
        Entity entity = World.Spawn().IsA(World.Spawn().Add<Abstract>().Add(shared));
        entity.AddBehavior<Timer>();
        Timer timer = entity.Read<Timer>();

        Server.Send("PATCH", $"/resources/{Server.IdOf<Profile>()}", """{"edits":[{"path":["Motto"],"value":"on"}]}""")
            .Expect(204);
        Edit<Timer>(entity, """["Seconds"]""", "3").Expect(204);
        Edit<Profile>(entity, """["Motto"]""", "null").Expect(404);

        Assert.Equal(("on", 3, "none"), (resource.Motto, timer.Seconds, shared.Motto));
    }

    [Theory]
    [InlineData("\"den\"", true)]
    [InlineData("\"wood/den\"", true)]
    [InlineData("\"#2\"", true)]
    [InlineData("\"2:1\"", true)]
    [InlineData("\"999999:1\"", false)]
    [InlineData("\"2:2\"", false)]
    [InlineData("\"3:1\"", false)]
    [InlineData("\"#3\"", false)]
    [InlineData("\"nobody\"", false)]
    [InlineData("2", false)]
    public void A_reference_takes_only_a_living_entity(string json, bool isTaken)
    {
        Entity wood = Named("wood").Add(new Motion()), den = Named("den").ChildOf(wood);
        World.Spawn().Despawn();

        Server.Put(Server.PathOf<Motion>(den), $$"""{"value":{"Goal":{{json}} } }""").Expect(isTaken ? 204 : 400);
        Edit<Motion>(wood, """["Goal"]""", json).Expect(isTaken ? 204 : 400);

        Assert.Equal(isTaken ? den : default, wood.Read<Motion>().Goal);
    }

    [Fact]
    public void An_enum_refuses_a_number_that_it_lacks_unless_that_is_put_back_verbatim()
    {
        Entity entity = World.Spawn().Add(new Profile()).Add(new Motion());

        Assert.Contains("Hunting = 4", Edit<Profile>(entity, """["Stance"]""", "3").Expect(400).Error);
        Edit<Motion>(entity, """["Layers"]""", "3").Expect(400);
        Edit<Motion>(entity, """["Layers"]""", "5").Expect(204);
        Server.Put(Server.PathOf<Profile>(entity), """{"value":{"Stance":3}}""").Expect(400);
        Server.Put(Server.PathOf<Profile>(entity) + "?verbatim=true", """{"value":{"Stance":3}}""").Expect(204);
        Edit<Profile>(entity, """["Motto"]""", "\"odd\"").Expect(204);

        Assert.Equal(
            (Layers.Ground | Layers.Air, (Stance)3), (entity.Read<Motion>().Layers, entity.Read<Profile>().Stance));
    }

    [Fact]
    public void Values_with_surrogates_are_shown_saved_and_edited()
    {
        var texture = new Texture("wolf.png");
        Entity entity = World.Spawn().Add(new Sprite(texture, new Heading(1, 2))).Add(new Heading(3, 4));
        World.SetResource(new Texture("sky.png"));

        Assert.Equal(
            ["""{"Texture":"wolf.png","Facing":{"X":1,"Y":2}}""", """{"X":3,"Y":4}"""],
            Server.Details(entity)["components"]!.AsArray().Select(component => component!["value"]!.ToJsonString())
                .Order(StringComparer.Ordinal));
        Assert.Equal(["sky.png"], Server.Get("/resources").Each("value"));
        Assert.Equal(World.ToJson(), Server.Get("/scene").Expect(200).Text);

        Edit<Sprite>(entity, """["Facing","Y"]""", "9").Expect(204);
        Edit<Heading>(entity, """["X"]""", "7").Expect(204);
        Assert.Equal((new Sprite(texture, new Heading(1, 9)), new Heading(7, 4)),
            (entity.Read<Sprite>(), entity.Read<Heading>()));
    }

    private Answer Edit<T>(Entity entity, string path, string value) =>
        Server.Send("PATCH", Server.PathOf<T>(entity), $$"""{"edits":[{"path":{{path}},"value":{{value}} }]}""");

    private record struct Motion(Vector3 Speed, Vector2? Spin, Layers Layers, Entity Goal);

    private record struct Heading(float Turns, float Tilt);

    private record struct Sprite(Texture Texture, Heading Facing);

    [InlineArray(2)]
    private struct Beds
    {
        private string? _first;
    }

    private sealed class Texture(string path)
    {
        public string Path => path;
    }

    private sealed class Timer : Behavior
    {
        public int Seconds { get; set; }
    }

    private sealed class Camp
    {
        public Beds Beds;

        public Profile[] Crew { get; } = [new() { Scores = [1, 2, 3] }, null!];

        public Dictionary<int, Vector2> Stock { get; } = new() { [7] = new(1, 2) };

        public Queue<string> Watch { get; } = new(["dusk", "night"]);

        public Stack<int> Pile { get; } = new([1, 2]);

        public HashSet<int> Seen { get; } = [5];

        public (string, int)? Post { get; } = ("gate", 1);

        public Action? Callback { get; init; }

        [field: NonSerialized]
        public int Cache { get; init; }
    }
}

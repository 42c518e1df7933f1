using System.Globalization;
using Microsoft.CodeAnalysis;

namespace Ferrecs.Tests.Analyzers;

/// <summary>Each program that gets a warning is also run, to show that the warning is true.</summary>
public sealed class MistakeTests
{
    [Theory]
    [InlineData("world.Stream<A>(Match.Any).Job((ref A a) => { });", "Job", "Match.Any")]
    [InlineData("world.Stream<B, A>(Match.Plain, Entity.Any).Raw((b, a) => { });", "Raw", "Entity.Any")]
    [InlineData("world.Query<A>(Link.Any).Not<C>().Stream().Chunks();", "Chunks", "Link.Any")]
    [InlineData("world.All.Stream<A>(Match.Target).Scale(2);", "Scale", "Match.Target")]
    [InlineData("world.Stream<A, B>(Match.Object).Cascade(default, (in B parent, in A a, ref B b) => { });", "Cascade",
        "Match.Object")]
    [InlineData("world.Stream<A>(Match.Entity).Where((in A a) => true).For((ref A a) => { }, (ref A a) => { });", "For",
        "Match.Entity")]
    [InlineData("var all = Match.Any; var query = world.Query<A>(all); var stream = query.Stream(); " +
        "stream.Job((ref A a) => { });", "Job", "Match.Any")]
    [InlineData("world.Stream<A>(Match.Any).HasAny(Comp<C>.Plain).Job((ref A a) => { });", "Job", "Match.Any")]
    public void A_wildcard_stream_is_reported_at_the_runner_that_refuses_it(
        string code, string call, string wildcard) =>
        AssertThrows(new Snippet(code), "FERRECS001", call, wildcard, thrown: "wildcard");

    [Theory]
    [InlineData("class Game(World world) { readonly Stream<A> s = world.Stream<A>(Match.Any); " +
        "public void Run() => s.Job((ref A a) => { }); }")]
    [InlineData("class Game { readonly Stream<A> s; public Game(World w) => s = w.Stream<A>(Match.Any); " +
        "public void Run() => s.Job((ref A a) => { }); }")]
    [InlineData("class Game { Stream<A> S { get; } public Game(World w) { S = w.Stream<A>(Match.Any); } " +
        "public void Run() => S.Job((ref A a) => { }); }")]
    public void A_stream_is_followed_through_a_read_only_member(string type) =>
        AssertThrows(new Snippet("new Game(world).Run();", type), "FERRECS001", "Job", "Match.Any", thrown: "wildcard");

    [Theory]
    [InlineData("entity.Ref<A>(Match.Any).X = 1;", "Ref")]
    [InlineData("entity.Read<A>(Match.Any);", "Read")]
    [InlineData("entity.TryRead(out A a, match: Match.Any);", "TryRead")]
    [InlineData("entity.Write(new A(), Match.Any);", "Write")]
    [InlineData("entity.Ensure(new A(), Match.Any);", "Ensure")]
    [InlineData("entity.Set(new C(), Match.Any);", "Set")]
    [InlineData("world.Stream<B>().For((in EntityRef self, ref B b) => self.Ref<A>(Match.Any));", "Ref")]
    [InlineData("foreach (var chunk in world.Stream<B>().Chunks()) chunk.Read<A>(Match.Any);", "Read")]
    public void A_wildcard_for_one_component_is_reported(string code, string call) =>
        AssertThrows(new Snippet(code), "FERRECS002", call, "Pass Match.Plain", thrown: "wildcard");

    [Theory]
    [InlineData("world.SpawnWith(1f, new A(), 2f);", "SpawnWith")]
    [InlineData("entity.AddAll(1f, 2f);", "AddAll")]
    public void A_type_given_twice_is_reported(string code, string call) =>
        AssertThrows(new Snippet(code), "FERRECS003", call, "one plain float", thrown: "Single");

    [Theory]
    [InlineData("world.Query<B>().Not<C>().Compile().Batch().Add<C>();")]
    [InlineData("var batch = world.Stream<B>().Batch(AddConflict.Replace).Add<C>();")]
    [InlineData("using var batch = world.All.Batch(AddConflict.Replace, RemoveConflict.Allow); batch.Add<C>(); " +
        "batch.Remove<B>();")]
    public void A_batch_that_is_never_submitted_is_reported(string code) =>
        AssertThrows(new Snippet(code + "entity.Ref<C>();"), "FERRECS004", "Batch", "Call Submit()",
            thrown: "has no component C");

    [Theory]
    [InlineData("world.Lock();")]
    [InlineData("var held = world.Lock();")]
    public void A_lock_that_is_never_released_is_reported(string code) =>
        AssertThrows(new Snippet(code + "entity.Add<C>().Ref<C>();"), "FERRECS005", "Lock", "using statement",
            thrown: "has no component C");

    [Theory]
    [InlineData("var s = world.Stream<B>(); s.Where((in B b) => false); s.For((ref B b) => entity.Ref<C>());", "Where",
        "has no component C")]
    [InlineData("var s = world.Stream<B>(); s.Not(Comp<B>.Plain); s.For((ref B b) => entity.Ref<C>());", "Not",
        "has no component C")]
    [InlineData("var template = world.Template(); template.Needs<A>(); template.Spawn();", "Needs", "consumed")]
    public void A_dropped_stream_or_template_is_reported(string code, string call, string thrown) =>
        AssertThrows(new Snippet(code), "FERRECS006", call, "Assign the result", thrown);

    [Theory]
    [InlineData("world.Stream<A>().Job((ref A a) => world.Spawn());", "Spawn", "CommandBufferPool")]
    [InlineData("world.Stream<A>().Job((in EntityRef self, ref A a) => self.World.SpawnWith(1));", "SpawnWith",
        "CommandBufferPool")]
    [InlineData(
        "world.Stream<A>().Job((in EntityRef self, ref A a) => self.Duplicate());", "Duplicate", "CommandBufferPool")]
    [InlineData(
        "var t = world.Template().Add<C>(); world.Stream<A>().Job(t, static (EntityTemplate t, ref A a) => t.Spawn());",
        "Spawn", "CommandBufferPool")]
    [InlineData(
        "var s = world.Query<A>().Stream(); s.Job((ref A a) => world.Stream<B>());", "Stream", "before the Job")]
    [InlineData(
        "world.Stream<A>().Job((ref A a) => world.Query<B>().Not<C>().Compile());", "Compile", "before the Job")]
    [InlineData(
        "world.Stream<A>().Job(world, static (World w, ref A a) => w.SetResource(1));", "SetResource", "World.Defer")]
    [InlineData("world.Stream<A>().Job((ref A a) => world.RemoveResource<C>());", "RemoveResource", "World.Defer")]
    [InlineData("world.Stream<A>().Job((ref A a) => world.OnAdd((Entity e, Entity t, in C c) => { }));", "OnAdd",
        "World.Defer")]
    [InlineData("world.Stream<A>().Job((ref A a) => world.CreateIndex((B b) => b.X));", "CreateIndex", "World.Defer")]
    public void A_call_that_a_job_refuses_is_reported(string code, string call, string remedy) =>
        AssertThrows(new Snippet(code), "FERRECS007", call, remedy, thrown: "inside a Job");

    [Theory]
    [InlineData("world.Stream<A>().For((ref A a) => world.GC());", "GC", "For has locked")]
    [InlineData("var s = world.Stream<A>(); s.Raw(column => s.Truncate(0));", "Truncate", "Raw has locked")]
    [InlineData("world.AddSystem(\"S\", Phase.Update, (in SystemContext c) => c.World.Progress(1)); world.Progress(1);",
        "Progress", "outside the world's systems")]
    [InlineData("world.AddSystem(\"S\", Phase.Update, world.Stream<A>()).For((in SystemContext c, " +
        "in A a) => world.GC()); world.Progress(1);", "GC", "the system")]
    [InlineData("using (world.Lock()) { world.RunPhase(Phase.Update, 1); }", "RunPhase", "the using statement")]
    [InlineData("using (world.Lock()) { world.ToJson(); }", "ToJson", "the using statement")]
    [InlineData("using (world.Lock()) { world.All.ToJson(); }", "ToJson", "the using statement")]
    [InlineData("using (world.Lock()) { world.SaveJson(\"unwritten.json\"); }", "SaveJson", "the using statement")]
    [InlineData("string json = other.ToJson(); using (world.Lock()) { world.LoadJson(json); }", "LoadJson",
        "the using statement")]
    [InlineData("using (world.Lock()) { world.Snapshot(); }", "Snapshot", "the using statement")]
    [InlineData("using var saved = world.Snapshot(); using (world.Lock()) { world.Restore(saved); }", "Restore",
        "the using statement")]
    public void A_call_that_a_locked_world_refuses_is_reported(string code, string call, string cause) =>
        AssertThrows(new Snippet(code), "FERRECS008", call, cause, thrown: "locked");

    [Fact]
    public void A_world_is_followed_through_the_fields_of_a_game()
    {
        var snippet = new Snippet("new Game(world).Run();", """
            class Game
            {
                private readonly World _world;
                private readonly Stream<A> _stream;

                public Game(World world)
                {
                    _world = world;
                    _stream = world.Stream<A>();
                }

                public void Run() => _stream.Job((ref A a) => _world.Spawn());
            }
            """);

        AssertThrows(snippet, "FERRECS007", "Spawn", "CommandBufferPool", thrown: "inside a Job");
    }

    private static void AssertThrows(Snippet snippet, string rule, string call, string said, string thrown)
    {
        Diagnostic warning = Assert.Single(snippet.Analyze());

        Assert.Equal((rule, DiagnosticSeverity.Warning), (warning.Id, warning.Severity));
        Assert.StartsWith(call, warning.Location.SourceTree!.GetText().ToString(warning.Location.SourceSpan));
        Assert.Contains(said, warning.GetMessage(CultureInfo.InvariantCulture));
        Assert.Contains(thrown, snippet.Run()?.Message);
    }
}

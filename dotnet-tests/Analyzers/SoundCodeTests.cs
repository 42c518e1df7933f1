namespace Ferrecs.Tests.Analyzers;

/// <summary>Programs that resemble a mistake, run without an error, and so must get no warning.</summary>
public sealed class SoundCodeTests
{
    [Theory]
    [InlineData("world.Stream<A>(Match.Any).For((ref A a) => { });")]
    [InlineData("world.Query<B>().Has<A>(Match.Any).Not<C>(Match.Any).Stream().Job((ref B b) => { });")]
    [InlineData("world.Query<A>(Match.Any).Compile().Stream<B>().Job((ref B b) => { });")]
    [InlineData("world.Stream<A>(Match.Any).Query.Stream<B>().Job((ref B b) => { });")]
    [InlineData("world.Query<A>(Match.Any).Compile().Chunks();")]
    [InlineData("world.Stream<A>(entity).Has(Comp<A>.Matching(Match.Any)).Job((ref A a) => { });")]
    [InlineData("var s = world.Stream<A>(Match.Any); s = world.Stream<A>(); s.Job((ref A a) => { });")]
    [InlineData("var s = world.Stream<A>(Match.Any); (s, _) = (world.Stream<A>(), 1); s.Job((ref A a) => { });")]
    [InlineData("var s = world.Stream<A>(Match.Any); ref var alias = ref s; alias = world.Stream<A>(); " +
        "s.Job((ref A a) => { });")]
    [InlineData(
        "var s = world.Stream<A>(Match.Any); Mend(); s.Job((ref A a) => { }); void Mend() => s = world.Stream<A>();")]
    [InlineData("var m = Match.Any; Mend(out m); entity.Ref<A>(m); void Mend(out Match m) => m = default;")]
    [InlineData("entity.Ref<A>(entity.Alive ? Match.Plain : Match.Any);")]
    [InlineData("entity.Write(Match.Any).Set(Match.Any, entity);")]
    [InlineData("entity.Get<A>(Match.Any); entity.Has<A>(Match.Any); entity.Remove<A>(Match.Any);")]
    [InlineData("world.SpawnWith(1, 1L, (object)1);")]
    public void Arguments_that_are_accepted(string code) => AssertSound(new Snippet(code));

    [Theory]
    [InlineData("class Game(World w) { Stream<A> s = w.Stream<A>(Match.Any); public void Run() { s = w.Stream<A>(); " +
        "s.Job((ref A a) => { }); } }")]
    [InlineData("class Game { readonly Match m = Match.Any; readonly World w; " +
        "public Game(World v) => (w, m) = (v, default); public void Run() => w.Stream<A>(m).Raw(_ => { }); }")]
    [InlineData("class Game(World w) { Match M { get; } = Match.Any; Match N => default; " +
        "public void Run() => w.Stream<A>(N).Raw(_ => { }); }")]
    [InlineData("class Game(World w) : Root(w) { protected override Match M => default; } class Root(World w) { " +
        "protected virtual Match M { get; } = Match.Any; public void Run() => w.Stream<A>(M).Raw(_ => { }); }")]
    [InlineData("class Game(World w) { static readonly Match m = Game.n, n = m; " +
        "public void Run() => w.Stream<A>(m).Raw(_ => { }); }")]
    public void Members_whose_value_is_not_certain(string type) =>
        AssertSound(new Snippet("new Game(world).Run();", type));

    [Theory]
    [InlineData("world.All.Batch(AddConflict.Replace).Add<C>().Submit();")]
    [InlineData("var batch = world.All.Batch(AddConflict.Replace); batch.Add<C>(); batch.Submit();")]
    [InlineData("var batch = world.All.Batch(AddConflict.Replace); var same = batch.Add<C>(); same.Submit();")]
    [InlineData("var batch = world.All.Batch(); Action later = batch.Submit; later();")]
    [InlineData("Finish(world.All.Batch()); void Finish(Batch batch) => batch.Submit();")]
    [InlineData("Func<Batch> begin = () => world.All.Batch(); begin().Submit();")]
    [InlineData("world.All.Batch(AddConflict.Replace).Add<C>().Dispose();")]
    [InlineData("using (world.Lock()) { } using (var held = world.Lock()) { } using var last = world.Lock();")]
    [InlineData("var held = world.Lock(); held.Dispose();")]
    [InlineData("var builder = world.Query<A>(); builder.Not<C>(); builder.Has<B>(); world.Template().Add<C>();")]
    [InlineData("_ = world.Stream<A>().Not(Comp<C>.Plain);")]
    public void Results_that_are_used(string code) => AssertSound(new Snippet(code));

    [Theory]
    [InlineData("world.Stream<A>().For((ref A a) => world.Spawn());")]
    [InlineData("world.Stream<A>().Job((ref A a) => { other.Spawn(); other.GC(); });")]
    [InlineData("world.Stream<A>().Job(other, static (World w, ref A a) => w.Spawn());")]
    [InlineData("world.Stream<A>().Job((ref A a) => world.Defer(_ => world.Spawn()));")]
    [InlineData("world.Stream<A>().For((ref A a) => { world.Defer(Later); void Later(World _) => world.GC(); });")]
    [InlineData("var w = world; var s = w.Stream<A>(); w = other; s.Job((ref A a) => w.Spawn());")]
    [InlineData("world.SetResource(other); world.Stream<A>().Job((ref A a) => world.ReadResource<World>().Spawn());")]
    [InlineData("entity.Add(other); world.Stream<World>().Job((ref World inner) => inner.Spawn());")]
    [InlineData("var q = world.All; world.Stream<A>().Job((ref A a) => q.Stream<B>());")]
    [InlineData("using (other.Lock()) { world.GC(); }")]
    [InlineData("using (world.Lock()) { world.Defer(_ => world.GC()); }")]
    [InlineData("using (var held = world.Lock()) { held.Dispose(); world.GC(); }")]
    public void Calls_that_the_world_allows_where_they_run(string code) => AssertSound(new Snippet(code));

    [Fact]
    public void Types_of_the_same_names_from_elsewhere_are_left_alone() => AssertSound(new Snippet(
        "var mine = new Mine.World(); mine.Lock(); mine.Batch();",
        "namespace Mine { class World { public int Lock() => 0; public int Batch() => 0; } }"));

    [Fact]
    public void Code_that_does_not_compile_yet_gets_no_warning() =>
        Assert.Empty(new Snippet("var s = s; s.Job(); world.SpawnWith(x, y); world.Stream<A>(Match.).Job(; " +
            "Stream<A> t = t; t.Raw(_ => { });").Analyze());

    private static void AssertSound(Snippet snippet)
    {
        Assert.Null(snippet.Run());
        Assert.Empty(snippet.Analyze());
    }

    [Theory]
    [InlineData("world.Stream<A, B>().Job((ref A a, in B b) => a.X += b.X);", false)]
    [InlineData("Call((in A a) => { }); static void Call(Other other) { }", true)]
    public void An_in_parameter_for_a_ref_one_is_a_warning_but_in_a_loop(string code, bool warns) =>
        Assert.Equal(warns, new Snippet(code, "delegate void Other(ref A a);").Warnings().Contains("CS9198"));
}

using Ferrecs.Generated;

namespace Ferrecs.Tests.Loops;

/// <summary>An inlined lambda means what it meant where it was written, and any other stays a delegate.</summary>
public sealed class InliningTests
{
    /// <summary>Each loop's line ends in a comment that names its tier.</summary>
    private const string Source = """
        using System.Runtime.CompilerServices;
        using static System.MathF;
        using Number = System.Single;

        public static class Program
        {
            public static List<string> Run() => Play.Deep.Level.Run();
        }

        namespace Play
        {
            using System.Numerics;

            static class Scale { public const int Factor = 1000; }

            static class Extensions { public static float Twice(this float x) => x * 2; }

            file static class Local { public static float Seven => 7; }

            sealed class Label { public string Text = ""; }

            struct Body { public float X; public int Calls; public int Call() => ++Calls; }

            class Base { internal static int Inherited(int x) => x + 1; }

            namespace Deep
            {
                class Level : Base
                {
                    private const float Half = Whole / 2, Whole = 1;
                    private static int s_hidden;
                    internal static int Seen;

                    internal enum Mode { Idle, Run }

                    internal static class Scale { public const int Factor = 3; }

                    private struct Secret { public float X; }

                    internal int Guarded { get; private set; }

                    private void Deconstruct(out int a, out int b) => (a, b) = (1, 2);

                    internal static T Same<T>(T value) => value;

                    internal static string Caller([CallerMemberName] string name = "") => name;

                    private static int Factorial(int n) => n < 2 ? (int)Whole : n * Factorial(n - 1);

                    private static float Fail(float x) =>
                        x > 0 ? throw new InvalidOperationException() : x; // thrown in a method

                    public static List<string> Run()
                    {
                        List<string> faults = [];
                        using var world = new World { ThreadCount = 1 };
                        world.Template().Needs<Label>().Add(new Body()).Add(new Secret()).Spawn(100, _ => new Label());
                        world.SpawnWith(new Label(), new Body(), new Secret(), 1L);
                        Stream<Body, Label> s = world.Stream<Body, Label>();
                        void Expect(string text, float x = 0, [CallerLineNumber] int line = 0)
                        {
                            faults.AddRange(s.Where(row => (row.Item3.Text, row.Item2.X) != (text, x)).Take(1)
                                .Select(row => $"line {line}: '{row.Item3.Text}', {row.Item2.X}"));
                            s.Blit(new Body());
                            s.ToList().ForEach(row => row.Item3.Text = "");
                        }

                        const int Five = 5;
                        float captured = 4;
                        static int Square(int x) => x * x;

                        s.For((ref Body b, ref Label l) => b.X = Sin(0) + (Number)Vector2.One.X.Twice()); // inlined
                        Expect("", 2);
                        s.For((ref Body b, ref Label l) => // inlined
                            l.Text = $"{Scale.Factor,2:D}{Mode.Run}{Same<Mode>(Mode.Idle)}{Seen}{nameof(captured)}");
                        Expect(" 3RunIdle0captured");
                        s.Job((ref Body b, ref Label l) => // inlined
                            b.X = Factorial(Five) * Half + Square(2) + Inherited(0) + Level.Whole + (Half, 0).Half);
                        Expect("", 66.5f);
                        s.For("a", (string @if, ref Body _, ref Label _2) => { @if += "b"; _2.Text = @if; }); // inlined
                        Expect("ab");
                        s.For((ref Body b, ref Label _) => // inlined
                        {
                            int Next(int n) { return n + 1; }
        #if NEVER
                            b.X = 100;
        #endif
                            for (int n = 0; ; n = Next(n))
                            {
                                try { if (n == 2) return; } finally { b.X++; }
                            }
                        });
                        Expect("", 3);
                        s.Not(Comp<int>.Plain).For((in EntityRef e, ref Body b, ref Label l) => // inlined
                            b.X = e.Ref<Label>() == l ? 1 : 0);
                        Expect("", 1);

                        SystemHandle timed = world.AddSystem("timed", Phase.Update, s)
                            .For((in SystemContext c, in Body b, ref Label l) => // inlined
                                l.Text = $"{b.Call()}{b.Call()} {c.Time.Delta * 4}");
                        timed.Run(0.5);
                        Expect("11 2");
                        world.AddSystem("own", Phase.Update, s)
                            .For((in SystemContext c, ref Body b, in Label l) => // inlined
                                b.X = c.Entity.Ref<Label>() == l ? 1 : 0).Run(0);
                        Expect("", 1);
                        SystemHandle plain = world.AddSystem("plain", Phase.Update, s)
                            .For((in SystemContext _, ref Body b, ref Label _) => b.X = captured); // delegate
                        faults.AddRange((timed.Stats.Tier, plain.Stats.Tier) is (LoopTier.Inlined, LoopTier.Delegate)
                            ? [] : ["tiers"]);

                        s.For((ref Body b, ref Label l) => b.X = ++s_hidden * 0); // delegate
                        s.For((ref Body b, ref Label l) => b.X = Local.Seven + new Secret().X); // delegate
                        s.For((ref Body b, ref Label l) => b.X = Local.Seven); // delegate
                        s.For((ref Body b, ref Label l) => new Level().Guarded = 1); // delegate
                        s.For((ref Body b, ref Label l) => { var (x, y) = new Level(); b.X = x + y; }); // delegate
                        s.For((ref Body b, ref Label l) => // delegate
                            { Span<float> room = stackalloc float[9]; b.X = room[0]; });
                        s.For((ref Body b, ref Label l) => // delegate
                            { if (b.X > 0) return; using var text = new System.IO.StringReader(l.Text); });
                        s.For((ref Body b, ref Label l) => { int __row = l.Text.Length; b.X = __row; }); // delegate
                        s.For((ref Body b, ref Label l) => l.Text = "__" + l.Text); // inlined
                        s.For((ref Body b, ref Label l) => b.X = l.Text.Count(c => c == 'a')); // delegate
                        s.For((ref Body b, ref Label l) => l.Text = Caller()); // delegate
                        Expect("Run");
                        checked
                        {
                            s.For((ref Body b, ref Label l) => b.Calls += l.Text.Length); // delegate
                        }

                        void Throws(Action loop, int line)
                        {
                            try { loop(); faults.Add("nothing was thrown"); }
                            catch (InvalidOperationException thrown) when (thrown.StackTrace is var trace)
                            {
                                faults.AddRange(
                                    trace.Contains("__Loop") && trace.Contains($"Game.cs:line {line}") ? [] : [trace]);
                            }
                        }

                        Throws(() => s.For((ref Body b, ref Label l) => // inlined
                        {
                            b.X = l.Text.Length;
                            throw new InvalidOperationException(); // thrown in the body
                        }), BODY);
                        Throws(() => s.For((ref Body b, ref Label l) => b.X = Fail(1)), METHOD); // inlined
                        return faults;
                    }
                }
            }
        }
        """;

    [Fact]
    public void Names_returns_and_stack_traces_are_those_of_the_lambda()
    {
        string[] lines = Source.ReplaceLineEndings("\n").Split('\n');
        int[] Marked(string comment) =>
            [.. Enumerable.Range(1, lines.Length)
                .Where(line => lines[line - 1].EndsWith($"// {comment}", StringComparison.Ordinal))];

        var game = new Game(
            Source.Replace("BODY", $"{Marked("thrown in the body")[0]}", StringComparison.Ordinal)
                .Replace("METHOD", $"{Marked("thrown in a method")[0]}", StringComparison.Ordinal),
            optimize: true);

        game.AssertRunsCleanly();
        Assert.True(Marked("delegate").SequenceEqual(game.LinesOf("FERRECS202")),
            string.Join('\n', game.Reports("FERRECS202")));
        Assert.Equal(Marked("inlined"), game.LinesOf("FERRECS204"));
        Assert.Contains(game.Reports("FERRECS202"), report => report.Contains("'captured'", StringComparison.Ordinal));
        Assert.Contains(
            game.Reports("FERRECS202"), report => report.Contains("'Level.s_hidden'", StringComparison.Ordinal));
    }

    [Theory]
    [InlineData("file static class Halves", "public", "FERRECS202")]
    [InlineData("static class Halves", "private", "FERRECS202")]
    [InlineData("static class Halves", "public", "FERRECS204")]
    public void An_extension_that_is_called_without_its_name_has_to_be_in_reach(
        string owner, string access, string tier)
    {
        var game = new Game(
            $$"""
            public static class Program
            {
                public static List<string> Run() => Halves.Run();
            }

            {{owner}}
            {
                {{access}} static void Deconstruct(this string text, out char first, out char last) =>
                    (first, last) = (text[0], text[^1]);

                public static List<string> Run()
                {
                    using var world = new World();
                    Entity entity = world.SpawnWith("abc");
                    world.Stream<string>()
                        .For((ref string text) => { var (first, last) = text; text = $"{last}{first}"; });
                    return entity.Read<string>() == "ca" ? [] : [entity.Read<string>()];
                }
            }
            """,
            optimize: true);

        game.AssertRunsCleanly();
        Assert.Single(game.Reports(tier));
    }

    [Fact]
    public void An_inlined_loop_cannot_take_a_column_for_another_type()
    {
        using var world = new World();
        world.Spawn().Add(1);
        var loop = new CompiledLoop(
            null, isOptimized: true, new InlinedLoop<byte>((byte _, ref RowCursor rows) => rows.First<string>(0) = ""));

        Assert.Throws<InvalidCastException>(() => loop.For(world.Stream<int>(), (ref int _) => { }, 0));
    }
}

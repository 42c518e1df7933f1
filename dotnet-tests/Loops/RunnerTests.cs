using Ferrecs.Generated;
using Ferrecs.Generators.Loops;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace Ferrecs.Tests.Loops;

/// <summary>Compiled loops keep the rules of the runners that they stand in for.</summary>
public sealed class RunnerTests : IDisposable
{
    private const string Runners = """
        using System.Numerics;

        public static class Program
        {
            public static List<string> Run()
            {
                List<string> faults = [];
                void Expect<T>(string what, T expected, T actual) =>
                    faults.AddRange(Equals(expected, actual) ? [] : [$"{what}: {actual}"]);
                using var world = new World { ThreadCount = 3 };
                for (int n = 0; n < 70_000; n++)
                {
                    Entity entity = world.Spawn().Add(new Position(new(n, 0, 0))).Add(new Velocity(Vector3.One))
                        .Add(new Life(n));
                    _ = n < 1000 ? entity.Add<Frozen>() : n < 1002 ? entity.Add("few") : entity;
                }

                Stream<Position, Velocity> moving = world.Stream<Position, Velocity>();
                int Count(float y) => moving.Count(row => row.Item2.Value.Y == y);
                moving.Job(2f, static (float dt, ref Position p, ref Velocity v) => p.Value += v.Value * dt);
                Expect("job", 70_000, Count(2));

                SystemHandle watcher = world.AddSystem("watch", Phase.Update, world.Stream<Position>())
                    .For((in SystemContext _, in Position p) => { }).Changed<Position>();
                SystemHandle mover = world.AddSystem("move", Phase.Update, moving.Not(Comp<Frozen>.Plain))
                    .For(static (in SystemContext context, ref Position p, in Velocity v) =>
                        p.Value += v.Value * context.Time.Delta);
                watcher.Run(0);
                mover.Run(0.5);
                watcher.Run(0);
                Expect("filtered system", (69_000, 69_000, 69_000, 1000),
                    (mover.Stats.Entities, watcher.Stats.Entities, Count(2.5f), Count(2)));
                Expect("tier", Moves, mover.Stats.Tier);
                moving.For(static (ref Position p, ref Velocity v) => p.Value += p.Value * v.Value);
                watcher.Run(0);
                Expect("stamps", (70_000, 69_000), (watcher.Stats.Entities, Count(5)));

                moving.Has(Comp<Frozen>.Plain).For(static (ref Position p, ref Velocity v) => p.Value += v.Value * 3);
                watcher.Run(0);
                Expect("filtered For", (1000, 1000, 69_000), (watcher.Stats.Entities, Count(7), Count(5)));
                moving.Not(Comp<Frozen>.Plain).Job(static (ref Position p, ref Velocity v) => p.Value += v.Value * 4);
                moving.Where((in Position p) => p.Value.Y < 8)
                    .For(static (ref Position p, ref Velocity v) => p.Value -= v.Value);
                Expect("filtered Job, and a test on values", (1000, 69_000), (Count(6), Count(9)));

                Action pass = () => moving.For(static (ref Position p, ref Velocity v) => p.Value -= p.Value * v.Value);
                pass();
                long allocated = GC.GetAllocatedBytesForCurrentThread();
                pass();
                Expect("allocation", 0, GC.GetAllocatedBytesForCurrentThread() - allocated);

                List<float> gone = [];
                world.AddSystem("expire", Phase.Update, world.Stream<Life>())
                    .For((in SystemContext context, ref Life life) =>
                {
                    life.Left += 1;
                    if ((int)life.Left % 10_000 == 0)
                    {
                        gone.Add(life.Left + context.Entity.Ref<Velocity>().Value.X);
                        context.Entity.Despawn();
                    }
                }).Run(0);
                Expect("exits", ("10001 20001 30001 40001 50001 60001 70001", 69_993),
                    (string.Join(' ', gone), world.Count));

                var twice = new Stream<Velocity, Velocity>(moving.Query, Match.Plain, Match.Plain);
                twice.For(static (ref Velocity x, ref Velocity y) => { x.Value += Vector3.One; y.Value *= x.Value; });
                Expect("one column twice", true, moving.All(row => row.Item3.Value == new Vector3(4)));
                return faults;
            }
        }

        record struct Position(Vector3 Value);
        record struct Velocity(Vector3 Value);
        file record struct Life(float Left);
        struct Frozen;
        """;

    private const string Marked = """
        using Ferrecs;

        static class Program
        {
            static void Run(Stream<float> stream)
            {
                stream.For([RequireVectorized] (ref float x) => x += 1);
                stream.For([RequireVectorized] (in EntityRef e, ref float x) => { if (--x < 0) e.Despawn(); });
                stream.For([RequireVectorized] (ref float x) => x = System.MathF.Sin(x));
                stream.For([RequireVectorized] (ref float x) => { if (x > 0) x = System.MathF.Cos(x); });
            }
        }
        """;

    private const string Picked = """
        public static class Program
        {
            public static List<string> Run()
            {
                using var world = new World();
                Entity[] all = [.. Enumerable.Range(0, 9000).Select(n => world.SpawnWith(new Heat(n)))];
                // One long run of values, then runs of one row, and then rows without any.
                foreach (int n in Enumerable.Range(500, 4000).Concat(Enumerable.Range(4500, 2000).Reverse()))
                {
                    all[n].Add(new Fuel(2 * n));
                }

                world.Stream<Heat, Fuel>().For(static (ref Heat h, in Fuel f) => h.Value += f.Value);
                world.Stream<Fuel, Heat>().Job(static (ref Fuel f, in Heat h) => f.Value -= h.Value);
                world.AddSystem("burn", Phase.Update, world.Stream<Heat, Fuel>()).Optional<Fuel>()
                    .For(static (in SystemContext c, ref Heat h, in Fuel f) => h.Value += c.Has(in f) ? f.Value : 1)
                    .Run(0);
                return [.. all.Where((e, n) => e.Read<Heat>().Value != (n is >= 500 and < 6500 ? 2 * n : n + 1))
                    .Select(e => $"{e}")];
            }
        }

        record struct Heat(float Value);

        [Sparse]
        record struct Fuel(float Value);
        """;

    private readonly World _world = new();

    public void Dispose() => _world.Dispose();

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Sparse_and_optional_values_stay_with_their_rows(bool optimize)
    {
        var game = new Game("#pragma warning disable CS9198\n" + Picked, optimize);

        game.AssertRunsCleanly();
        Assert.InRange(game.Loops.Length, 2, 3);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Jobs_systems_filters_stamps_and_despawns_work_as_with_delegates(bool optimize)
    {
        var game = new Game(Runners.Replace("Moves", "LoopTier.Vector", StringComparison.Ordinal), optimize);

        game.AssertRunsCleanly();
        // The watcher writes nothing, one loop has a test on values, and another has one column twice.
        // Which of the others pay against optimized code depends on the processor.
        Assert.Equal(optimize ? 10 : 9, game.Loops.Length);
        Assert.InRange(game.Loops.Count(loop => loop.HasRun), optimize ? 3 : 7, 7);
    }

    [Fact]
    public void A_project_that_turns_them_off_gets_the_same_results_from_delegates()
    {
        var game = new Game(Runners.Replace("Moves", "LoopTier.Delegate", StringComparison.Ordinal), intercept: false);

        game.AssertRunsCleanly();
        Assert.Empty(game.Loops);
    }

    [Fact]
    public void A_marked_lambda_that_is_not_vectorized_is_an_error_that_names_the_cause()
    {
        Assert.Collection(
            new Game(Marked).Reports("error").Order(StringComparer.Ordinal),
            error => Assert.Matches(@"\(10,.*FERRECS203.*MathF.Cos\(x\)", error),
            error => Assert.Matches(@"\(9,.*FERRECS203.*MathF.Sin\(x\)", error));
    }

    [Fact]
    public void A_compiler_without_interceptors_generates_nothing_and_still_checks_marked_lambdas()
    {
        CSharpParseOptions options = CSharpParseOptions.Default.WithFeatures(
            [new("InterceptorsNamespaces", "Ferrecs.Generated.Loops")]);
        string core = typeof(object).Assembly.Location;
        var compilation = CSharpCompilation.Create(
            "Game",
            [CSharpSyntaxTree.ParseText(Marked, options)],
            ((string[])[core, Path.Combine(Path.GetDirectoryName(core)!, "System.Runtime.dll"),
                typeof(World).Assembly.Location])
                .Select(path => MetadataReference.CreateFromFile(path)));

        GeneratorDriverRunResult result = CSharpGeneratorDriver.Create(new LoopGenerator()).RunGenerators(compilation)
            .GetRunResult();

        Assert.Empty(result.GeneratedTrees);
        Assert.Equal(["FERRECS203", "FERRECS203"], result.Diagnostics.Select(found => found.Id));
    }

    [Theory]
    [InlineData("word 1\nstore 1 4 0 0", true)]
    [InlineData("word 1\nstore @1 0", true)]
    [InlineData("word 1\nstore 1 4 4 0", false)]
    [InlineData("word 1\nstore @1/Missing 0", false)]
    [InlineData("word 1\nstore @7 0", false)]
    [InlineData("", true)]
    public void A_program_that_does_not_fit_its_columns_leaves_the_rows_to_the_delegate(string program, bool fits)
    {
        Enumerable.Range(0, 100).ToList().ForEach(_ => _world.Spawn().Add(0).Add("text"));
        var loop = new CompiledLoop(program, isOptimized: false);
        (int numbers, int texts) = (0, 0);

        loop.For(_world.Stream<int>(), (ref int _) => numbers++, 0);
        loop.Job(_world.Stream<string>(), (ref string _) => Interlocked.Increment(ref texts), 0);

        Assert.Equal((fits, fits ? 0 : 100, 100), (loop.HasRun, numbers, texts));
    }
}

namespace Ferrecs.Tests.Loops;

/// <summary>A struct action becomes a vector program if its fields stay as they are.</summary>
public sealed class StructActionTests
{
    private const string Source = """
        public static class Program
        {
            public static List<string> Run()
            {
                List<string> faults = [];
                using var world = new World { ThreadCount = 2 };
                Entity[] all =
                    [.. Enumerable.Range(0, 5000).Select(n => world.SpawnWith(new Heat(n), new Fuel(n % 7)))];
                Stream<Heat, Fuel> stream = world.Stream<Heat, Fuel>();
                void Expect<TAction>(string what, TAction before, Action run) where TAction : IAction<Heat, Fuel>
                {
                    (Heat, Fuel)[] expected = [.. all.Select(e => (e.Read<Heat>(), e.Read<Fuel>()))];
                    foreach (ref (Heat, Fuel) row in expected.AsSpan())
                    {
                        before.Run(ref row.Item1, ref row.Item2);
                    }

                    run();
                    faults.AddRange(
                        expected.SequenceEqual(all.Select(e => (e.Read<Heat>(), e.Read<Fuel>()))) ? [] : [what]);
                }

                var burn = new Burn(0.5f);
                Expect("For", burn, () => stream.For(ref burn)); // vector
                Expect("Job", burn, () => stream.Job(burn)); // vector
                var explicitly = new Explicit { Gain = 3 };
                Expect("explicit", explicitly, () => stream.For(ref explicitly)); // vector
                var count = new Count();
                Expect("count", count, () => stream.For(ref count)); // inlined
                var rare = new Rare { Gain = 1 };
                Expect("a field that an exit changes", rare, () => stream.For(ref rare)); // vector
                var generic = new Generic<long>();
                Expect("generic", generic, () => stream.For(ref generic)); // inlined
                stream.Job(rare); // inlined
                faults.AddRange(
                    (count.Rows, rare.Gain) == (5000, 2) ? [] : [$"{count.Rows} rows and a gain of {rare.Gain}"]);

                Entity first = all[0].Add(new Follow(1));
                world.Template().Add(new Follow(1)).Add(new Heat(0)).Add(new Fuel(0)).Spawn(999);
                world.Stream<Follow>().For(ref first.Ref<Follow>()); // inlined
                faults.AddRange(world.Stream<Follow>()
                    .Count(row => row.Item2.Value == 3) == 999 ? [] : ["a component as the action"]);
                return faults;
            }

            private readonly record struct Burn(float Rate) : IAction<Heat, Fuel>
            {
                public void Run(ref Heat heat, ref Fuel fuel)
                {
                    if (fuel.Value > 2)
                    {
                        heat.Value += fuel.Value * Rate;
                        fuel.Value -= Rate;
                    }
                }
            }
        }

        record struct Heat(float Value);
        record struct Fuel(float Value);

        record struct Follow(int Value) : IAction<Follow>
        {
            public void Run(ref Follow other) => other.Value += Value;
        }

        struct Explicit : IAction<Heat, Fuel>
        {
            public float Gain;
            public void Run(ref Heat heat, ref Fuel fuel) => heat.Value = -1;
            void IAction<Heat, Fuel>.Run(ref Heat heat, ref Fuel fuel) => fuel.Value *= Gain;
        }

        struct Count : IAction<Heat, Fuel>
        {
            public int Rows;
            public void Run(ref Heat heat, ref Fuel fuel) => fuel.Value = Rows++;
        }

        struct Rare : IAction<Heat, Fuel>
        {
            public float Gain;

            public void Run(ref Heat heat, ref Fuel fuel)
            {
                if (fuel.Value == 2500)
                {
                    Gain = MathF.Cbrt(8);
                }

                heat.Value += Gain;
            }
        }

        struct Generic<T> : IAction<Heat, Fuel>
        {
            public void Run(ref Heat heat, ref Fuel fuel) =>
                heat.Value += System.Runtime.CompilerServices.Unsafe.SizeOf<T>();
        }
        """;

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Each_action_gives_the_result_of_calling_it_row_by_row(bool optimize)
    {
        var game = new Game(Source, optimize);
        int[] LinesThatSay(string tier) =>
            [.. Source.Split('\n').Select(
                (line, n) => line.TrimEnd().EndsWith(tier, StringComparison.Ordinal) ? n + 1 : 0).Where(n => n > 0)];

        game.AssertRunsCleanly();
        Assert.Equal(LinesThatSay("// vector"), game.LinesOf("FERRECS201"));
        Assert.Equal(LinesThatSay("// inlined"), game.LinesOf("FERRECS204"));
        Assert.InRange(game.Loops.Count(loop => loop.HasRun), optimize ? 1 : 4, 4);
    }
}

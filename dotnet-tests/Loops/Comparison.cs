namespace Ferrecs.Tests.Loops;

/// <summary>
/// Writes a program that runs bodies as lambdas and as delegates, on worlds of the same awkward values.
/// </summary>
internal static class Comparison
{
    /// <summary>
    /// A body sees the uniform <c>u</c>, the entity <c>e</c>, and the components <c>a</c> and <c>b</c>.
    /// </summary>
    public static string Of(IEnumerable<string> bodies, string vectors = "System.Numerics") => $$"""
        using System.Runtime.CompilerServices;
        using System.Runtime.InteropServices;
        using {{vectors}};

        public static class Program
        {
            private const float Half = 0.5f;
            private static readonly List<string> s_faults = [];
            private static readonly float[] s_floats =
                [0, -0f, 0, -0f, 1, -1, 0.5f, 2.5f, 1e-40f, 1e-5f, 3e9f, -2147483648f, 1e30f, float.NaN,
                    float.PositiveInfinity, float.NegativeInfinity];
            private static readonly int[] s_ints = [0, -1, 1, 32, 33, 16777217, int.MinValue, int.MaxValue];
            internal static int s_count;

            public static List<string> Run()
            {
        {{string.Join('\n', bodies.Select(Call))}}
                return s_faults;
            }

            private static void Compare(
                string body, Action<Stream<A, B>, Uniform> compiled, Action<Stream<A, B>, Uniform> plain)
            {
                foreach (int odd in (int[])[1, 40])
                {
                    var (actual, expected) = (Play(compiled, odd, body.Length), Play(plain, odd, body.Length));
                    if (actual.Zip(expected)
                        .FirstOrDefault(pair => !pair.First.Equals(pair.Second)) is (not null, _) difference)
                    {
                        s_faults.Add($"{body}\n  gave {difference.First}\n   not {difference.Second}");
                    }
                }
            }

            // Equals takes all NaNs for one, as is wanted, and also the two zeros, which their reciprocals tell apart.
            private static object Fields(A a, B b) =>
                (a.V.X, a.V.Y, a.V.Z, a.F, a.I, b.W.X, b.W.Y, b.G, b.D, b.N, b.On, b.Mode, b.Small, b.Id,
                    ((double[])[a.V.X, a.V.Y, a.V.Z, a.F, b.W.X, b.W.Y, b.G, b.D])
                        .Aggregate(0, (signs, x) => signs * 2 + (1 / x < 0 ? 1 : 0)));

            private static List<object> Play(Action<Stream<A, B>, Uniform> loop, int odd, int seed)
            {
                var random = new Random(seed);
                float F(int percent) =>
                    random.Next(100) < percent ? s_floats[random.Next(s_floats.Length)] : random.NextSingle() * 20 - 10;
                int I() => random.Next(100) < odd ? s_ints[random.Next(s_ints.Length)]
                    : random.Next(1, 900) * (random.Next(2) * 2 - 1);
                using var world = new World { ThreadCount = 1 };
                for (int row = 0; row < 500; row++)
                {
                    var b = new B
                    {
                        W = new(F(odd), F(odd)),
                        G = F(odd),
                        D = F(odd) * 1.1,
                        N = (uint)I(),
                        On = I() > 0,
                        Mode = (Mode)random.Next(3),
                        Small = (byte)I(),
                        Id = row,
                    };
                    Entity entity = world.Spawn().Add(new A(new(F(odd), F(odd), F(odd)), F(odd), I())).Add(b);
                    _ = row < 3 ? entity.Add("few") : row < 200 ? entity.Add(1L) : entity;
                }

                var (stream, failure) = (world.Stream<A, B>(), "");
                s_count = 0;
                try
                {
                    loop(stream, new Uniform(F(0), 7, (F(0), true), "text"));
                }
                catch (Exception thrown)
                {
                    failure = (thrown.InnerException ?? thrown).GetType().Name;
                }

                return [(failure, s_count, world.Count), .. stream.Select(row => Fields(row.Item2, row.Item3))];
            }

            private static float Limit(float value, float most = 4)
            {
                if (value > most) return most;
                if (value < -most) { return -most; }
                return value;
            }

            private static void Swap(ref float x, ref float y) { float kept = x; x = y; y = kept; }

            private static bool Halve(in float x, out float half) { half = x * Half; return x > 0; }

            private static float Bump(ref float x) => x += 1;

            private static float Late(in float x, ref float y) { y = 3; return x; }

            private static float Forever(float x) => x > 9 ? Forever(x - 1) : x;

            [System.Diagnostics.Conditional("NEVER")]
            private static void Omitted(ref float x) => x = 0;

            internal enum Mode : byte { Idle, Walk, Run }

            internal record struct Uniform(float Dt, int Step, (float Scale, bool On) More, string Name);

            internal record struct A(Vector3 V, float F, int I)
            {
                public float Twice { readonly get => F * 2; set => F = value / 2; }

                public void Heal(float amount) { if (F < 0) return; F = MathF.Min(F + amount, 8); }
            }

            internal record struct B
            {
                public Vector2 W;
                public bool On;
                public double D;
                public Mode Mode;
                public float G;
                public byte Small;
                public uint N;
                public long Id;
            }

            private struct Money
            {
                public float Amount;

                public Money(float amount) : this() => Amount = amount + 1;

                public static implicit operator float(Money money) => money.Amount;

                public static Money operator +(Money x, Money y) => new() { Amount = x.Amount - y.Amount };

                public float Spend() => Amount--;

                public static float SpendTwice(in Money money) => money.Spend() + money.Spend();
            }

            private record struct Preset(float X) { public float Y = 5; }

            [StructLayout(LayoutKind.Explicit)]
            private struct Union { [FieldOffset(0)] public float F; [FieldOffset(0)] public int I; }
        }
        """;

    private static string Call(string body, int index)
    {
        string runner = index % 2 == 0 ? "For" : "Job";
        string lambda = $"static (Uniform u, in EntityRef e, ref A a, ref B b) => {{ {body} }}";
        return $"Compare(\"{body}\", (s, u) => s.{runner}(u, {lambda}), (s, u) => {{ " +
            "UniformEntityComponentAction<Uniform, A, " +
            $"B> plain = [MethodImpl(MethodImplOptions.AggressiveOptimization)] {lambda}; s.{runner}(u, plain); }});";
    }
}

namespace Ferrecs.Tests.Loops;

/// <summary>A compiled loop gives its delegate's result, bit for bit.</summary>
public sealed class AgreementTests
{
    private static readonly string[] s_vectorized =
    [
        "a.V += a.V * u.Dt;",
        "a.V = -a.V; b.W = -b.W; a.F = Vector3.Dot(a.V * 0, -Vector3.One); b.G = Vector2.Dot(b.W * 0, Vector2.One);",
        "b.G = b.G + Bump(ref b.G) + b.G;",
        "a.F = Late(b.G, ref b.G);",
        "ref float g = ref b.G; g += 1; b.G *= g;",
        "var copy = a; copy.F = 1; a.I += (int)copy.Twice;",
        "u.Dt += a.F; a.F = u.Dt;",
        "a.F = new Money(a.F) + new Money(b.G);",
        "var money = new Money(a.F); b.G = money.Spend() * money.Spend();",
        "if (Halve(a.F, out float half) && half > 1) b.G = half; else if (!Halve(b.G, out _)) a.F = half;",
        "float y; if (b.On) y = 1; else y = a.F; a.F = y * y;",
        "a.I = 1000 / a.I; a.I += Math.Abs(a.I) % 3;",
        "a.I = Math.Sign(a.F) + Math.Sign(b.D) + Math.Abs(a.I);",
        "a.F = Math.Clamp(a.F, -9.99f, b.G + 20);",
        "b.Small -= 200; b.Small++; b.Mode |= Mode.Run; b.N >>= a.I; b.On ^= a.I > 0;",
        "a.F -= u.Dt; if (a.F > 18) e.Despawn();",
        "a.F++; if (a.F > 10.9f) throw new InvalidOperationException(); a.I--;",
        "if (a.F > 9.9f) a.F = MathF.Sin(a.F); else a.F += 1;",
        "a.F = Forever(a.F > 20 ? 0 : a.F);",
        "static float Square(float y) => y * y; a.F = Square(a.F);",
        "b.G = (new Vector4(a.V, a.F) * 2 / new Vector4(b.G)).W;",
    ];

    private static readonly string[] s_refused =
    [
        "a.F = MathF.Sin(a.F);",
        "a.F %= 3;",
        "a.I = checked(a.I * a.I);",
        "b.Id++;",
        "b = default;",
        "a.F += s_count++;",
        "a.I = u.Name.Length;",
        "Omitted(ref b.G);",
        "a.F = new Preset(a.F).Y;",
        "a.I = new Union { F = b.G > 0 ? 1 : 2 }.I;",
        "a.F = Money.SpendTwice(new Money(a.F));",
        "a.V = Vector3.Lerp(a.V, Vector3.One, 0.3f);",
        "a.F = new Vector4(a.V, a.F).Length();",
        "for (int n = 0; n < 3; n++) a.F *= 2;",
        "if (b.On) s_count++; else s_count--;",
    ];

    [Theory]
    [InlineData(1, false)]
    [InlineData(2, true)]
    public void Random_bodies_agree_with_their_delegates(int seed, bool optimize)
    {
        var bodies = new RandomBodies(seed);
        var game = new Game(Comparison.Of(Enumerable.Range(0, 100).Select(_ => bodies.Next())), optimize);

        game.AssertRunsCleanly();
        Assert.Equal(0, game.Unvectorized);
        // Against optimised code, the core declines the bodies that mostly move fields, and the rest are inlined.
        Assert.InRange(game.Loops.Count(loop => loop.HasRun), optimize ? 1 : 90, 100);
    }

    [Fact]
    public void Bodies_with_subtle_meanings_are_compiled_exactly_or_not_at_all()
    {
        var game = new Game(Comparison.Of([.. s_vectorized, .. s_refused]));

        game.AssertRunsCleanly();
        Assert.True(game.Unvectorized == s_refused.Length, string.Join('\n', game.Messages));
        Assert.Equal(s_vectorized.Length, game.Loops.Count(loop => loop.HasRun));
    }

    [Theory]
    [InlineData(
        "Godot",
        "%.Normalized()|%.Abs()|% * %.Dot(% + %.Abs())|% * %.DistanceTo(%.Abs())|% * %.DistanceSquaredTo(%.Abs())|" +
            "% != #.Zero ? % : #.One",
        "godotsharp/4.4.1/lib/net8.0/GodotSharp.dll")]
    [InlineData(
        "Microsoft.Xna.Framework",
        "#.Normalize(%)|% * #.Dot(%, % * %)|% * #.Distance(%, % * %)|#.Add(%, #.UnitX)|#.Multiply(%, a.F)|" +
            "% == #.Zero ? #.One : %|new #(a.F)",
        "monogame.framework.desktopgl/3.8.3/lib/net8.0/MonoGame.Framework.dll")]
#if NET10_0_OR_GREATER
    [InlineData(
        "Stride.Core.Mathematics",
        "#.Normalize(%)|% * #.Dot(%, % * %)|% * #.Distance(%, % * %)|#.Add(%, %)|#.Multiply(%, a.F)|a.F / %|new #(a.F)",
        "servicewire/5.5.4/lib/netstandard2.0/ServiceWire.dll|stride.core/4.3.0.2507/lib/net10.0/Stride.Core.dll|" +
            "stride.core.mathematics/4.3.0.2507/lib/net10.0/Stride.Core.Mathematics.dll")]
#endif
    public void An_engines_vectors_round_as_its_own_code_does(string space, string own, string libraries)
    {
        const string Common = "% + % * a.F|b.G * % - % * %|-%|% / a.F|% / (% * %)|% * %.Length()|% * %.LengthSquared()";
        string[] bodies =
        [
            .. from value in $"{Common}|{own}".Split('|')
               from vector in ((string Field, string Type)[])[("a.V", "Vector3"), ("b.W", "Vector2")]
               select $"% = {value};".Replace("%", vector.Field, StringComparison.Ordinal)
                   .Replace("#", vector.Type, StringComparison.Ordinal),
            "a.V += a.V * u.Dt; b.W -= new Vector2(a.F, 1);",
        ];
        var game = new Game(
            Comparison.Of(bodies, space),
            libraries: [.. libraries.Split('|')
                .Select(path => Path.GetFullPath(Path.Combine(Game.Setting("Packages"), path)))]);

        game.AssertRunsCleanly();
        Assert.Equal(0, game.Unvectorized);
        Assert.Equal(bodies.Length, game.Loops.Count(loop => loop.HasRun));
    }
}

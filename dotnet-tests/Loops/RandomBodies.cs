namespace Ferrecs.Tests.Loops;

/// <summary>
/// Random bodies for a <see cref="Comparison"/>, from a grammar in which a capital after % is a rule.
/// </summary>
internal sealed class RandomBodies(int seed)
{
    /// <summary>For each rule, the choices that end an expression, and those that nest.</summary>
    private static readonly Dictionary<char, (string[] Leaves, string[] Nested)> s_rules = new()
    {
        ['P'] = (["a.F", "b.G", "b.W.X", "x", "a.Twice"], []),
        ['F'] = (
            ["%P", "%P", "a.V.Y", "a.V.Z", "b.W.Y", "u.Dt", "u.More.Scale", "x * Half", "(x - 1.5f)"],
            [
                "(%F + %F)", "(%F - %F)", "(%F * %F)", "(%F / %F)", "(-(%F))", "(%B ? %F : %F)", "(%F * %F + %F)",
                "MathF.Sqrt(%F)", "Math.Abs(%F)", "MathF.Min(%F, %F)", "float.Max(%F, %F)", "Math.Clamp(%F, -0f, 3f)",
                "float.Clamp(%F, -2f, 0f)", "MathF.Floor(%F)", "MathF.Ceiling(%F)",
                "MathF.Round(%F)", "MathF.Truncate(%F)", "(float)(%D)", "(float)(%I)", "(float)(%U)", "Limit(%F)",
                "Limit(most: %F, value: %F)", "Bump(ref x)", "(%P++)", "(%V).Length()", "(%V).X", "Vector3.Dot(%V, %V)",
                "Vector3.Distance(%V, %V)", "Vector2.Dot(b.W, new Vector2(%F, %F))", "b.W.LengthSquared()",
            ]),
        ['D'] = (["b.D", "(b.D * 0.1)"], ["(%D + %F)", "(%D * %I)", "(%D / %U)", "Math.Sqrt(%D)", "Math.Max(%D, %D)",
            "Math.Floor(%D)", "(%B ? %D : -(%D))"]),
        ['I'] = (
            ["a.I", "a.I", "u.Step", "(b.Small + 0)", "(int)b.Mode"],
            [
                "(%I + %I)", "(%I - 3)", "(%I * %I)", "(%I / 7)", "(%I % u.Step)", "(%I & %I)", "(%I ^ ~%I)",
                "(%I << %I)", "(%I >> %I)", "(%I >>> 3)", "(int)(%F)", "(int)(%D)", "(int)(%U)", "Math.Min(%I, %I)",
                "Math.Clamp(%I, -5, 90)", "(%B ? %I : 0)",
            ]),
        ['U'] = (["b.N"], ["(%U * 1664525u + 1u)", "(%U >> 5)", "(%U | (uint)(%I))", "Math.Max(%U, 9u)", "(%U / 3u)"]),
        ['B'] = (
            ["b.On", "u.More.On", "(%P > 0)", "(b.Mode == Mode.Walk)", "(a.I != 0)"],
            [
                "(%F < %F)", "(%F >= %F)", "(%F == %F)", "(%F != 0)", "(%D <= %D)", "(%I > %I)", "(%I <= %I)",
                "(%U < %U)", "(%B && %B)", "(%B || %B)", "(%B ^ %B)", "(%B == %B)", "!%B", "float.IsNaN(%F)",
                "(%V == Vector3.Zero)", "Halve(%F, out x)",
            ]),
        ['V'] = (
            ["a.V", "a.V", "new Vector3(b.W, x)"],
            [
                "(%V + %V)", "(%V - Vector3.UnitY)", "(%V * %V)", "(%F * %V)", "(%V / %F)", "(-%V)", "new Vector3(%F)",
                "new Vector3(%F, %F, 0)", "Vector3.Normalize(%V)", "Vector3.Abs(%V)", "Vector3.Min(%V, %V)",
                "Vector3.Clamp(%V, -Vector3.One, Vector3.One)", "(%B ? %V : default)",
            ]),
        ['S'] = (
            ["%P = %F;", "a.F += %F;", "b.G *= %F;", "a.V = %V;", "a.V += %V;", "b.D -= %D;", "a.I = %I;", "b.N ^= %U;",
                "b.On = %B;", "b.Small += (byte)(%I);"],
            [
                "if (%B) { %S %S }", "if (%B) { %S } else { %S }", "if (%B) { %S } else if (%B) { %S return; }",
                "if (%B && b.On) return;", "%S %S", "a = a with { F = %F, I = %I };", "a = new A(%V, %F, %I);",
                "b = b with { G = %F };", "a.Heal(%F);", "Swap(ref x, ref b.G);", "b.Mode = %B ? Mode.Run : b.Mode;",
                "if (%F > 9.8f && b.G > 9) e.Despawn();", "if (a.F > 9.9f) { s_count++; %S }",
            ]),
    };

    private readonly Random _random = new(seed);

    public string Next() => Expand("float x = b.W.Y; %S %S b.W.Y = x + 1;", depth: 4);

    private string Expand(string pattern, int depth)
    {
        string[] parts = pattern.Split('%');
        return parts[0] + string.Concat(parts.Skip(1).Select(part => s_rules.TryGetValue(part[0], out var rule)
            ? Expand(
                Pick(depth > 0 && rule.Nested.Length > 0 && _random.Next(3) > 0 ? rule.Nested : rule.Leaves),
                depth - 1) + part[1..]
            : $"%{part}"));
    }

    private string Pick(string[] choices) => choices[_random.Next(choices.Length)];
}

using Microsoft.CodeAnalysis;

namespace Ferrecs.Generators.Loops;

/// <summary>The libraries whose <c>Vector2</c>, <c>Vector3</c> and <c>Vector4</c> are known.</summary>
internal enum Family
{
    Numerics,
    Godot,
    MonoGame,
    Stride,
}

/// <summary>The members of those vectors, each with the roundings of its own library.</summary>
internal sealed class Vectors(Machine machine, Arithmetic arithmetic)
{
    private const string Axes = "XYZW";

    private readonly Graph _graph = machine.Graph;

    public static Family? FamilyOf(ITypeSymbol type) =>
        type.Name is not ("Vector2" or "Vector3" or "Vector4") || type.ContainingType is not null ||
        !Types.FieldsOf(type).Select(field => (field.Name, Types.ScalarOf(field.Type)))
            .SequenceEqual(Axes.Take(SizeOf(type)).Select(axis => (axis.ToString(), Scalar.Single)))
            ? null
            : (type.ContainingNamespace.ToDisplayString(), type.ContainingAssembly.Identity) switch
            {
                ("System.Numerics", { Name: "System.Numerics.Vectors" or "System.Private.CoreLib" }) => Family.Numerics,
                ("Godot", { Name: "GodotSharp", Version.Major: 4 }) => Family.Godot,
                ("Microsoft.Xna.Framework", { Name: "MonoGame.Framework", Version: { Major: 3, Minor: 8 } }) =>
                    Family.MonoGame,
                ("Stride.Core.Mathematics", { Name: "Stride.Core.Mathematics", Version: { Major: 4, Minor: 3 } }) =>
                    Family.Stride,
                _ => null,
            };

    /// <summary>The result of a member, or null if it is not known. The arguments begin with the receiver.</summary>
    public Variable? Call(IMethodSymbol method, Variable[] arguments)
    {
        INamedTypeSymbol type = method.ContainingType;
        if (FamilyOf(type) is not { } family ||
            method.Parameters.Any(parameter => parameter.RefKind is RefKind.Ref or RefKind.Out) ||
            arguments.Any(argument => argument.Scalar != Scalar.Single && FamilyOf(argument.Type) != family))
        {
            return null;
        }

        int size = SizeOf(type);
        Node[][] given = [.. arguments.Select(Lanes)];
        Node[][] spread = [.. given.Select(lanes => lanes.Length == 1 ? Repeat(lanes[0], size) : lanes)];
        bool creates = method.MethodKind == MethodKind.Constructor;
        Node[]? result =
            creates ? (given is { Length: 1 } ? spread[0] : [.. given.SelectMany(lanes => lanes)])
            : spread.Any(lanes => lanes.Length != size) ? null
            : given.Length == 0 ? Constant(method.Name, size)
            : Elementwise(family, method.Name, spread, byScalar: given[given.Length - 1].Length == 1) ??
                (size < 4 ? Geometric(family, method.Name, spread) : null);
        ITypeSymbol resultType = creates ? type : method.ReturnType;
        if (result?.Length == 1 && Types.ScalarOf(resultType) != Scalar.None)
        {
            return Machine.Temporary(resultType, result[0]);
        }

        if (result?.Length != size || !Types.Same(resultType, type))
        {
            return null;
        }

        var vector = new Variable(type);
        int lane = 0;
        foreach (IFieldSymbol field in Types.FieldsOf(type))
        {
            vector.Field(field).Value = result[lane++];
        }

        return vector;
    }

    private static int SizeOf(ITypeSymbol type) => type.Name[type.Name.Length - 1] - '0';

    private static Node[] Repeat(Node value, int count) => [.. Enumerable.Repeat(value, count)];

    private Node[] Lanes(Variable value) => value.Scalar == Scalar.Single
        ? [machine.Read(value)]
        : [.. Types.FieldsOf(value.Type).Select(field => machine.Read(value.Field(field)))];

    private Node[]? Constant(string name, int size) => name switch
    {
        "get_Zero" or "get_One" or "get_UnitX" or "get_UnitY" or "get_UnitZ" or "get_UnitW" =>
            [.. Axes.Take(size).Select(axis => _graph.Single(name == "get_One" || name == $"get_Unit{axis}" ? 1 : 0))],
        _ => null,
    };

    private Node[]? Elementwise(Family family, string name, Node[][] v, bool byScalar) =>
        (name, v.Length, family) switch
        {
            ("op_Addition" or "Add", 2, _) => Each("AddF32", v),
            ("op_Subtraction" or "Subtract", 2, _) => Each("SubF32", v),
            ("op_Multiply" or "Multiply", 2, _) => Each("MulF32", v),
            ("op_Division", 2, Family.MonoGame) when byScalar => ByReciprocal(v[0], v[1][0]),
            ("op_Division", 2, _) or ("Divide", 2, Family.Numerics) => Each("DivF32", v),
            // Some runtimes subtract from zero and others flip the sign, which is to subtract from negative zero.
            ("op_UnaryNegation", 1, Family.Numerics) =>
                Each("SubF32", Repeat(_graph.Make("word $negated"), v[0].Length), v[0]),
            ("op_UnaryNegation", 1, _) => Each("NegF32", v),
            ("op_Equality", 2, not Family.Stride) => [Each("EqualF32", v).Aggregate(_graph.And)],
            ("op_Inequality", 2, not Family.Stride) => [_graph.Not(Each("EqualF32", v).Aggregate(_graph.And))],
            ("Abs", 1, Family.Numerics or Family.Godot) => Each("AbsF32", v),
            ("SquareRoot", 1, Family.Numerics) => Each("SqrtF32", v),
            ("Min" or "Max", 2, Family.Numerics) => Extreme(name, v[0], v[1]),
            ("Clamp", 3, Family.Numerics) => Extreme("Min", Extreme("Max", v[0], v[1]), v[2]),
            _ => null,
        };

    /// <summary>Runtimes add four products in different orders, so these are for two and three.</summary>
    private Node[]? Geometric(Family family, string name, Node[][] v) => (name, v.Length, family) switch
    {
        ("LengthSquared", 1, _) => [Square(v[0])],
        ("Length", 1, _) => [Length(v[0])],
        ("DistanceSquared" or "DistanceSquaredTo", 2, _) => [Square(Each("SubF32", v))],
        ("Distance" or "DistanceTo", 2, _) => [Length(Each("SubF32", v))],
        // Some runtimes add a lane of zero, which shows if all the products are negative zero.
        ("Dot", 2, Family.Numerics) => [_graph.Make("AddF32", Dot(v), _graph.Make($"word $dot{v[0].Length}"))],
        ("Dot", 2, _) => [Dot(v)],
        ("Normalize", 1, Family.Numerics) => Each("DivF32", v[0], Repeat(Length(v[0]), v[0].Length)),
        ("Normalize", 1, Family.MonoGame) => ByReciprocal(v[0], Length(v[0])),
        ("Normalize", 1, Family.Stride) => ByReciprocal(v[0], UsualLength(v[0])),
        ("Normalized", 1, Family.Godot) => Each("DivF32", v[0], Repeat(UsualLength(v[0]), v[0].Length)),
        _ => null,
    };

    private Node[] Each(string operation, params Node[][] v) =>
        [.. v[0].Select((_, lane) => _graph.Make(operation, [.. v.Select(lanes => lanes[lane])]))];

    private Node[] ByReciprocal(Node[] v, Node divisor) =>
        Each("MulF32", v, Repeat(_graph.Make("DivF32", _graph.Single(1), divisor), v.Length));

    private Node Dot(params Node[][] v) => Each("MulF32", v).Aggregate((a, b) => _graph.Make("AddF32", a, b));

    private Node Square(Node[] v) => Dot(v, v);

    private Node Length(Node[] v) => _graph.Make("SqrtF32", Square(v));

    /// <summary>A vector that is tiny or not finite exits, as libraries each have a rule of their own for it.</summary>
    private Node UsualLength(Node[] v)
    {
        Node length = Length(v);
        machine.ExitIf(_graph.Not(_graph.And(
            arithmetic.Less(Scalar.Single, _graph.Single(1e-4f), length),
            arithmetic.Less(Scalar.Single, length, _graph.Single(float.PositiveInfinity)))));
        return length;
    }

    /// <summary>Runtimes differ on NaN and on zeros of two signs, so those exit.</summary>
    private Node[] Extreme(string name, Node[] a, Node[] b) =>
    [
        .. a.Zip(b, (x, y) =>
        {
            Node below = arithmetic.Less(Scalar.Single, x, y), above = arithmetic.Less(Scalar.Single, y, x);
            machine.ExitIf(_graph.Not(_graph.Or(_graph.Or(below, above), arithmetic.Equal(Scalar.Int, x, y))));
            return _graph.Select(name == "Min" ? below : above, x, y, Scalar.Single);
        }),
    ];
}

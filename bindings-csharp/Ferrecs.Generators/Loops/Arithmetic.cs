using Microsoft.CodeAnalysis;
using static Microsoft.CodeAnalysis.Operations.BinaryOperatorKind;
using BinaryOperatorKind = Microsoft.CodeAnalysis.Operations.BinaryOperatorKind;

namespace Ferrecs.Generators.Loops;

/// <summary>C#'s operators and the exact maths functions, on numbers.</summary>
/// <remarks>A row exits wherever the result would be an exception, or differs between runtimes.</remarks>
internal sealed class Arithmetic(Machine machine)
{
    private readonly Graph _graph = machine.Graph;

    public static bool IsReal(Scalar type) => type is Scalar.Single or Scalar.Double;

    public Node? Constant(object? value, Scalar type) => (value, type) switch
    {
        (bool truth, Scalar.Bool) => truth ? _graph.True : _graph.False,
        (byte number, Scalar.Byte) => _graph.Word(number),
        (int number, Scalar.Int) => _graph.Word(number),
        (uint number, Scalar.UInt) => _graph.Word((int)number),
        (float number, Scalar.Single) => _graph.Single(number),
        (double number, Scalar.Double) => _graph.Double(number),
        _ => null,
    };

    public Node? Binary(BinaryOperatorKind kind, Scalar type, Node a, Node b) => kind switch
    {
        BinaryOperatorKind.Equals => Equal(type, a, b),
        NotEquals => _graph.Not(Equal(type, a, b)),
        LessThan => Less(type, a, b),
        GreaterThan => Less(type, b, a),
        LessThanOrEqual => AtMost(type, a, b),
        GreaterThanOrEqual => AtMost(type, b, a),
        Add => Wrap(type, Typed("Add", type, a, b)),
        Subtract => Wrap(type, Typed("Sub", type, a, b)),
        Multiply => Wrap(type, Typed("Mul", type, a, b)),
        _ when IsReal(type) => kind == Divide ? Typed("Div", type, a, b) : null,
        Divide => Quotient(type, a, b),
        Remainder => _graph.Make("Sub", a, _graph.Make("Mul", Quotient(type, a, b), b)),
        And => _graph.Make("And", a, b),
        Or => _graph.Make("Or", a, b),
        ExclusiveOr => _graph.Make("Xor", a, b),
        LeftShift => Wrap(type, _graph.Make("ShiftLeft", a, b)),
        RightShift when type == Scalar.Int => _graph.Make("ShiftRightI32", a, b),
        RightShift or UnsignedRightShift => _graph.Make("ShiftRightU32", a, b),
        _ => null,
    };

    public Node Negate(Scalar type, Node a) =>
        IsReal(type) ? Typed("Neg", type, a) : _graph.Make("Sub", _graph.False, a);

    public Node Complement(Scalar type, Node a) => Wrap(type, _graph.Make("Xor", a, _graph.Word(-1)));

    public Node? Convert(Scalar from, Scalar to, Node a) => (from, to) switch
    {
        (Scalar.None, _) or (_, Scalar.None) => null,
        _ when from == to => a,
        (Scalar.Bool, _) or (_, Scalar.Bool) => null,
        (Scalar.Single, Scalar.Double) => _graph.Make("F32ToF64", a),
        (Scalar.Double, Scalar.Single) => _graph.Make("F64ToF32", a),
        (Scalar.Single or Scalar.Double, _) => to == Scalar.Int ? Truncate(from, a) : null,
        (Scalar.UInt, Scalar.Single) => _graph.Make("F64ToF32", _graph.Make("U32ToF64", a)),
        (Scalar.UInt, Scalar.Double) => _graph.Make("U32ToF64", a),
        (_, Scalar.Single) => _graph.Make("I32ToF32", a),
        (_, Scalar.Double) => _graph.Make("I32ToF64", a),
        _ => Wrap(to, a),
    };

    /// <summary>A function of <c>Math</c>, <c>MathF</c> or a number type, whose parameters have one type.</summary>
    public Node? Function(IMethodSymbol method, Variable[] arguments)
    {
        INamedTypeSymbol owner = method.ContainingType;
        Scalar type = arguments.FirstOrDefault()?.Scalar ?? Scalar.None;
        if (!method.IsStatic || type is Scalar.None or Scalar.Bool || arguments.Any(other => other.Scalar != type) ||
            (owner.ToDisplayString() is not ("System.Math" or "System.MathF") && Types.ScalarOf(owner) != type))
        {
            return null;
        }

        Node[] values = [.. arguments.Select(machine.Read)];
        Node a = values[0], b = values[values.Length - 1];
        switch (method.Name, values.Length)
        {
            case ("Sqrt" or "Abs" or "Floor" or "Ceiling" or "Truncate" or "Round", 1) when IsReal(type):
                return Typed(method.Name, type, a);
            case ("Min" or "Max", 2) when IsReal(type):
                return Typed(method.Name, type, a, b);
            case ("Min" or "Max", 2):
                return _graph.Select(method.Name == "Min" ? Less(type, a, b) : Less(type, b, a), a, b, type);
            case ("IsNaN", 1):
                return _graph.Not(Equal(type, a, a));
            case ("Abs", 1) when type == Scalar.Int:
                machine.ExitIf(Equal(type, a, _graph.Word(int.MinValue)));
                return _graph.Select(Less(type, a, _graph.False), Negate(type, a), a, type);
            case ("Sign", 1) when IsReal(type) || type == Scalar.Int:
                Node zero = type == Scalar.Double ? _graph.Double(0) : _graph.False;
                machine.ExitIf(_graph.Not(Equal(type, a, a)));
                return _graph.Make("Sub", Less(type, zero, a), Less(type, a, zero));
            case ("Clamp", 3):
                Node low = values[1];
                machine.ExitIf(_graph.Not(AtMost(type, low, b)));
                Node capped = _graph.Select(Less(type, b, a), b, a, type);
                return _graph.Select(Less(type, capped, low), low, capped, type);
            default:
                return null;
        }
    }

    public Node Equal(Scalar type, Node a, Node b) =>
        IsReal(type) ? Typed("Equal", type, a, b)
        : a == b ? _graph.True
        // Zero goes first, since the graph takes a comparison with zero second for the negation of a truth value.
        : b == _graph.False ? _graph.Make("Equal", b, a)
        : _graph.Make("Equal", a, b);

    public Node Less(Scalar type, Node a, Node b) =>
        IsReal(type) ? Typed("Less", type, a, b) : _graph.Make(type == Scalar.UInt ? "LessU32" : "LessI32", a, b);

    private Node AtMost(Scalar type, Node a, Node b) =>
        IsReal(type) ? Typed("AtMost", type, a, b) : _graph.Not(Less(type, b, a));

    private Node Typed(string name, Scalar type, params Node[] inputs) =>
        _graph.Make(type == Scalar.Single ? $"{name}F32" : type == Scalar.Double ? $"{name}F64" : name, inputs);

    private Node Wrap(Scalar type, Node a) => type == Scalar.Byte ? _graph.Make("And", a, _graph.Word(255)) : a;

    private Node Truncate(Scalar type, Node a)
    {
        const float Limit = 2147483648f;
        Node limit = type == Scalar.Single ? _graph.Single(Limit) : _graph.Double(Limit);
        machine.ExitIf(_graph.Not(Less(type, Typed("Abs", type, a), limit)));
        return _graph.Make(type == Scalar.Single ? "F32ToI32" : "F64ToI32", a);
    }

    /// <summary>A quotient of 32-bit integers is never rounded to another whole number in a double.</summary>
    private Node Quotient(Scalar type, Node a, Node b) => Truncate(
        Scalar.Double, _graph.Make("DivF64", Convert(type, Scalar.Double, a)!, Convert(type, Scalar.Double, b)!));
}

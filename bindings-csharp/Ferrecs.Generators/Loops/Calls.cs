using System.Collections.Immutable;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Operations;

namespace Ferrecs.Generators.Loops;

/// <summary>Translates calls: the project's own methods in place, and the libraries' by what they compute.</summary>
/// <remarks>Each method gives null if the call has no translation.</remarks>
internal sealed class Calls(
    Machine machine, Members members, Arithmetic arithmetic, Statements statements, Expressions expressions)
{
    private const int MostDepth = 8;

    private readonly Vectors _vectors = new(machine, arithmetic);

    /// <summary>How many calls so far could have written to their caller's variables.</summary>
    public int Effects { get; private set; }

    public Variable? Invoke(
        IMethodSymbol method, IOperation? instance, ImmutableArray<IArgumentOperation> arguments, Frame frame)
    {
        Variable? receiver = instance is null ? null : expressions.Receiver(instance, frame);
        if (method.MethodKind != MethodKind.Constructor)
        {
            return Run(method, instance, receiver, Bind(method, arguments, frame), frame);
        }

        // One constructor begins with another.
        if (receiver is null || Create(method, arguments, frame) is not { } created)
        {
            return null;
        }

        machine.Assign(receiver, created);
        return created;
    }

    public Variable? Operator(IMethodSymbol method, Frame frame, params IOperation[] operands) =>
        method.IsStatic && method.Parameters.Length == operands.Length &&
        method.Parameters.All(parameter => Types.Same(parameter.Type, operands[parameter.Ordinal].Type))
            ? Run(method, null, null, [.. method.Parameters.Select(p => Pass(p, operands[p.Ordinal], frame))], frame)
            : null;

    public Variable? Create(IMethodSymbol constructor, ImmutableArray<IArgumentOperation> arguments, Frame frame)
    {
        if (!machine.Types.IsKnownWhole(constructor.ContainingType))
        {
            return null;
        }

        (Variable[] values, Variable created) =
            (Bind(constructor, arguments, frame), machine.Zero(constructor.ContainingType));
        if (constructor is { IsImplicitlyDeclared: true, Parameters.IsEmpty: true })
        {
            return created;
        }

        if (!machine.Types.IsInSource(constructor))
        {
            return _vectors.Call(constructor, values);
        }

        if (members.FieldsFilledBy(constructor) is not { } fields)
        {
            return Inline(constructor, created, values, frame) is null ? null : created;
        }

        for (int index = 0; index < fields.Length; index++)
        {
            machine.Assign(created.Field(fields[index]), values[index]);
        }

        return created;
    }

    /// <summary>Calls a method with a receiver and arguments that have been evaluated.</summary>
    public Variable? Run(
        IMethodSymbol method, IOperation? instance, Variable? receiver, Variable[] arguments, Frame frame)
    {
        if (!machine.Types.IsInSource(method))
        {
            return arithmetic.Function(method, arguments) is { } number
                ? Machine.Temporary(method.ReturnType, number)
                : _vectors.Call(method, receiver is null ? arguments : [receiver, .. arguments]);
        }

        if (receiver is null || method.IsReadOnly || !MayBeCopied(instance))
        {
            return Inline(method, receiver, arguments, frame);
        }

        // Whether or not the compiler calls it on a copy, the result is the same if neither is written.
        Variable copy = machine.Copy(receiver);
        List<Node?> before = [.. machine.Contents(receiver), .. machine.Contents(copy)];
        Variable? result = Inline(method, copy, arguments, frame);
        return before.SequenceEqual([.. machine.Contents(receiver), .. machine.Contents(copy)]) ? result : null;
    }

    /// <summary>Whether a receiver may be read-only, so that a member which is not gets a copy of it.</summary>
    private static bool MayBeCopied(IOperation? instance) => instance switch
    {
        IParameterReferenceOperation { Parameter.RefKind: not (RefKind.None or RefKind.Ref or RefKind.Out) } => true,
        ILocalReferenceOperation { Local.RefKind: RefKind.RefReadOnly } => true,
        IFieldReferenceOperation field => field.Field.IsReadOnly || MayBeCopied(field.Instance),
        IInstanceReferenceOperation { ReferenceKind: InstanceReferenceKind.ContainingTypeInstance } =>
            instance.SemanticModel?.GetEnclosingSymbol(instance.Syntax.SpanStart) is not IMethodSymbol
            { IsReadOnly: false },
        _ => false,
    };

    private Variable[] Bind(IMethodSymbol method, ImmutableArray<IArgumentOperation> arguments, Frame frame)
    {
        var values = new Variable[method.Parameters.Length];
        foreach (IArgumentOperation argument in arguments)
        {
            IParameterSymbol parameter = argument.Parameter ?? throw Expressions.Refuse(argument);
            values[parameter.Ordinal] = Pass(parameter, argument.Value, frame);
        }

        return values;
    }

    private Variable Pass(IParameterSymbol parameter, IOperation argument, Frame frame) => parameter.RefKind switch
    {
        RefKind.None => expressions.Value(argument, frame),
        RefKind.Ref or RefKind.Out => expressions.Place(argument, frame) ?? throw Expressions.Refuse(argument),
        _ => expressions.Receiver(argument, frame),
    };

    private Variable? Inline(IMethodSymbol method, Variable? receiver, Variable[] arguments, Frame caller)
    {
        if (caller.Depth == MostDepth || members.BodyOf(method) is not { } body)
        {
            return null;
        }

        var frame = new Frame(caller.Depth + 1, receiver, new Variable(method.ReturnType));
        foreach (IParameterSymbol parameter in method.Parameters)
        {
            frame.Variables[parameter] = arguments[parameter.Ordinal];
        }

        Node active = machine.Active;
        Effects++;
        statements.Run(body, frame);
        machine.Active = active;
        return frame.Result;
    }
}

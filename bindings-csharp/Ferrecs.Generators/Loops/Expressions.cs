using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Operations;

namespace Ferrecs.Generators.Loops;

/// <summary>Translates expressions, in C#'s order of evaluation.</summary>
internal sealed class Expressions
{
    private const int MostOperations = 10_000;
    private const int MostNesting = 150;

    private readonly Machine _machine;
    private readonly Graph _graph;
    private readonly Arithmetic _arithmetic;
    private readonly Calls _calls;
    private readonly Members _members;

    /// <summary>The objects whose initializers are being translated, the innermost on top.</summary>
    private readonly Stack<Variable> _initialized = [];
    private int _operations;
    private int _nesting;

    public Expressions(Machine machine, Members members, Statements statements)
    {
        (_machine, _graph, _members, _arithmetic) = (machine, machine.Graph, members, new Arithmetic(machine));
        _calls = new Calls(machine, members, _arithmetic, statements, this);
    }

    /// <summary>Whether the body, with all that it calls, is too long to go on with.</summary>
    public bool IsExhausted => _operations > MostOperations;

    public static UnsupportedException Refuse(IOperation operation)
    {
        string code = operation.Syntax.ToString().Split('\r', '\n')[0];
        return new($"'{(code.Length > 60 ? code.Substring(0, 60) + "..." : code)}'");
    }

    /// <summary>The value in a temporary of its own, which later writes do not reach.</summary>
    public Variable Value(IOperation operation, Frame frame)
    {
        try
        {
            _operations += ++_nesting > MostNesting ? MostOperations : 1;
            return IsExhausted
                ? throw new UnsupportedException("the body's size")
                : Evaluate(operation, frame) ?? throw Refuse(operation);
        }
        finally
        {
            _nesting--;
        }
    }

    /// <summary>The variable that an expression names. If it is null, nothing has been evaluated.</summary>
    public Variable? Place(IOperation operation, Frame frame) => operation switch
    {
        IParameterReferenceOperation reference => Find(reference.Parameter, reference, frame),
        ILocalReferenceOperation { IsDeclaration: true } reference =>
            frame.Variables[reference.Local] = new Variable(reference.Local.Type),
        ILocalReferenceOperation { Local.IsConst: false } reference => Find(reference.Local, reference, frame),
        IDeclarationExpressionOperation declaration => Place(declaration.Expression, frame),
        IDiscardOperation { Type: { } type } => new Variable(type),
        IInstanceReferenceOperation { ReferenceKind: InstanceReferenceKind.ImplicitReceiver } => _initialized.Peek(),
        IInstanceReferenceOperation { ReferenceKind: InstanceReferenceKind.ContainingTypeInstance } => frame.This,
        IFieldReferenceOperation { Instance: { Type: { } type } owner, Field: { IsFixedSizeBuffer: false } field }
            when Types.IsComposite(type) && (_machine.Types.IsKnownWhole(type) || !_machine.Types.IsInSource(type)) =>
            Receiver(owner, frame) is var holder && (holder.Origin is not null || _machine.Types.IsKnownWhole(type))
                ? holder.Field(field)
                : throw Refuse(operation),
        _ => null,
    };

    public Variable Receiver(IOperation operation, Frame frame) => Place(operation, frame) ?? Value(operation, frame);

    private static Variable Find(ISymbol symbol, IOperation use, Frame frame) =>
        frame.Variables.TryGetValue(symbol, out Variable? variable) ? variable : throw Refuse(use);

    private static Variable? Number(IOperation operation, Node? value) =>
        value is null || Types.ScalarOf(operation.Type) == Scalar.None
            ? null
            : Machine.Temporary(operation.Type!, value);

    private Variable? Evaluate(IOperation operation, Frame frame) => operation switch
    {
        { ConstantValue: { HasValue: true, Value: var constant } } =>
            Number(operation, _arithmetic.Constant(constant, Types.ScalarOf(operation.Type))),
        _ when Place(operation, frame) is { } place => _machine.Copy(place),
        IDefaultValueOperation { Type: { } type } => _machine.Zero(type),
        IConversionOperation conversion => Convert(conversion, frame),
        IUnaryOperation unary => Unary(unary, frame),
        IBinaryOperation binary => Binary(binary, frame),
        IConditionalOperation { IsRef: false, WhenFalse: { } other, Type: { } type } choice =>
            Choose(type, Read(choice.Condition, frame), () => Value(choice.WhenTrue, frame), () => Value(other, frame)),
        ISimpleAssignmentOperation { IsRef: false } assignment => Assign(assignment, frame),
        ICompoundAssignmentOperation assignment => Compound(assignment, frame),
        IIncrementOrDecrementOperation { OperatorMethod: null } step => Increment(step, frame),
        IPropertyReferenceOperation { Instance: IParameterReferenceOperation context, Property: { Name: "Time" } time }
            when Types.IsFerrecs(time.ContainingType, "SystemContext") &&
                frame.Variables.ContainsKey(context.Parameter) =>
            new Variable(time.Type, "@0"),
        IPropertyReferenceOperation { Arguments.IsEmpty: true } property => Target(property, frame).Get(),
        IInvocationOperation call =>
            _calls.Invoke(call.TargetMethod, call.Instance, call.Arguments, frame),
        IObjectCreationOperation { Constructor: { } constructor } creation =>
            Initialize(_calls.Create(constructor, creation.Arguments, frame), creation.Initializer, frame),
        IWithOperation { CloneMethod: null } copy => Initialize(Value(copy.Operand, frame), copy.Initializer, frame),
        _ => null,
    };

    private Node Read(IOperation operation, Frame frame) => _machine.Read(Value(operation, frame));

    private Variable? Convert(IConversionOperation conversion, Frame frame)
    {
        (ITypeSymbol? from, ITypeSymbol? to) = (conversion.Operand.Type, conversion.Type);
        if (conversion.OperatorMethod is { } method)
        {
            return Types.Same(method.ReturnType, to) ? _calls.Operator(method, frame, conversion.Operand) : null;
        }

        return Types.Same(from, to) ? Value(conversion.Operand, frame)
            : conversion.IsChecked && !Arithmetic.IsReal(Types.ScalarOf(to)) ? null
            : Number(conversion, _arithmetic.Convert(
                Types.ScalarOf(from), Types.ScalarOf(to), Read(conversion.Operand, frame)));
    }

    private Variable? Unary(IUnaryOperation unary, Frame frame)
    {
        Scalar type = Types.ScalarOf(unary.Type);
        return unary.OperatorMethod is { } method ? _calls.Operator(method, frame, unary.Operand)
            : (unary.IsChecked && !Arithmetic.IsReal(type)) || Types.ScalarOf(unary.Operand.Type) != type ? null
            : Number(unary, unary.OperatorKind switch
            {
                UnaryOperatorKind.Plus => Read(unary.Operand, frame),
                UnaryOperatorKind.Minus => _arithmetic.Negate(type, Read(unary.Operand, frame)),
                UnaryOperatorKind.Not => _graph.Not(Read(unary.Operand, frame)),
                UnaryOperatorKind.BitwiseNegation => _arithmetic.Complement(type, Read(unary.Operand, frame)),
                _ => null,
            });
    }

    private Variable? Binary(IBinaryOperation binary, Frame frame)
    {
        (BinaryOperatorKind kind, Scalar type) = (binary.OperatorKind, Types.ScalarOf(binary.LeftOperand.Type));
        if (kind is BinaryOperatorKind.ConditionalAnd or BinaryOperatorKind.ConditionalOr)
        {
            return binary.OperatorMethod is null ? Number(binary, ShortCircuit(binary, frame)) : null;
        }

        return binary.OperatorMethod is { } method
            ? _calls.Operator(method, frame, binary.LeftOperand, binary.RightOperand)
            : binary.IsChecked && !Arithmetic.IsReal(type) ? null
            : Number(binary, _arithmetic.Binary(
                kind, type, Read(binary.LeftOperand, frame), Read(binary.RightOperand, frame)));
    }

    private Node ShortCircuit(IBinaryOperation binary, Frame frame)
    {
        bool isAnd = binary.OperatorKind == BinaryOperatorKind.ConditionalAnd;
        Node left = Read(binary.LeftOperand, frame), before = _machine.Active;
        _machine.Active = _graph.And(before, isAnd ? left : _graph.Not(left));
        Node right = Read(binary.RightOperand, frame);
        _machine.Active = before;
        return isAnd ? _graph.And(left, right) : _graph.Or(left, right);
    }

    private Variable Choose(ITypeSymbol type, Node condition, Func<Variable> whenTrue, Func<Variable> whenFalse)
    {
        Node before = _machine.Active;
        _machine.Active = _graph.And(before, condition);
        Variable first = whenTrue();
        _machine.Active = _graph.And(before, _graph.Not(condition));
        var result = new Variable(type);
        _machine.Assign(result, whenFalse());
        _machine.Active = condition;
        _machine.Assign(result, first);
        _machine.Active = before;
        return result;
    }

    private Variable? Initialize(Variable? created, IObjectOrCollectionInitializerOperation? initializer, Frame frame)
    {
        if (created is null || initializer is null)
        {
            return created;
        }

        _initialized.Push(created);
        try
        {
            foreach (IOperation member in initializer.Initializers)
            {
                Value(member is ISimpleAssignmentOperation ? member : throw Refuse(member), frame);
            }

            return created;
        }
        finally
        {
            _initialized.Pop();
        }
    }

    /// <summary>Evaluates as much of a variable or a property as comes before its read or its write.</summary>
    private (Func<Variable> Get, Action<Variable> Set) Target(IOperation target, Frame frame)
    {
        if (target is not IPropertyReferenceOperation { Arguments.IsEmpty: true, Property: var property } reference)
        {
            Variable place = Place(target, frame) ?? throw Refuse(target);
            return (() => _machine.Copy(place), value => _machine.Assign(place, value));
        }

        Variable? owner = reference.Instance is { } instance ? Receiver(instance, frame) : null;
        return (Get, Set);

        Variable? Field(IMethodSymbol? accessor) =>
            _members.FieldBehind(property, accessor) is { } name ? owner?.Field(name, property.Type) : null;

        Variable Call(IMethodSymbol? accessor, params Variable[] arguments) =>
            (accessor is null ? null : _calls.Run(accessor, reference.Instance, owner, arguments, frame)) ??
            throw Refuse(target);

        Variable Get() => Field(property.GetMethod) is { } field ? _machine.Copy(field) : Call(property.GetMethod);

        void Set(Variable value)
        {
            if (Field(property.SetMethod) is { } field)
            {
                _machine.Assign(field, value);
            }
            else
            {
                Call(property.SetMethod, _machine.Copy(value));
            }
        }
    }

    private Variable Assign(ISimpleAssignmentOperation assignment, Frame frame)
    {
        Action<Variable> set = Target(assignment.Target, frame).Set;
        Variable value = Value(assignment.Value, frame);
        set(value);
        return value;
    }

    private Variable? Compound(ICompoundAssignmentOperation assignment, Frame frame)
    {
        (Func<Variable> get, Action<Variable> set) = Target(assignment.Target, frame);
        Variable old = get();
        int writes = _calls.Effects;
        Variable operand = Value(assignment.Value, frame);
        Variable? result = null;
        if (assignment.OperatorMethod is { } method)
        {
            // An operator that takes a reference sees the target itself, and not the copy that was just made.
            bool seesCopy = method.Parameters.All(parameter => parameter.RefKind == RefKind.None) ||
                (writes == _calls.Effects && !assignment.Value.DescendantsAndSelf().Any(
                    inner => inner is IAssignmentOperation or IIncrementOrDecrementOperation));
            result = seesCopy && method.IsStatic && assignment.InConversion.IsIdentity &&
                assignment.OutConversion.IsIdentity ? _calls.Run(method, null, null, [old, operand], frame) : null;
        }
        else if (!assignment.InConversion.IsUserDefined && !assignment.OutConversion.IsUserDefined &&
            (Arithmetic.IsReal(old.Scalar) ? operand.Scalar == old.Scalar
                : !assignment.IsChecked && !Arithmetic.IsReal(operand.Scalar)))
        {
            // A byte is widened to the other operand's type, and narrowed again.
            bool widens = old.Scalar == Scalar.Byte;
            Scalar type = !widens ? old.Scalar : operand.Scalar == Scalar.UInt ? Scalar.UInt : Scalar.Int;
            Node? value = _arithmetic.Binary(assignment.OperatorKind, type, _machine.Read(old), _machine.Read(operand));
            result = Number(assignment, value is null ? null : _arithmetic.Convert(type, old.Scalar, value));
        }

        set(result ?? throw Refuse(assignment));
        return result;
    }

    private Variable? Increment(IIncrementOrDecrementOperation step, Frame frame)
    {
        (Func<Variable> get, Action<Variable> set) = Target(step.Target, frame);
        Variable old = get();
        BinaryOperatorKind kind =
            step.Kind == OperationKind.Increment ? BinaryOperatorKind.Add : BinaryOperatorKind.Subtract;
        Node one = old.Scalar == Scalar.Single ? _graph.Single(1) : old.Scalar == Scalar.Double
            ? _graph.Double(1)
            : _graph.True;
        Variable? result = Number(step, _arithmetic.Binary(kind, old.Scalar, _machine.Read(old), one));
        set(result is null || (step.IsChecked && !Arithmetic.IsReal(old.Scalar)) ? throw Refuse(step) : result);
        return step.IsPostfix ? old : result;
    }
}

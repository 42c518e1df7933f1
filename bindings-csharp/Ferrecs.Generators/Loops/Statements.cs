using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Operations;

namespace Ferrecs.Generators.Loops;

/// <summary>One call of a method that is being translated in place.</summary>
internal sealed class Frame(int depth, Variable? self = null, Variable? result = null)
{
    public int Depth => depth;

    public Variable? This => self;

    public Variable? Result => result;

    /// <summary>The parameters and locals. Those by reference are the variables that they refer to.</summary>
    public Dictionary<ISymbol, Variable> Variables { get; } = new(SymbolEqualityComparer.Default);
}

/// <summary>Translates statements. Both sides of a branch run, each for its own rows.</summary>
internal sealed class Statements
{
    private readonly Machine _machine;
    private readonly Graph _graph;
    private readonly Expressions _expressions;

    public Statements(Machine machine, Members members) =>
        (_machine, _graph, _expressions) = (machine, machine.Graph, new Expressions(machine, members, this));

    /// <summary>The first thing that leaves some rows to the delegate, other than a despawn or a throw.</summary>
    public string? Hindrance { get; private set; }

    /// <summary>Rows that reach a statement without a translation exit. It throws if all rows do.</summary>
    public void Run(IOperation? body, Frame frame)
    {
        IOperation[] statements = body is IBlockOperation block ? [.. block.Operations] : body is null ? [] : [body];
        foreach (IOperation statement in statements.TakeWhile(_ => _machine.Active != _graph.False))
        {
            Node active = _machine.Active;
            try
            {
                RunOne(statement, frame);
            }
            catch (UnsupportedException unsupported) when (active != _graph.True && !_expressions.IsExhausted)
            {
                _machine.Active = active;
                _machine.ExitIf(_graph.True);
                Hindrance ??= IsRare(statement) ? null : unsupported.Message;
                return;
            }
        }
    }

    private static bool IsRare(IOperation statement) => statement is IThrowOperation || (statement is
        IExpressionStatementOperation
    {
        Operation: IInvocationOperation { TargetMethod: { Name: "Despawn" or "TryDespawn" } method },
    } && method.ContainingAssembly.Name == "Ferrecs");

    private void RunOne(IOperation statement, Frame frame)
    {
        switch (statement)
        {
            case IEmptyOperation or ILocalFunctionOperation:
                break;
            case IBlockOperation:
                Run(statement, frame);
                break;
            case IConstructorBodyOperation constructor:
                Run(constructor.Initializer, frame);
                Run(constructor.BlockBody ?? constructor.ExpressionBody, frame);
                break;
            case IExpressionStatementOperation expression:
                _expressions.Value(expression.Operation, frame);
                break;
            case IVariableDeclarationGroupOperation group:
                foreach (IVariableDeclaratorOperation local in group.Declarations.SelectMany(all => all.Declarators))
                {
                    Declare(local.Symbol, local.GetVariableInitializer()?.Value, frame);
                }

                break;
            case IConditionalOperation branch:
                Branch(branch, frame);
                break;
            case IReturnOperation { Kind: OperationKind.Return } exit:
                if (exit.ReturnedValue is { } value)
                {
                    _machine.Assign(frame.Result ?? throw Expressions.Refuse(exit), _expressions.Value(value, frame));
                }

                _machine.Active = _graph.False;
                break;
            default:
                throw Expressions.Refuse(statement);
        }
    }

    private void Declare(ILocalSymbol local, IOperation? value, Frame frame)
    {
        if (value is not null && local.IsRef)
        {
            frame.Variables[local] = _expressions.Place(value, frame) ?? throw Expressions.Refuse(value);
            return;
        }

        Variable variable = frame.Variables[local] = new Variable(local.Type);
        if (value is not null && !local.IsConst)
        {
            _machine.Assign(variable, _expressions.Value(value, frame));
        }
    }

    private void Branch(IConditionalOperation branch, Frame frame)
    {
        Node condition = _machine.Read(_expressions.Value(branch.Condition, frame)), before = _machine.Active;
        Node taken = _graph.And(before, condition), passed = _graph.And(before, _graph.Not(condition));
        Node afterTaken = RunFor(taken, branch.WhenTrue), afterPassed = RunFor(passed, branch.WhenFalse);
        _machine.Active = afterTaken == taken && afterPassed == passed ? before : _graph.Or(afterTaken, afterPassed);

        Node RunFor(Node rows, IOperation? side)
        {
            _machine.Active = rows;
            Run(side, frame);
            return _machine.Active;
        }
    }
}

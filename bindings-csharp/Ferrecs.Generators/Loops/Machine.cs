using Microsoft.CodeAnalysis;

namespace Ferrecs.Generators.Loops;

/// <summary>Reads and writes variables for all rows at once. A branch narrows the rows that are active.</summary>
internal sealed class Machine
{
    private readonly HashSet<Node> _loadedBools = [];

    public Machine(Types types) => (Types, Active, Exit) = (types, Graph.True, Graph.False);

    public Graph Graph { get; } = new();

    public Types Types { get; }

    /// <summary>The rows that reach the code in hand. What is computed means nothing for the others.</summary>
    public Node Active { get; set; }

    /// <summary>The rows that are left to the delegate. All that the program computes for them is dropped.</summary>
    public Node Exit { get; private set; }

    public static Variable Temporary(ITypeSymbol type, Node value) => new(type) { Value = value };

    public void ExitIf(Node condition) => Exit = Graph.Or(Exit, Graph.And(Active, condition));

    public Node Read(Variable variable) => variable.Scalar == Scalar.None
        ? throw new UnsupportedException($"the type {variable.Type.ToDisplayString()}")
        : Graph.Given(Active, Current(variable) ?? ZeroOf(variable));

    public Variable Zero(ITypeSymbol type)
    {
        var zero = new Variable(type);
        Pair(zero, zero, (leaf, _) => leaf.Value = ZeroOf(leaf));
        return zero;
    }

    public Variable Copy(Variable source)
    {
        var copy = new Variable(source.Type);
        Assign(copy, source);
        return copy;
    }

    public void Assign(Variable target, Variable source) => Pair(target, source, (to, from) =>
    {
        Node value = Graph.Given(Active, Current(from) ?? ZeroOf(from));
        to.Value = Current(to) is { } old ? Graph.Select(Active, value, old, to.Scalar) : value;
    });

    /// <summary>What a variable holds now, to tell later whether it has been written.</summary>
    public List<Node?> Contents(Variable variable)
    {
        List<Node?> contents = [];
        Pair(variable, variable, (leaf, _) => contents.Add(Current(leaf)));
        return contents;
    }

    /// <summary>The program that gives the columns their final values.</summary>
    public string Finish(IEnumerable<Variable> columns)
    {
        List<(string Field, Node Value)> stores =
        [
            .. from own in columns.SelectMany(column => column.WithFields)
               where own.Value is not null
               let value = Graph.Given(Graph.Not(Exit), own.Value!)
               where value != Original(own)
               select (own.Origin, value),
        ];
        List<Node> used = Graph.Reach(stores.Select(store => store.Value).Append(Exit));
        if (used.Find(node => node.Operation.StartsWith(Graph.Opaque, StringComparison.Ordinal)) is { } opaque)
        {
            throw new UnsupportedException($"the type {opaque.Operation.Split(' ')[1]}");
        }

        // A bool can be made to hold any byte, and then even C#'s operators disagree on it.
        Active = Graph.True;
        foreach (Node loaded in used.Where(_loadedBools.Contains))
        {
            ExitIf(Graph.Make("LessU32", Graph.True, loaded));
        }

        return Exit == Graph.True ? throw new UnsupportedException("code that no row can avoid")
            : stores.Count == 0 && Exit == Graph.False ? throw new UnsupportedException("a body that writes nothing")
            : Graph.Write(stores, Exit);
    }

    private Node? Current(Variable leaf) => leaf.Value ?? (leaf.Origin is null ? null : Original(leaf));

    private Node Original(Variable leaf)
    {
        Node load = Graph.Make(
            leaf.Scalar == Scalar.None ? $"{Graph.Opaque}{leaf.Type.Name} {leaf.Origin}" : $"load {leaf.Origin}");
        if (leaf.Scalar == Scalar.Bool)
        {
            _loadedBools.Add(load);
        }

        return load;
    }

    private Node ZeroOf(Variable leaf) => leaf.Scalar switch
    {
        Scalar.None => Graph.Make(Graph.Opaque + leaf.Type.Name),
        Scalar.Double => Graph.Double(0),
        _ => Graph.False,
    };

    /// <summary>
    /// Visits the matching fields of two variables of one type, down to those that are no composites.
    /// </summary>
    private void Pair(Variable a, Variable b, Action<Variable, Variable> visit, int depth = 0)
    {
        if (!Types.IsComposite(a.Type) && !a.Type.IsRefLikeType && !Types.IsComposite(b.Type) && a.Scalar == b.Scalar)
        {
            visit(a, b);
            return;
        }

        // A struct that contains itself is an error, which an editor still asks about.
        if (depth > 8 || !Types.IsKnownWhole(a.Type) || !Types.IsKnownWhole(b.Type))
        {
            throw new UnsupportedException($"a copy of a whole {a.Type.ToDisplayString()}");
        }

        foreach ((IFieldSymbol to, IFieldSymbol from) in Types.FieldsOf(a.Type).Zip(
            Types.FieldsOf(b.Type), (x, y) => (x, y)))
        {
            Pair(a.Field(to), b.Field(from), visit, depth + 1);
        }
    }
}

using System.Globalization;

namespace Ferrecs.Generators.Loops;

/// <summary>One line of a vector program. Equal lines are one object.</summary>
internal sealed class Node(int id, string operation, Node[] inputs)
{
    /// <summary>It is greater than those of the inputs.</summary>
    public int Id => id;

    public string Operation => operation;

    public Node[] Inputs => inputs;
}

/// <summary>The values that a loop's body computes, named as in the core's vector programs. Truth is 0 or 1.</summary>
internal sealed class Graph
{
    /// <summary>Starts the operation of a value whose type a program cannot hold. It may only stay in place.</summary>
    public const string Opaque = "opaque ";

    private readonly Dictionary<string, Node> _nodes = [];

    public Graph() => (False, True) = (Word(0), Word(1));

    public Node False { get; }

    public Node True { get; }

    public Node Make(string operation, params Node[] inputs)
    {
        string key = string.Join(" ", inputs.Select(input => Text(input.Id)).Prepend(operation));
        return _nodes.TryGetValue(key, out Node? known) ? known : _nodes[key] = new(_nodes.Count, operation, inputs);
    }

    public Node Word(int bits) => Make($"word {Text((uint)bits)}");

    public Node Single(float value) => Word(BitConverter.ToInt32(BitConverter.GetBytes(value), 0));

    public Node Double(double value) => Make($"double {Text((ulong)BitConverter.DoubleToInt64Bits(value))}");

    public Node Not(Node a) => a == True ? False : a == False ? True : Negated(a) ?? Make("Equal", a, False);

    public Node And(Node a, Node b) =>
        a == True || a == b || b == False ? b : b == True || a == False ? a : Make("And", a, b);

    public Node Or(Node a, Node b) =>
        a == False || a == b || b == True ? b
        : b == False || a == True ? a
        : Negated(a) == b || Negated(b) == a ? True
        : Make("Or", a, b);

    public Node Select(Node condition, Node a, Node b, Scalar type)
    {
        (a, b) = (Given(condition, a), Given(Not(condition), b));
        return condition == True || a == b ? a
            : condition == False ? b
            : Negated(condition) is { } opposite ? Select(opposite, b, a, type)
            : Make(type == Scalar.Double ? "SelectF64" : "Select", condition, a, b);
    }

    /// <summary>
    /// A value that equals <paramref name="value"/> wherever the condition holds, and may be simpler.
    /// </summary>
    public Node Given(Node condition, Node value) =>
        value.Operation is not ("Select" or "SelectF64") ? value
        : value.Inputs[0] == condition ? value.Inputs[1]
        : value.Inputs[0] == Negated(condition) ? value.Inputs[2]
        : value;

    /// <summary>All that the roots depend on, inputs first.</summary>
    public static List<Node> Reach(IEnumerable<Node> roots)
    {
        var (found, pending) = (new HashSet<Node>(), new Stack<Node>(roots));
        while (pending.Count > 0)
        {
            if (pending.Pop() is var node && found.Add(node))
            {
                Array.ForEach(node.Inputs, pending.Push);
            }
        }

        return [.. found.OrderBy(node => node.Id)];
    }

    /// <summary>The program's text.</summary>
    public string Write(List<(string Field, Node Value)> stores, Node exit)
    {
        (string Line, Node Value)[] ends =
        [
            .. exit == False ? [] : new[] { ("exit", exit) },
            .. stores.Select(store => ($"store {store.Field}", store.Value)),
        ];
        List<Node> nodes = Reach(ends.Select(end => end.Value));
        Dictionary<Node, int> lines = Enumerable.Range(0, nodes.Count).ToDictionary(line => nodes[line]);
        return string.Join("\n", nodes.Select(node => Line(node.Operation, node.Inputs))
            .Concat(ends.Select(end => Line(end.Line, end.Value))));

        string Line(string start, params Node[] inputs) =>
            string.Join(" ", inputs.Select(input => Text(lines[input])).Prepend(start));
    }

    private static string Text(IFormattable number) => number.ToString(null, CultureInfo.InvariantCulture);

    /// <summary>The truth value that a node is the opposite of. Only <see cref="Not"/> puts zero second.</summary>
    private Node? Negated(Node node) => node.Operation == "Equal" && node.Inputs[1] == False ? node.Inputs[0] : null;
}

using Microsoft.CodeAnalysis;

namespace Ferrecs.Generators.Loops;

/// <summary>Makes the vector program of one loop's body.</summary>
internal sealed class Translation
{
    private readonly Machine _machine;

    public Translation(SemanticModel model, CancellationToken cancellation)
    {
        var types = new Types(model.Compilation);
        (_machine, Members) = (new Machine(types), new Members(model, types, cancellation));
    }

    public Members Members { get; }

    /// <summary>Whether the program leaves some rows to the next tier.</summary>
    public bool MayExit => _machine.Exit != _machine.Graph.False;

    /// <summary>The program's text, and the first thing that keeps rows from it.</summary>
    /// <exception cref="UnsupportedException">No row can run as a program.</exception>
    public (string Program, string? Hindrance) Run(IOperation body, Frame frame, IParameterSymbol[] components)
    {
        List<Variable> columns = [];
        foreach (IParameterSymbol parameter in components)
        {
            columns.Add(frame.Variables[parameter] = parameter.Type.IsUnmanagedType
                ? new Variable(parameter.Type, $"@{columns.Count + 1}")
                : throw new UnsupportedException(
                    $"the component {parameter.Type.Name}, which is not an unmanaged type"));
        }

        var statements = new Statements(_machine, Members);
        statements.Run(body, frame);
        return (_machine.Finish(columns), statements.Hindrance);
    }
}

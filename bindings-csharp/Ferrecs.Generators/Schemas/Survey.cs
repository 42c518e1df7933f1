using Microsoft.CodeAnalysis;

namespace Ferrecs.Generators.Schemas;

/// <summary>
/// What one <c>[Reflect]</c> leads to. It holds no symbols, and its parts compare by value, so the compiler can cache
/// them.
/// </summary>
internal sealed class Survey
{
    public List<Declaration> Declarations { get; } = [];

    public List<Finding> Findings { get; } = [];

    public List<NameClaim> Claims { get; } = [];
}

/// <summary>The generated class that describes one type.</summary>
/// <param name="Type">The type, as code.</param>
/// <param name="Statements">The lines of the method that takes the <c>builder</c>.</param>
/// <param name="Members">The lines of the accessors that they call.</param>
/// <param name="IsUnsafe">Whether they use pointers.</param>
internal sealed record Declaration(string Type, string Statements, string Members = "", bool IsUnsafe = false);

/// <summary>A warning, with the two arguments of its message.</summary>
internal sealed record Finding(DiagnosticDescriptor Rule, Location Place, string Subject, string Detail)
{
    /// <summary>The types whose fields lead to its cause, a line for each.</summary>
    public string Way { get; init; } = "";
}

/// <summary>A name in files that an attribute gives a type.</summary>
internal sealed record NameClaim(string Name, string Type, Location Place);

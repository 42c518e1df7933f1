using Microsoft.CodeAnalysis;

namespace Ferrecs.Generators.Loops;

/// <summary>What the generator says of a loop.</summary>
internal static class Rules
{
    public static readonly DiagnosticDescriptor Vectorized = Rule(
        "FERRECS201", DiagnosticSeverity.Info, "The loop is vectorized",
            "This loop is compiled to a vector program{0}");

    public static readonly DiagnosticDescriptor Delegate = Rule(
        "FERRECS202", DiagnosticSeverity.Info, "The loop runs as a delegate",
            "This loop runs as a delegate. It is not vectorized because of {0}, and not inlined because of {1}.");

    public static readonly DiagnosticDescriptor Inlined = Rule(
        "FERRECS204", DiagnosticSeverity.Info, "The loop is inlined",
            "In an optimized build, this body is inlined in a loop of its own. It is not vectorized because of {0}.");

    public static readonly DiagnosticDescriptor Required = Rule(
        "FERRECS203",
        DiagnosticSeverity.Error,
        "The loop must be vectorized",
        "This loop is marked [RequireVectorized], but rows run one at a time because of {0}. " +
        "Move that out of the loop, or remove the attribute.");

    private static DiagnosticDescriptor Rule(string id, DiagnosticSeverity severity, string title, string message) =>
        new(id, title, message, "Performance", severity, isEnabledByDefault: true);
}

using Microsoft.CodeAnalysis;

namespace Ferrecs.Generators.Schemas;

/// <summary>The generator's warnings.</summary>
internal static class Rules
{
    public static readonly DiagnosticDescriptor Opaque = new(
        "FERRECS101",
        "A field cannot be saved",
        "{0} cannot be saved, because {1} is opaque. " +
        "Register a surrogate for it, mark the field [NonSerialized], or the type [Reflect(Transient = true)].",
        "Ferrecs.Reflection",
        DiagnosticSeverity.Warning,
        isEnabledByDefault: true);

    public static readonly DiagnosticDescriptor Unreachable = new(
        "FERRECS102",
        "Generated code cannot reach a type or a field",
        "{0} gets no generated schema, so trimmed and NativeAOT builds cannot save it: {1}",
        "Ferrecs.Reflection",
        DiagnosticSeverity.Warning,
        isEnabledByDefault: true);

    public static readonly DiagnosticDescriptor NameClash = new(
        "FERRECS103",
        "Two types have one name in files",
        "{0} has the name {1}. Give each type a name of its own.",
        "Ferrecs.Reflection",
        DiagnosticSeverity.Warning,
        isEnabledByDefault: true);
}

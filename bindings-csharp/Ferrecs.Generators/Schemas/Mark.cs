using Microsoft.CodeAnalysis;

namespace Ferrecs.Generators.Schemas;

/// <summary>One <c>[Reflect]</c>.</summary>
internal sealed class Mark(AttributeData attribute)
{
    public const string AttributeName = "Ferrecs.ReflectAttribute";

    /// <summary>The type that an assembly's attribute names.</summary>
    public ITypeSymbol? Type =>
        attribute.ConstructorArguments is { Length: 2 } arguments ? arguments[0].Value as ITypeSymbol : null;

    public string? Name => attribute.ConstructorArguments is { Length: > 0 } arguments
        ? arguments[arguments.Length - 1].Value as string
        : null;

    public bool IsTransient => Named("Transient").Value is true;

    public SyntaxReference? Syntax => attribute.ApplicationSyntaxReference;

    public static IEnumerable<Mark> On(ISymbol symbol) =>
        Symbols.Attributes(symbol, AttributeName).Select(attribute => new Mark(attribute));

    /// <summary>
    /// The type's own mark, or else that of the assembly being compiled, or else that of the type's assembly.
    /// </summary>
    public static Mark? Of(ITypeSymbol type, Compilation compilation) =>
        On(type).FirstOrDefault(mark => mark.Type is null) ??
        On(compilation.Assembly).Concat(type.ContainingAssembly is { } home ? On(home) : [])
            .FirstOrDefault(mark => SymbolEqualityComparer.Default.Equals(mark.Type, type));

    /// <summary>An expression that makes the same attribute.</summary>
    public string ToCode()
    {
        string type = Type is null ? "" : $"typeof({Symbols.Code(Type)}), ";
        string formerly = string.Join(", ", Symbols.Strings(Named("Formerly")).Select(Symbols.Literal));
        string version = Named("Version").Value is int given and > 1 ? $", Version = {given}" : "";
        return $"new global::{AttributeName}({type}name: {Symbols.Literal(Name)}) " +
            $"{{ Formerly = new string[] {{ {formerly} }}, Transient = {(IsTransient ? "true" : "false")}{version} }}";
    }

    private TypedConstant Named(string name) =>
        attribute.NamedArguments.FirstOrDefault(argument => argument.Key == name).Value;
}

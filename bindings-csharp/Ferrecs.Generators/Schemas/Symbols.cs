using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace Ferrecs.Generators.Schemas;

/// <summary>Questions about symbols, and their spelling in generated code.</summary>
internal static class Symbols
{
    public static string Code(ITypeSymbol type) => type.ToDisplayString(SymbolDisplayFormat.FullyQualifiedFormat);

    /// <summary>The type as a message names it.</summary>
    public static string Shown(ITypeSymbol type) =>
        type.WithNullableAnnotation(NullableAnnotation.None).ToDisplayString();

    public static string Literal(string? text) =>
        text is null ? "null" : SymbolDisplay.FormatLiteral(text, quote: true);

    /// <summary>Such as <c>System.Collections.Generic.List`1</c>.</summary>
    public static string MetadataName(ITypeSymbol? type) =>
        type is { ContainingType: null, ContainingNamespace.IsGlobalNamespace: false }
            ? $"{type.ContainingNamespace}.{type.MetadataName}"
            : "";

    public static IEnumerable<AttributeData> Attributes(ISymbol symbol, string name) =>
        symbol.GetAttributes().Where(attribute => MetadataName(attribute.AttributeClass) == name);

    public static IEnumerable<string> Strings(TypedConstant array) =>
        array is { Kind: TypedConstantKind.Array, IsNull: false }
            ? array.Values.Select(value => value.Value).OfType<string>()
            : [];

    /// <summary>The type arguments, with those of the enclosing types first.</summary>
    public static IEnumerable<ITypeSymbol> Arguments(INamedTypeSymbol type) =>
        type.ContainingType is { } outer ? Arguments(outer).Concat(type.TypeArguments) : type.TypeArguments;

    /// <summary>The type and all the others in its name.</summary>
    public static IEnumerable<ITypeSymbol> NamedTypes(ITypeSymbol type) => (type switch
    {
        INamedTypeSymbol named => Arguments(named),
        IArrayTypeSymbol array => [array.ElementType],
        IPointerTypeSymbol pointer => [pointer.PointedAtType],
        _ => [],
    }).SelectMany(NamedTypes).Prepend(type);

    /// <summary>The type, and then its bases as far as they hold its data.</summary>
    public static IEnumerable<INamedTypeSymbol> Lineage(INamedTypeSymbol type)
    {
        for (var next = type; next is not null && !SchemaRules.IsRoot(MetadataName(next)); next = next.BaseType)
        {
            yield return next;
        }
    }

    /// <summary>Such as <c>Game.Outer+Inner</c>.</summary>
    public static string RuntimeName(INamedTypeSymbol type) =>
        type.ContainingType is { } outer ? $"{RuntimeName(outer)}+{type.MetadataName}"
        : type.ContainingNamespace.IsGlobalNamespace ? type.MetadataName
        : $"{type.ContainingNamespace.ToDisplayString().Replace("@", "")}.{type.MetadataName}";

    /// <summary>The types in a namespace or a type, at any depth.</summary>
    public static IEnumerable<INamedTypeSymbol> TypesIn(INamespaceOrTypeSymbol outer) =>
        outer.GetTypeMembers().SelectMany(type => TypesIn(type).Prepend(type))
            .Concat((outer as INamespaceSymbol)?.GetNamespaceMembers().SelectMany(TypesIn) ?? []);

    public static bool IsPointer(ITypeSymbol type) => type.TypeKind is TypeKind.Pointer or TypeKind.FunctionPointer;

    /// <summary>Why code at the top of the assembly cannot name the type, or null if it can.</summary>
    public static string? Hindrance(ITypeSymbol type, Compilation compilation)
    {
        foreach (INamedTypeSymbol inner in NamedTypes(type).OfType<INamedTypeSymbol>().Reverse())
        {
            if (inner.TypeKind == TypeKind.Error)
            {
                return $"{Shown(inner)} is unknown to the generator. " +
                    "Reference its assembly, or declare it outside generated code.";
            }

            if (!compilation.IsSymbolAccessibleWithin(inner, compilation.Assembly) || IsFileLocal(inner))
            {
                return $"{Shown(inner)} is not accessible. Make it internal or public.";
            }

            if (compilation.GetMetadataReference(inner.ContainingAssembly)?.Properties.Aliases is
                { IsEmpty: false } aliases && !aliases.Contains("global"))
            {
                return $"{Shown(inner)} is behind an extern alias. Add the alias global to the reference.";
            }
        }

        return compilation.IsSymbolAccessibleWithin(type, compilation.Assembly)
            ? null
            : $"{Shown(type)} is not accessible. Make it internal or public.";
    }

    private static bool IsFileLocal(INamedTypeSymbol type) =>
        type.IsFileLocal || (type.ContainingType is { } outer && IsFileLocal(outer));
}

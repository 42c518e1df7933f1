using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Ferrecs.Generators.Loops;

/// <summary>The types that a vector program computes with. An enum counts as its underlying type.</summary>
internal enum Scalar
{
    None,
    Bool,
    Byte,
    Int,
    UInt,
    Single,
    Double,
}

/// <summary>Says what in a body has no translation. Its message completes "because of".</summary>
internal sealed class UnsupportedException(string what) : Exception(what);

/// <summary>What is known of the types in a loop's body.</summary>
internal sealed class Types(Compilation compilation)
{
    private readonly Dictionary<ITypeSymbol, bool> _known = new(SymbolEqualityComparer.Default);

    public static Scalar ScalarOf(ITypeSymbol? type) =>
        ((type as INamedTypeSymbol)?.EnumUnderlyingType ?? type)?.SpecialType switch
        {
            SpecialType.System_Boolean => Scalar.Bool,
            SpecialType.System_Byte => Scalar.Byte,
            SpecialType.System_Int32 => Scalar.Int,
            SpecialType.System_UInt32 => Scalar.UInt,
            SpecialType.System_Single => Scalar.Single,
            SpecialType.System_Double => Scalar.Double,
            _ => Scalar.None,
        };

    public static bool Same(ISymbol? a, ISymbol? b) => SymbolEqualityComparer.Default.Equals(a, b);

    public static bool IsFerrecs(ISymbol? symbol, string name) =>
        symbol?.Name == name && symbol.ContainingAssembly?.Name == "Ferrecs";

    /// <summary>Whether a value is taken apart into its fields.</summary>
    public static bool IsComposite(ITypeSymbol type) =>
        type is { TypeKind: TypeKind.Struct, SpecialType: SpecialType.None, IsRefLikeType: false } &&
        !IsFerrecs(type, "Entity");

    /// <summary>The name that a field has at run time.</summary>
    public static string NameOf(IFieldSymbol field) => (field.CorrespondingTupleField ?? field).Name;

    public static IEnumerable<IFieldSymbol> FieldsOf(ITypeSymbol type) =>
        type is INamedTypeSymbol { IsTupleType: true } tuple
            ? tuple.TupleElements
            : type.GetMembers().OfType<IFieldSymbol>().Where(field => !field.IsStatic);

    public bool IsInSource(ISymbol symbol) => Same(symbol.ContainingAssembly, compilation.Assembly);

    /// <summary>Whether all of a struct's fields can be seen, and no two share memory.</summary>
    /// <remarks>Another generator may add to a partial struct, and a reference assembly may hide fields.</remarks>
    public bool IsKnownWhole(ITypeSymbol type)
    {
        if (!_known.TryGetValue(type, out bool known))
        {
            _known[type] = known = IsComposite(type) && (type is INamedTypeSymbol { IsTupleType: true } tuple
                ? tuple.TupleElements.Length < 8
                : IsInSource(type) ? IsPlain(type) : Vectors.FamilyOf(type) is not null);
        }

        return known;
    }

    private static bool IsPlain(ITypeSymbol type) =>
        !type.GetAttributes().Any(attribute => attribute.AttributeClass?.Name == "InlineArrayAttribute" ||
            (attribute.AttributeClass?.Name == "StructLayoutAttribute" && attribute.NamedArguments.Any(
                argument => argument.Key == "Size"))) &&
        !type.GetMembers().Any(member => member is IEventSymbol or IFieldSymbol { IsFixedSizeBuffer: true }) &&
        !FieldsOf(type)
            .Any(field => field.GetAttributes().Any(a => a.AttributeClass?.Name == "FieldOffsetAttribute")) &&
        type.DeclaringSyntaxReferences.All(reference => reference.GetSyntax() is TypeDeclarationSyntax syntax &&
            !syntax.Modifiers.Any(SyntaxKind.PartialKeyword) && (syntax.ParameterList is null || type.IsRecord));
}

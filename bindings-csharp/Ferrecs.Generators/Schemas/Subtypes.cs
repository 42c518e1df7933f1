using System.Runtime.CompilerServices;
using Microsoft.CodeAnalysis;

namespace Ferrecs.Generators.Schemas;

/// <summary>
/// Finds the types that a field of an interface or a base class may hold, as the package's <c>Fallback</c> does.
/// </summary>
internal static class Subtypes
{
    private static readonly ConditionalWeakTable<Compilation, INamedTypeSymbol[]> s_instantiable = new();

    /// <summary>
    /// Those in the source for a type of the program's, and the collections behind one of .NET's interfaces.
    /// </summary>
    public static IEnumerable<ITypeSymbol> Of(INamedTypeSymbol type, Compilation compilation)
    {
        ITypeSymbol? Collection(string name) =>
            compilation.GetTypeByMetadataName($"System.Collections.Generic.{name}")?.Construct([.. type.TypeArguments]);

        IEnumerable<ITypeSymbol?> candidates =
            type.IsSealed || Shapes.IsEngine(type) || type.SpecialType == SpecialType.System_Object ? []
            : !Shapes.IsOffLimits(type) ? s_instantiable.GetValue(compilation, InstantiableIn)
            : type.TypeKind != TypeKind.Interface || $"{type.ContainingNamespace}" != "System.Collections.Generic" ? []
            : type.Arity == 1
            ? [compilation.CreateArrayTypeSymbol(type.TypeArguments[0]), Collection("List`1"), Collection("HashSet`1")]
            : type.Arity == 2 ? [Collection("Dictionary`2")]
            : [];
        return candidates.OfType<ITypeSymbol>().Where(other =>
            !SymbolEqualityComparer.Default.Equals(other, type) &&
            compilation.ClassifyCommonConversion(other, type) is { IsImplicit: true, IsUserDefined: false } &&
            Symbols.Hindrance(other, compilation) is null);
    }

    private static INamedTypeSymbol[] InstantiableIn(Compilation compilation) =>
    [
        .. Symbols.TypesIn(compilation.Assembly.GlobalNamespace).Where(type =>
            type is { TypeKind: TypeKind.Class
                or TypeKind.Struct, IsAbstract: false, IsStatic: false, IsGenericType: false, IsRefLikeType: false }),
    ];
}

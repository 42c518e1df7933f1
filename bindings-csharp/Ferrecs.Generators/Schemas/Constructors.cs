using System.Globalization;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

namespace Ferrecs.Generators.Schemas;

/// <summary>Picks the constructor that has a type's defaults, as the package's <c>Fallback</c> does.</summary>
internal static class Constructors
{
    public static IMethodSymbol? Plain(INamedTypeSymbol type) =>
        type.InstanceConstructors.FirstOrDefault(
            method => method.Parameters.IsEmpty && !(type.IsValueType && method.IsImplicitlyDeclared));

    /// <summary>The first constructor whose parameters are all for fields, or else the first of all.</summary>
    public static IMethodSymbol? WithParameters(INamedTypeSymbol type, ICollection<string> fields)
    {
        bool IsForField(IParameterSymbol parameter) =>
            fields.Any(name => name.TrimStart('_').Equals(parameter.Name, StringComparison.OrdinalIgnoreCase));

        return type.IsTupleType || type.Name == "ValueTuple" || Shapes.IsEngine(type) ? null : (
            from candidate in type.InstanceConstructors
            let parameters = candidate.Parameters
            where candidate.DeclaredAccessibility is Accessibility.Public or Accessibility.Internal &&
                !parameters.IsEmpty
            where parameters.Length > 1 || !SymbolEqualityComparer.Default.Equals(parameters[0].Type, type)
            where parameters.All(parameter =>
                parameter is { RefKind: RefKind.None, Type.IsRefLikeType: false } && !Symbols.IsPointer(parameter.Type))
            orderby !parameters.All(IsForField)
            select candidate).FirstOrDefault();
    }

    /// <summary>The arguments of a call, which come from a variable <c>arguments</c>.</summary>
    public static string Arguments(IMethodSymbol constructor) =>
        string.Join(", ", constructor.Parameters.Select(parameter =>
    {
        string type = parameter.Type.TypeKind == TypeKind.Dynamic ? "object" : Symbols.Code(parameter.Type);
        object? value = parameter.HasExplicitDefaultValue ? parameter.ExplicitDefaultValue : null;
        return $"arguments.Get<{type}>({Symbols.Literal(parameter.Name)}, " +
            $"{(value is null ? "default" : $"({type})({Constant(value)})")})";
    }));

    private static string Constant(object value) => value switch
    {
        float number => "global::System.BitConverter.Int32BitsToSingle(" +
            $"{BitConverter.ToInt32(BitConverter.GetBytes(number), 0).ToString(CultureInfo.InvariantCulture)})",
        double number => "global::System.BitConverter.Int64BitsToDouble(" +
            $"{BitConverter.DoubleToInt64Bits(number).ToString(CultureInfo.InvariantCulture)})",
        decimal number => $"{number.ToString(CultureInfo.InvariantCulture)}m",
        DateTime time => $"new global::System.DateTime({time.Ticks})",
        _ => SymbolDisplay.FormatPrimitive(value, quoteStrings: true, useHexadecimalNumbers: false),
    };
}

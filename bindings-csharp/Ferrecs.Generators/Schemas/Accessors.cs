using Microsoft.CodeAnalysis;

namespace Ferrecs.Generators.Schemas;

/// <summary>Declares <c>UnsafeAccessor</c> methods, and gives the expressions that call them.</summary>
/// <remarks>
/// For a generic type, .NET 8 binds only an accessor that names the type arguments, and later runtimes only one that
/// has type parameters. An assembly for .NET 8 may run on either, so it gets both.
/// </remarks>
internal sealed class Accessors(Compilation compilation)
{
    private const string Attribute = "global::System.Runtime.CompilerServices.UnsafeAccessor";

    private readonly bool _mayRunOn8 =
        compilation.GetSpecialType(SpecialType.System_Object).ContainingAssembly?.Identity.Version.Major < 9;
    private readonly List<string> _lines = [];

    /// <summary>Why no accessor can reach into the type, or null if one can.</summary>
    public string? Hindrance(INamedTypeSymbol owner)
    {
        ITypeSymbol[] parameters = [.. Symbols.Arguments(owner.OriginalDefinition)];
        return parameters.Select(parameter => parameter.Name).Distinct().Count() < parameters.Length
                ? "two type parameters have one name. Rename one."
            : _mayRunOn8 && Symbols.NamedTypes(owner).Skip(1).Any(inner => inner.IsReferenceType)
                ? ".NET 8 cannot reach the hidden members of a generic type whose arguments include a class. " +
                    "Use internal fields, or target .NET 9 or later."
            : null;
    }

    /// <summary>An expression for the field of <paramref name="argument"/>, as a variable.</summary>
    public string Field(Field field, string argument)
    {
        string Declare(ITypeSymbol type, INamedTypeSymbol owner, string name) =>
            $"[{Attribute}({Attribute}Kind.Field, Name = {Symbols.Literal(field.Symbol.Name)})]\n" +
            $"public static extern ref {Symbols.Code(type)} " +
            $"{name}({(owner.IsValueType ? "ref " : "")}{Symbols.Code(owner)} owner);";

        return Call(field.Owner, "ref ", argument, name => Declare(field.Type, field.Owner, name), name =>
            Declare(field.OpenType, field.Owner.OriginalDefinition, name));
    }

    /// <summary>An expression that calls a constructor.</summary>
    public string Constructor(IMethodSymbol constructor, string arguments)
    {
        static string Declare(IMethodSymbol method, string name) =>
            $"[{Attribute}({Attribute}Kind.Constructor)]\npublic static extern {Symbols.Code(method.ContainingType)} " +
            $"{name}({string.Join(", ", method.Parameters.Select(Parameter))});";

        static string Parameter(IParameterSymbol parameter) =>
            $"{Symbols.Code(parameter.Type)} argument{parameter.Ordinal}";

        return Call(constructor.ContainingType, "", arguments, name => Declare(constructor, name), name =>
            Declare(constructor.OriginalDefinition, name));
    }

    public override string ToString() => string.Join("\n\n", _lines);

    private static string Constraints(ITypeParameterSymbol parameter)
    {
        string?[] all =
        [
            parameter.HasUnmanagedTypeConstraint ? "unmanaged" : parameter.HasValueTypeConstraint
                ? "struct"
                : parameter.HasReferenceTypeConstraint ? "class" : null,
            .. parameter.ConstraintTypes.Select(Symbols.Code),
            parameter.HasConstructorConstraint ? "new()" : null,
        ];
        return string.Join(", ", all.OfType<string>()) is { Length: > 0 } list
            ? $" where {Symbols.Code(parameter)} : {list}"
            : "";
    }

    private string Call(
        INamedTypeSymbol owner, string byRef, string argument, Func<string, string> closed, Func<string, string> open)
    {
        string name = $"Access{_lines.Count}";
        if (!owner.IsGenericType || _mayRunOn8)
        {
            _lines.Add(closed(name));
        }

        if (!owner.IsGenericType)
        {
            return $"{name}({argument})";
        }

        ITypeParameterSymbol[] parameters =
            [.. Symbols.Arguments(owner.OriginalDefinition).Cast<ITypeParameterSymbol>()];
        _lines.Add(
            $"private static class Open{name}<{string.Join(", ", parameters.Select(Symbols.Code))}>" +
            $"{string.Concat(parameters.Select(Constraints))}\n" +
            $"{{\n{SourceFile.Indent(open(name))}\n}}");
        string call =
            $"Open{name}<{string.Join(", ", Symbols.Arguments(owner).Select(Symbols.Code))}>.{name}({argument})";
        return _mayRunOn8
            ? $"(global::System.Environment.Version.Major > 8 ? {byRef}{call} : {byRef}{name}({argument}))"
            : call;
    }
}

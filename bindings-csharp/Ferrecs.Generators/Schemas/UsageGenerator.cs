using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Ferrecs.Generators.Schemas;

/// <summary>
/// Lets files name the types that the source uses as components or resources, and those of referenced libraries.
/// </summary>
[Generator(LanguageNames.CSharp)]
public sealed class UsageGenerator : IIncrementalGenerator
{
    private const string Package = "Ferrecs";

    /// <summary>The classes whose generic methods do not take components.</summary>
    private static readonly HashSet<string> s_otherClasses =
        ["WorldJson", "TypeSchema", "SchemaBuilder", "FieldList", "ConstructorArguments", "Assets"];

    // An editor does not run this step, which has to bind the bodies of methods.
    public void Initialize(IncrementalGeneratorInitializationContext context) =>
        context.RegisterImplementationSourceOutput(context.CompilationProvider, static (output, compilation) =>
        {
            IAssemblySymbol[] references = [.. compilation.SourceModule.ReferencedAssemblySymbols];
            if (Array.Find(references, assembly => assembly.Name == Package) is not { } package ||
                compilation is not CSharpCompilation { LanguageVersion: >= LanguageVersion.CSharp11 })
            {
                return;
            }

            IEnumerable<string?> types =
                Components(compilation, package, output.CancellationToken).Select(type => Name(type, compilation));
            IEnumerable<string> libraries =
                references.Where(UsesPackage).Select(library => Library(library, compilation));
            if (types.OfType<string>().Concat(libraries).Distinct().OrderBy(line => line, StringComparer.Ordinal)
                .ToArray() is { Length: > 0 } lines)
            {
                output.AddSource("Ferrecs.Usage.g.cs", SourceFile.WriteUsage(lines));
            }
        });

    private static bool UsesPackage(IAssemblySymbol library) =>
        library.Modules.Any(module => module.ReferencedAssemblies.Any(reference => reference.Name == Package));

    private static string Library(IAssemblySymbol library, Compilation compilation) =>
        Symbols.TypesIn(library.GlobalNamespace).FirstOrDefault(type =>
            type is
            { IsGenericType: false, CanBeReferencedByName: true, DeclaredAccessibility: Accessibility.Public } &&
            Symbols.Hindrance(type, compilation) is null && IsUnambiguous(type, compilation)) is { } sample
            ? $"Library(typeof({Symbols.Code(sample)}))"
            : $"Library(typeof(FerrecsUsage), {Symbols.Literal(library.Name)})";

    private static bool IsUnambiguous(INamedTypeSymbol type, Compilation compilation) =>
        compilation.GetTypesByMetadataName(Symbols.RuntimeName(type)).Length == 1;

    private static string? Name(ITypeSymbol type, Compilation compilation) =>
        Symbols.NamedTypes(type).Any(inner => inner.IsAnonymousType || inner.TypeKind is TypeKind.Dynamic ||
            Symbols.IsPointer(inner)) || type.IsRefLikeType ? null
        : Symbols.Hindrance(type, compilation) is null ? $"Name<{Symbols.Code(type)}>()"
        : type is INamedTypeSymbol { IsGenericType: false } named &&
            SymbolEqualityComparer.Default.Equals(type.ContainingAssembly, compilation.Assembly)
            ? $"Name(typeof(FerrecsUsage), {Symbols.Literal(Symbols.RuntimeName(named))})"
        : null;

    /// <summary>
    /// A type parameter that is used as a component makes its own method or class one that takes components.
    /// </summary>
    private static HashSet<ITypeSymbol> Components(
        Compilation compilation, IAssemblySymbol package, CancellationToken cancellation)
    {
        var (found, forwarding) = (new HashSet<ITypeSymbol>(SymbolEqualityComparer.Default), new HashSet<ISymbol>(
            SymbolEqualityComparer.Default));
        HashSet<string> names =
        [
            .. Symbols.TypesIn(package.GlobalNamespace).Where(
                type => type.DeclaredAccessibility == Accessibility.Public)
                .SelectMany(type => type.GetMembers().OfType<IMethodSymbol>().Where(method => method.IsGenericMethod)
                    .Append<ISymbol>(type))
                .Where(symbol => symbol is not INamedTypeSymbol { IsGenericType: false })
                .Select(symbol => symbol.Name),
        ];
        while (names.Count > 0)
        {
            (ISymbol[] uses, names) = ([.. Uses(compilation, names, cancellation)], []);
            foreach ((ITypeParameterSymbol parameter, ITypeSymbol argument) in uses.SelectMany(ArgumentsOf))
            {
                if (!forwarding.Contains(parameter) && !TakesComponent(parameter))
                {
                    continue;
                }

                if (argument is ITypeParameterSymbol open && forwarding.Add(open.OriginalDefinition))
                {
                    names.Add(open.ContainingSymbol.Name);
                }
                else if (!Symbols.NamedTypes(argument).Any(inner => inner.TypeKind == TypeKind.TypeParameter))
                {
                    found.Add(argument);
                }
            }
        }

        return found;
    }

    /// <summary>
    /// The package calls such parameters <c>T</c>, <c>C</c>, <c>L</c> or <c>R</c>, perhaps with a number.
    /// </summary>
    private static bool TakesComponent(ITypeParameterSymbol parameter) =>
        parameter.ContainingAssembly?.Name == Package && "TCLR".Contains(parameter.Name.Substring(0, 1)) &&
            parameter.Name.Skip(1).All(char.IsDigit) &&
        !s_otherClasses.Contains(parameter.ContainingType.Name);

    private static IEnumerable<(ITypeParameterSymbol, ITypeSymbol)> ArgumentsOf(ISymbol use) => use switch
    {
        IMethodSymbol method => (method.ReducedFrom ?? method).OriginalDefinition.TypeParameters.Zip(
            method.TypeArguments, (open, given) => (open, given)),
        INamedTypeSymbol { IsUnboundGenericType: false } type =>
            type.OriginalDefinition.TypeParameters.Zip(type.TypeArguments, (open, given) => (open, given)),
        _ => [],
    };

    /// <summary>The methods and generic types with one of these names, wherever the source mentions them.</summary>
    private static IEnumerable<ISymbol> Uses(
        Compilation compilation, HashSet<string> names, CancellationToken cancellation) =>
        from tree in compilation.SyntaxTrees
        let model = compilation.GetSemanticModel(tree)
        from name in tree.GetRoot(cancellation).DescendantNodes().OfType<SimpleNameSyntax>()
        where names.Contains(name.Identifier.ValueText)
        where name is GenericNameSyntax || name.Parent is InvocationExpressionSyntax ||
            name.Parent?.Parent is InvocationExpressionSyntax
        let symbol = model.GetSymbolInfo(name, cancellation).Symbol
        where symbol is not null
        select symbol;
}

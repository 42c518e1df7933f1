using System.Collections.Immutable;
using System.Runtime.CompilerServices;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Ferrecs.Generators.Schemas;

/// <summary>Writes the schemas of <c>[Reflect]</c> types and of all that their fields reach.</summary>
[Generator(LanguageNames.CSharp)]
public sealed class SchemaGenerator : IIncrementalGenerator
{
    private static readonly ConditionalWeakTable<Compilation, Compilation> s_withPrivateMembers = new();

    public void Initialize(IncrementalGeneratorInitializationContext context)
    {
        IncrementalValuesProvider<Survey> surveys = context.SyntaxProvider.ForAttributeWithMetadataName(
            Mark.AttributeName,
            static (node, _) => node is BaseTypeDeclarationSyntax or CompilationUnitSyntax,
            Explore);

        // Warnings have places, which move with every edit. Keeping them apart leaves the source cached.
        context.RegisterSourceOutput(
            surveys.SelectMany(static (survey, _) => survey.Declarations).Collect(), static (output, declarations) =>
        {
            if (!declarations.IsEmpty)
            {
                output.AddSource("Ferrecs.Schemas.g.cs", SourceFile.Write(declarations));
            }
        });
        IncrementalValuesProvider<string?> converted = context.SyntaxProvider.CreateSyntaxProvider(
            static (node, _) => node is SimpleNameSyntax { Identifier.ValueText: "AddSurrogate" },
            static (call, cancellation) =>
                call.SemanticModel.GetSymbolInfo(call.Node, cancellation).Symbol is IMethodSymbol { Arity: 2 } method
                    ? Symbols.Shown(method.TypeArguments[0])
                    : null);
        context.RegisterSourceOutput(surveys.Collect().Combine(converted.Collect()), static (output, both) =>
            Report(output, both.Left, both.Right));
    }

    private static Survey Explore(GeneratorAttributeSyntaxContext context, CancellationToken cancellation)
    {
        Compilation compilation = context.SemanticModel.Compilation;
        var walk = new TypeWalk(compilation, cancellation);
        Survey survey = walk.From(context.TargetSymbol, context.TargetNode);
        if (!walk.NeedsPrivateMembers)
        {
            return survey;
        }

        // The compiler reads the private members of other assemblies only on request, and that is dear.
        compilation = s_withPrivateMembers.GetValue(compilation, static narrow =>
            narrow.WithOptions(narrow.Options.WithMetadataImportOptions(MetadataImportOptions.All)));
        ISymbol target = context.TargetNode is BaseTypeDeclarationSyntax declaration
            ? compilation.GetSemanticModel(declaration.SyntaxTree).GetDeclaredSymbol(declaration, cancellation)!
            : compilation.Assembly;
        return new TypeWalk(compilation, cancellation).From(target, context.TargetNode);
    }

    /// <summary>Nothing is wrong with a type that the source gives a surrogate, or with what lies within it.</summary>
    private static void Report(
        SourceProductionContext output, ImmutableArray<Survey> surveys, ImmutableArray<string?> converted)
    {
        IEnumerable<Finding> clashes =
            from claim in surveys.SelectMany(survey => survey.Claims)
            group claim by claim.Name into rivals
            from later in rivals
            let first = rivals.First()
            where later.Type != first.Type
            select new Finding(
                Rules.NameClash, later.Place, later.Type, $"\"{later.Name}\", which {first.Type} has too");
        IEnumerable<Finding> findings = surveys.SelectMany(survey => survey.Findings)
            .Where(finding => finding.Rule != Rules.Opaque || !converted.Contains(finding.Detail))
            .Where(finding => !finding.Way.Split('\n').Any(converted.Contains))
            .Select(finding => finding with { Way = "" });
        foreach (Finding finding in findings.Concat(clashes).Distinct())
        {
            output.ReportDiagnostic(Diagnostic.Create(finding.Rule, finding.Place, finding.Subject, finding.Detail));
        }
    }
}

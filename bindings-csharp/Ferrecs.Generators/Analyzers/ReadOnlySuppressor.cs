using System.Collections.Immutable;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Diagnostics;

namespace Ferrecs.Generators.Analyzers;

/// <summary>Lets a loop's callback take a component as <c>in</c>, which is how it says that it only reads.</summary>
[DiagnosticAnalyzer(LanguageNames.CSharp)]
public sealed class ReadOnlySuppressor : DiagnosticSuppressor
{
    private static readonly SuppressionDescriptor s_reads = new(
        "FERRECS401", "CS9198", "A Ferrecs loop takes an `in` parameter to mean that the component is only read.");

    /// <inheritdoc/>
    public override ImmutableArray<SuppressionDescriptor> SupportedSuppressions { get; } =
        ImmutableArray.Create(s_reads);

    /// <inheritdoc/>
    public override void ReportSuppressions(SuppressionAnalysisContext context)
    {
        foreach (Diagnostic diagnostic in context.ReportedDiagnostics)
        {
            if (diagnostic.Location.SourceTree is { } tree &&
                tree.GetRoot(context.CancellationToken).FindNode(diagnostic.Location.SourceSpan)
                    .FirstAncestorOrSelf<ArgumentSyntax>() is { } argument &&
                context.GetSemanticModel(tree).GetTypeInfo(argument.Expression, context.CancellationToken)
                    .ConvertedType is { TypeKind: TypeKind.Delegate, ContainingAssembly.Name: "Ferrecs" })
            {
                context.ReportSuppression(Suppression.Create(s_reads, diagnostic));
            }
        }
    }
}

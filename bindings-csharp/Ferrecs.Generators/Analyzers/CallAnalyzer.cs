using System.Collections.Immutable;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Diagnostics;
using Microsoft.CodeAnalysis.Operations;

namespace Ferrecs.Generators.Analyzers;

/// <summary>Shows each call into Ferrecs to every check.</summary>
[DiagnosticAnalyzer(LanguageNames.CSharp)]
public sealed class CallAnalyzer : DiagnosticAnalyzer
{
    private static readonly Check[] s_checks =
    [
        Arguments.CheckStream, Arguments.CheckKey, Arguments.CheckTypes,
        Results.CheckBatch, Results.CheckLock, Results.CheckCopy,
        Surroundings.Check, StaleReferences.Check,
    ];

    private delegate Finding? Check(IInvocationOperation call);

    public override ImmutableArray<DiagnosticDescriptor> SupportedDiagnostics { get; } = ImmutableArray.Create(
        Rules.WildcardStream, Rules.WildcardKey, Rules.RepeatedType, Rules.UnsubmittedBatch,
        Rules.UnreleasedLock, Rules.DroppedResult, Rules.InJob, Rules.UnderLock, Rules.StaleReference);

    public override void Initialize(AnalysisContext context)
    {
        context.EnableConcurrentExecution();
        context.ConfigureGeneratedCodeAnalysis(GeneratedCodeAnalysisFlags.None);
        context.RegisterOperationAction(Inspect, OperationKind.Invocation);
    }

    private static void Inspect(OperationAnalysisContext context)
    {
        if (context.Operation is not IInvocationOperation call || !call.TargetMethod.IsFerrecs())
        {
            return;
        }

        foreach (Check check in s_checks)
        {
            if (check(call) is { } finding)
            {
                SyntaxNode place = call.Syntax is InvocationExpressionSyntax
                { Expression: MemberAccessExpressionSyntax member } ? member.Name : call.Syntax;
                context.ReportDiagnostic(
                    Diagnostic.Create(finding.Rule, place.GetLocation(), call.TargetMethod.Name, finding.Detail));
            }
        }
    }
}

/// <summary>A broken rule. Its message takes the name of the method, and then the detail.</summary>
internal sealed record Finding(DiagnosticDescriptor Rule, string Detail = "");

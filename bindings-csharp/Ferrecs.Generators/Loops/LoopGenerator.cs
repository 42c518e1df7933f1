using System.Collections.Immutable;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;

namespace Ferrecs.Generators.Loops;

/// <summary>Compiles the bodies of <c>For</c>, <c>Job</c> and systems to vector programs and inlined loops.</summary>
[Generator(LanguageNames.CSharp)]
public sealed class LoopGenerator : IIncrementalGenerator
{
    public void Initialize(IncrementalGeneratorInitializationContext context)
    {
        IncrementalValuesProvider<Site> sites = context.SyntaxProvider
            .CreateSyntaxProvider(static (node, _) => IsCandidate(node), static (found, _) => found)
            .Collect()
            .SelectMany(CompileAll);
        context.RegisterSourceOutput(sites, static (output, site) => output.ReportDiagnostic(site.Report));
        context.RegisterImplementationSourceOutput(
            sites.Select(static (site, _) => site.Interception).Where(static found => found is not null).Collect(),
            static (output, interceptions) =>
            {
                int index = 0;
                foreach (string file in Interceptors.WriteFiles(interceptions!))
                {
                    output.AddSource($"Ferrecs.Loops{index++}.g.cs", file);
                }
            });
    }

    /// <summary>An argument of a <c>For</c> or a <c>Job</c> that is a lambda, or may be a struct action.</summary>
    private static bool IsCandidate(SyntaxNode node) =>
        node is ArgumentSyntax
        {
            Expression: var argument,
            Parent.Parent: InvocationExpressionSyntax
            {
                Expression: MemberAccessExpressionSyntax { Name.Identifier.ValueText: "For" or "Job" },
                ArgumentList.Arguments.Count: var count,
            },
        } && (argument is LambdaExpressionSyntax { AttributeLists.Count: > 0 } ||
            ((argument is LambdaExpressionSyntax || count == 1) && Interceptors.AreOn(node.SyntaxTree.Options)));

    /// <summary>Binding the calls takes most of the time, and the compiler would do it on one thread.</summary>
    private static ImmutableArray<Site> CompileAll(
        ImmutableArray<GeneratorSyntaxContext> candidates, CancellationToken cancellation)
    {
        var sites = new Site?[candidates.Length];
        var options = new ParallelOptions { CancellationToken = cancellation };
        Parallel.For(0, sites.Length, options, n => sites[n] = Compile(candidates[n], cancellation));
        return sites.OfType<Site>().ToImmutableArray();
    }

    private static Site? Compile(GeneratorSyntaxContext context, CancellationToken cancellation) =>
        ((ArgumentSyntax)context.Node).Expression is LambdaExpressionSyntax lambda
            ? CompileLambda(context.SemanticModel, lambda, cancellation)
            : CompileAction(
                context.SemanticModel, (InvocationExpressionSyntax)context.Node.Parent!.Parent!, cancellation);

    /// <summary>A struct action is inlined by every compiler, so it has only the vector tier to gain.</summary>
    private static Site? CompileAction(
        SemanticModel model, InvocationExpressionSyntax syntax, CancellationToken cancellation)
    {
        if (model.GetOperation(syntax, cancellation) is not IInvocationOperation call ||
            StructActions.RunOf(call.TargetMethod) is not { } run)
        {
            return null;
        }

        (string? program, string? hindrance) = Try(() => StructActions.Translate(model, call, run, cancellation));
        Diagnostic report = program is null
            ? Diagnostic.Create(Rules.Inlined, LocationOf(syntax), hindrance)
            : Vectorized(syntax, hindrance);
        return SiteOf(model, call.TargetMethod, syntax, (report, program, null), cancellation);
    }

    /// <summary>A call that has a compiled form is intercepted. There is no site if it cannot be.</summary>
    private static Site? SiteOf(
        SemanticModel model, IMethodSymbol method, InvocationExpressionSyntax syntax,
        (Diagnostic Report, string? Program, InlinedLoop? Inlined) made, CancellationToken cancellation) =>
        made is (_, null, null) ? new Site(made.Report)
        : Interceptors.For(model, method, syntax, cancellation) is { } interceptor
            ? new Site(made.Report, new Interception(interceptor, made.Program, made.Inlined, model.IsOptimized()))
            : null;

    private static Location LocationOf(InvocationExpressionSyntax call) =>
        ((MemberAccessExpressionSyntax)call.Expression).Name.GetLocation();

    private static Diagnostic Vectorized(InvocationExpressionSyntax call, string? hindrance) => Diagnostic.Create(
        Rules.Vectorized, LocationOf(call),
        hindrance is null ? "" : $". Rows that reach {hindrance} run one at a time.");

    private static Site? CompileLambda(SemanticModel model, LambdaExpressionSyntax node, CancellationToken cancellation)
    {
        var syntax = (InvocationExpressionSyntax)node.Parent!.Parent!.Parent!;
        if (model.GetOperation(node, cancellation) is not IAnonymousFunctionOperation
            {
                Parent: IDelegateCreationOperation
                {
                    Parent: IArgumentOperation { Parent: IInvocationOperation { TargetMethod: var method } } argument,
                },
            } lambda || method.ContainingAssembly.Name != "Ferrecs" || argument.Parameter?.Name == "uniform")
        {
            return null;
        }

        var call = new LoopCall(model, method, lambda);
        Location location = LocationOf(syntax);
        (string? program, string? notVectorized) =
            call.Obstacle is { } obstacle ? (null, obstacle) : Try(() => Translate(call, cancellation));
        if (notVectorized is not null && lambda.Symbol.GetAttributes()
            .Any(attribute => Types.IsFerrecs(attribute.AttributeClass, "RequireVectorizedAttribute")))
        {
            return new Site(Diagnostic.Create(Rules.Required, location, notVectorized));
        }

        if (!Interceptors.AreOn(node.SyntaxTree.Options))
        {
            return null;
        }

        (InlinedLoop? inlined, string? notInlined) =
            call.Obstacle is not null || (program is not null && !model.IsOptimized())
                ? (null, call.Obstacle)
                : Try<InlinedLoop>(() => (Inliner.Write(call, cancellation), null));
        Diagnostic report =
            program is not null ? Vectorized(syntax, notVectorized)
            : inlined is not null ? Diagnostic.Create(Rules.Inlined, location, notVectorized)
            : Diagnostic.Create(Rules.Delegate, location, notVectorized, notInlined);

        // Unless it is optimized, a loop of the project's is slower than the library's loop over the delegate.
        return SiteOf(model, method, syntax, (report, program, model.IsOptimized() ? inlined : null), cancellation);
    }

    /// <summary>
    /// What a tier makes of a lambda if anything, and the first thing that keeps rows from that tier.
    /// </summary>
    private static (T? Code, string? Hindrance) Try<T>(Func<(T, string?)> compile) where T : class
    {
        try
        {
            return compile();
        }
        catch (UnsupportedException unsupported)
        {
            return (null, unsupported.Message);
        }
    }

    private static (string Program, string? Hindrance) Translate(LoopCall call, CancellationToken cancellation)
    {
        var frame = new Frame(depth: 0);
        // A system's time is its program's uniform.
        if (call.Shared is { } shared)
        {
            frame.Variables[shared] = new Variable(shared.Type, "@0");
        }

        return new Translation(call.Model, cancellation).Run(call.Lambda.Body, frame, call.Components);
    }

    private sealed record Site(Diagnostic Report, Interception? Interception = null);
}

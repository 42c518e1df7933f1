using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;

namespace Ferrecs.Generators.Loops;

/// <summary>Compiles the lambdas of <c>For</c>, <c>Job</c> and systems to vector programs and inlined loops.</summary>
[Generator(LanguageNames.CSharp)]
public sealed class LoopGenerator : IIncrementalGenerator
{
    public void Initialize(IncrementalGeneratorInitializationContext context)
    {
        IncrementalValuesProvider<Site> sites =
            context.SyntaxProvider.CreateSyntaxProvider(static (node, _) => IsCandidate(node), Compile)
                .Where(static site => site is not null)!;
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

    private static bool IsCandidate(SyntaxNode node) =>
        node is LambdaExpressionSyntax
        {
            Parent: ArgumentSyntax
            {
                Parent.Parent: InvocationExpressionSyntax
                {
                    Expression: MemberAccessExpressionSyntax { Name.Identifier.ValueText: "For" or "Job" },
                },
            },
        } lambda && (lambda.AttributeLists.Count > 0 || Interceptors.AreOn(node.SyntaxTree.Options));

    private static Site? Compile(GeneratorSyntaxContext context, CancellationToken cancellation)
    {
        (SemanticModel model, SyntaxNode node) = (context.SemanticModel, context.Node);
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
        Location location = ((MemberAccessExpressionSyntax)syntax.Expression).Name.GetLocation();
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
            call.Obstacle is not null
                ? (null, call.Obstacle)
                : Try<InlinedLoop>(() => (Inliner.Write(call, cancellation), null));
        string note = notVectorized is null ? "" : $". Rows that reach {notVectorized} run one at a time.";
        Diagnostic report =
            program is not null ? Diagnostic.Create(Rules.Vectorized, location, note)
            : inlined is not null ? Diagnostic.Create(Rules.Inlined, location, notVectorized)
            : Diagnostic.Create(Rules.Delegate, location, notVectorized, notInlined);

        // Unless it is optimized, a loop of the project's is slower than the library's loop over the delegate.
        inlined = call.IsOptimized ? inlined : null;
        return program is null && inlined is null ? new Site(report)
            : Interceptors.For(call, syntax, cancellation) is { } interceptor
                ? new Site(report, new Interception(interceptor, program, inlined, call.IsOptimized))
            : null;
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
        if (call.Components.FirstOrDefault(parameter => !parameter.Type.IsUnmanagedType) is { Type: var managed })
        {
            throw new UnsupportedException($"the component {managed.Name}, which is not an unmanaged type");
        }

        var types = new Types(call.Model.Compilation);
        var machine = new Machine(types);
        var frame = new Frame(depth: 0);
        List<Variable> columns = [];
        foreach (IParameterSymbol parameter in call.Components)
        {
            columns.Add(frame.Variables[parameter] = new Variable(parameter.Type, $"@{columns.Count + 1}"));
        }

        // A system's time is its program's uniform.
        if (call.Shared is { } shared)
        {
            frame.Variables[shared] = new Variable(shared.Type, "@0");
        }

        var statements = new Statements(machine, new Members(call.Model, types, cancellation));
        statements.Run(call.Lambda.Body, frame);
        return (machine.Finish(columns), statements.Hindrance);
    }

    private sealed record Site(Diagnostic Report, Interception? Interception = null);
}

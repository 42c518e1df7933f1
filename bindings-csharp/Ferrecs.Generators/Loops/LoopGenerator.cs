using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Operations;

namespace Ferrecs.Generators.Loops;

/// <summary>Compiles the lambdas of <c>For</c>, <c>Job</c> and systems to vector programs for the core.</summary>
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
            sites.Select(static (site, _) => site.Interceptor).Where(static code => code is not null).Collect(),
            static (output, interceptors) =>
            {
                if (!interceptors.IsEmpty)
                {
                    output.AddSource("Ferrecs.Loops.g.cs", Interceptors.WriteFile(interceptors!));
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
        var call = (InvocationExpressionSyntax)node.Parent!.Parent!.Parent!;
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

        bool isRequired = lambda.Symbol.GetAttributes()
            .Any(attribute => Types.IsFerrecs(attribute.AttributeClass, "RequireVectorizedAttribute"));
        Location location = ((MemberAccessExpressionSyntax)call.Expression).Name.GetLocation();
        try
        {
            (string program, string? hindrance) = Translate(model, method, lambda, cancellation);
            if (isRequired && hindrance is not null)
            {
                throw new UnsupportedException(hindrance);
            }

            string note = hindrance is null ? "" : $". Rows that reach {hindrance} run as a delegate.";
            return Interceptors.AreOn(node.SyntaxTree.Options) &&
                Interceptors.For(model, call, method, program, cancellation) is { } interceptor
                ? new Site(Diagnostic.Create(Rules.Vectorized, location, note), interceptor)
                : null;
        }
        catch (UnsupportedException unsupported)
        {
            return new Site(
                Diagnostic.Create(isRequired ? Rules.Required : Rules.Delegate, location, unsupported.Message));
        }
    }

    private static (string Program, string? Hindrance) Translate(
        SemanticModel model, IMethodSymbol method, IAnonymousFunctionOperation lambda, CancellationToken cancellation)
    {
        INamedTypeSymbol owner = method.ContainingType;
        bool isSystem = Types.IsFerrecs(method.ReturnType, "SystemHandle");
        if (!isSystem && owner.Name != "Stream")
        {
            throw new UnsupportedException($"its receiver, which is a {owner.Name} and not a Stream");
        }

        if (owner.TypeArguments.FirstOrDefault(type => !type.IsUnmanagedType) is { } managed)
        {
            throw new UnsupportedException($"the component {managed.Name}, which is not an unmanaged type");
        }

        var types = new Types(model.Compilation);
        var machine = new Machine(types);
        var frame = new Frame(depth: 0);
        IParameterSymbol[] parameters = [.. lambda.Symbol.Parameters];
        List<Variable> columns = [];
        foreach (IParameterSymbol parameter in parameters.Skip(parameters.Length - owner.Arity))
        {
            columns.Add(frame.Variables[parameter] = new Variable(parameter.Type, $"@{columns.Count + 1}"));
        }

        // The first parameter is the uniform, or a system's context, whose time is the uniform.
        if (method.IsGenericMethod || isSystem)
        {
            frame.Variables[parameters[0]] = new Variable(parameters[0].Type, "@0");
        }

        var statements = new Statements(machine, new Members(model, types, cancellation));
        statements.Run(lambda.Body, frame);
        return (machine.Finish(columns), statements.Hindrance);
    }

    private sealed record Site(Diagnostic Report, string? Interceptor = null);
}

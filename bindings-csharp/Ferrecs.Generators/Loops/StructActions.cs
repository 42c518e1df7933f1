using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Operations;

namespace Ferrecs.Generators.Loops;

/// <summary>Translates the <c>Run</c> of a struct action. Its fields are the program's uniform.</summary>
internal static class StructActions
{
    /// <summary>The method that a stream's loop runs for each row, if the call is given a struct action.</summary>
    public static IMethodSymbol? RunOf(IMethodSymbol loop)
    {
        if (loop is not { ContainingAssembly.Name: "Ferrecs", ContainingType.Name: "Stream", Arity: 1 } ||
            loop.TypeArguments[0] is not { TypeKind: TypeKind.Struct } action ||
            loop.TypeParameters[0].ConstraintTypes.FirstOrDefault() is not INamedTypeSymbol body)
        {
            return null;
        }

        ISymbol run = body.OriginalDefinition.Construct([.. loop.ContainingType.TypeArguments]).GetMembers("Run")[0];
        return action.FindImplementationForInterfaceMember(run) as IMethodSymbol;
    }

    /// <exception cref="UnsupportedException">The action cannot be a program.</exception>
    public static (string Program, string? Hindrance) Translate(
        SemanticModel model, IInvocationOperation call, IMethodSymbol run, CancellationToken cancellation)
    {
        bool isCopied = call.TargetMethod.Name == "Job";
        if (!isCopied && !IsOutsideColumns(call.Arguments[0].Value))
        {
            throw new UnsupportedException("an action that may be a component itself");
        }

        var translation = new Translation(model, cancellation);
        var self = new Variable(run.ContainingType, "@0");
        IOperation body = translation.Members.BodyOf(run) ??
            throw new UnsupportedException($"the method {run.ContainingType.Name}.Run, whose code cannot be seen");
        (string Program, string? Hindrance) result = translation.Run(body, new Frame(0, self), [.. run.Parameters]);
        return self.WithFields.Any(own => own.Value is not null) || (isCopied && translation.MayExit && !run.IsReadOnly)
            ? throw new UnsupportedException("an action that may write its own fields")
            : result;
    }

    private static bool IsOutsideColumns(IOperation place) => place switch
    {
        ILocalReferenceOperation local => !local.Local.IsRef,
        IParameterReferenceOperation parameter => parameter.Parameter.RefKind == RefKind.None,
        IFieldReferenceOperation { Field.RefKind: RefKind.None } field =>
            field.Instance is not { Type.IsValueType: true } outer || IsOutsideColumns(outer),
        _ => false,
    };
}

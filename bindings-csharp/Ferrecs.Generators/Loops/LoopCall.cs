using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Operations;

namespace Ferrecs.Generators.Loops;

/// <summary>A call of <c>For</c> or <c>Job</c> with a lambda, and what each of the lambda's parameters is.</summary>
internal sealed class LoopCall(SemanticModel model, IMethodSymbol method, IAnonymousFunctionOperation lambda)
{
    public SemanticModel Model => model;

    public IAnonymousFunctionOperation Lambda => lambda;

    public bool IsSystem { get; } = Types.IsFerrecs(method.ReturnType, "SystemHandle");

    /// <summary>One for each of the stream's types.</summary>
    public IParameterSymbol[] Components { get; } =
        [.. lambda.Symbol.Parameters.Skip(lambda.Symbol.Parameters.Length - method.ContainingType.Arity)];

    /// <summary>The uniform, or a system's context.</summary>
    public IParameterSymbol? Shared => method.IsGenericMethod || IsSystem ? lambda.Symbol.Parameters[0] : null;

    public IParameterSymbol? Entity =>
        lambda.Symbol.Parameters.FirstOrDefault(parameter => Types.IsFerrecs(parameter.Type, "EntityRef"));

    /// <summary>Why no tier can take the call, whatever its lambda does. Null if they can.</summary>
    public string? Obstacle =>
        !IsSystem && method.ContainingType.Name is not ("Stream" or "FilteredStream")
            ? $"its receiver, which is a {method.ContainingType.Name} and not a stream"
        : method.OriginalDefinition.Parameters.Count(parameter => parameter.Type.TypeKind == TypeKind.Delegate) > 1
            ? "the call's second action"
        : !Components.Select(parameter => parameter.Type)
            .SequenceEqual(method.ContainingType.TypeArguments, SymbolEqualityComparer.Default)
            ? "parameters that are not the stream's components"
        : null;
}

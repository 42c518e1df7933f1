using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Operations;

namespace Ferrecs.Generators.Analyzers;

/// <summary>Finds calls that are given something which they always refuse.</summary>
internal static class Arguments
{
    public static Finding? CheckStream(IInvocationOperation call)
    {
        IMethodSymbol method = call.TargetMethod;
        bool refuses = method.Name is "Job" or "Raw" or "Chunks" or "Cascade" ||
            method.ContainingType.Name == "StreamKernels" ||
            (method.Name == "For" && method.Parameters.Any(parameter => parameter.Name == "excluded"));
        if (!refuses || call.Receiver() is not { } stream || !stream.Type.IsStream())
        {
            return null;
        }

        return Origins.Trace(stream, KeepsStreamTypes)
            .Last() is IInvocationOperation { TargetMethod.Name: "Stream" or "Query" } source &&
            source.TargetMethod.IsFerrecs() && WildcardIn(source) is { } wildcard
            ? new Finding(Rules.WildcardStream, wildcard)
            : null;
    }

    public static Finding? CheckKey(IInvocationOperation call) =>
        call.Member() is ("Entity" or "EntityRef" or "EntityChunk", "Ref" or "Read" or "TryRead" or "Write" or "Ensure"
            or "Set") && WildcardIn(call) is { } wildcard
            ? new Finding(Rules.WildcardKey, wildcard)
            : null;

    public static Finding? CheckTypes(IInvocationOperation call) =>
        call.TargetMethod.Name is "SpawnWith" or "AddAll" &&
        call.TargetMethod.TypeArguments.GroupBy(type => type, SymbolEqualityComparer.Default)
            .FirstOrDefault(same => same.Count() > 1) is { } repeated &&
        repeated.First().TypeKind != TypeKind.Error
            ? new Finding(
                Rules.RepeatedType, repeated.First().ToDisplayString(SymbolDisplayFormat.MinimallyQualifiedFormat))
            : null;

    /// <summary>A stream's types and their keys are fixed by the call that has them as type arguments.</summary>
    private static bool KeepsStreamTypes(IOperation step, ISymbol member) =>
        member.Name is "Has" or "HasAny" or "Not" or "Any" or "Where" or
            "IsA" or "IncludeDisabled" or "IncludeAbstract" ||
        member is { Name: "Stream" } and not IMethodSymbol { IsGenericMethod: true };

    private static string? WildcardIn(IInvocationOperation call) => call.Arguments
        .Where(argument => argument.ArgumentKind == ArgumentKind.Explicit &&
            argument.Parameter?.OriginalDefinition.Type.FerrecsName() == "Match")
        .Select(argument =>
            (Origins.Trace(argument.Value, static (_, _) => false).Last() as IPropertyReferenceOperation)?.Property)
        .Where(source => source.IsFerrecs())
        .Select(source => $"{source!.ContainingType.Name}.{source.Name}")
        .FirstOrDefault(name =>
            name is "Match.Any" or "Match.Target" or "Match.Entity" or "Match.Object" or "Entity.Any" or "Link.Any");
}

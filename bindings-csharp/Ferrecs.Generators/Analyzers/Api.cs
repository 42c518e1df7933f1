using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Operations;

namespace Ferrecs.Generators.Analyzers;

/// <summary>Recognises the members of Ferrecs. Types go by their names alone, which covers every arity.</summary>
internal static class Api
{
    public static bool IsFerrecs(this ISymbol? symbol) => symbol?.ContainingAssembly?.Name == "Ferrecs";

    /// <summary>The name of one of Ferrecs' types, or null for any other.</summary>
    public static string? FerrecsName(this ITypeSymbol? type)
    {
        // A game may derive from World.
        while (type is not null && !type.IsFerrecs())
        {
            type = type.BaseType;
        }

        return type?.Name;
    }

    public static bool IsStream(this ITypeSymbol? type) => type.FerrecsName() is "Stream" or "FilteredStream";

    /// <summary>What stands before the dot, for an extension method too.</summary>
    public static IOperation? Receiver(this IInvocationOperation call) =>
        call.TargetMethod.IsExtensionMethod ? call.Argument(0) : call.Instance;

    /// <summary>The type before the dot and the method, as in <c>("World", "Spawn")</c>.</summary>
    public static (string? Type, string Method) Member(this IInvocationOperation call) =>
        (call.Receiver()?.Type.FerrecsName(), call.TargetMethod.Name);

    public static IOperation? Argument(this IInvocationOperation call, int ordinal) =>
        call.Arguments.FirstOrDefault(argument => argument.Parameter?.Ordinal == ordinal)?.Value;
}

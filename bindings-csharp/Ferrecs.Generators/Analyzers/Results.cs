using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Operations;

namespace Ferrecs.Generators.Analyzers;

/// <summary>
/// Finds results that must be used and are not. A result that is passed on, or assigned to <c>_</c>, counts as used.
/// </summary>
internal static class Results
{
    public static Finding? CheckBatch(IInvocationOperation call)
    {
        if (call.TargetMethod.Name != "Batch")
        {
            return null;
        }

        IOperation batch = AfterEdits(call);
        bool forgotten = IsDropped(batch) ||
            (LocalSetTo(batch) is { } local &&
                Origins.UsesOf(local.Symbol, call).All(use => IsDropped(AfterEdits(use))));
        return forgotten ? new Finding(Rules.UnsubmittedBatch) : null;
    }

    public static Finding? CheckLock(IInvocationOperation call)
    {
        if (call.Member() is not ("World", "Lock"))
        {
            return null;
        }

        bool forgotten = IsDropped(call) ||
            (LocalSetTo(call) is { Parent.Parent.Parent: not (IUsingOperation or IUsingDeclarationOperation) } local &&
                !Origins.UsesOf(local.Symbol, call).Any());
        return forgotten ? new Finding(Rules.UnreleasedLock) : null;
    }

    /// <summary>These look like the members of builders, which change their receivers.</summary>
    public static Finding? CheckCopy(IInvocationOperation call) => !IsDropped(call) ? null : call.Member() switch
    {
        ("Stream" or "FilteredStream", "Has" or "HasAny" or "Not" or "Where") =>
            new Finding(Rules.DroppedResult, "stream"),
        ("EntityTemplate", "Needs") => new Finding(Rules.DroppedResult, "template"),
        _ => null,
    };

    private static bool IsDropped(IOperation value) => value.Parent is IExpressionStatementOperation;

    private static IVariableDeclaratorOperation? LocalSetTo(IOperation value) =>
        (value.Parent as IVariableInitializerOperation)?.Parent as IVariableDeclaratorOperation;

    private static IOperation AfterEdits(IOperation batch)
    {
        while (batch.Parent is IInvocationOperation edit && edit.Member() is ("Batch", "Add" or "Remove") &&
            edit.Instance == batch)
        {
            batch = edit;
        }

        return batch;
    }
}

using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.Operations;

namespace Ferrecs.Generators.Analyzers;

/// <summary>
/// Finds calls that a world refuses inside its own runners and locks. Another world would allow them.
/// </summary>
internal static class Surroundings
{
    public static Finding? Check(IInvocationOperation call)
    {
        string? jobRemedy = RemedyInJob(call);
        bool needsUnlocked = NeedsUnlocked(call);
        if (jobRemedy is null && !needsUnlocked)
        {
            return null;
        }

        // A function that is not a runner's own callback may be called at any time, so the search ends at the first.
        for (IOperation inner = call; inner is not ILocalFunctionOperation && inner.Parent is { } outer; inner = outer)
        {
            if (needsUnlocked && outer is IUsingOperation { Resources: var held } &&
                held.DescendantsAndSelf().Take(2).Any(part => LocksWorldOf(part, call)))
            {
                return Locked(call, "the using statement");
            }

            if (inner is IAnonymousFunctionOperation callback)
            {
                return RunnerOf(callback) is not { } runner || !IsOfRunningWorld(call, callback.Symbol, runner) ? null
                    : needsUnlocked ? Locked(call, runner.Member().Type is "Stream" or "FilteredStream"
                        ? runner.TargetMethod.Name
                        : "the system")
                    : runner.TargetMethod.Name == "Job" ? new Finding(Rules.InJob, jobRemedy!)
                    : null;
            }
        }

        return null;
    }

    private static string? RemedyInJob(IInvocationOperation call) => call.Member() switch
    {
        ("World", "Spawn" or "SpawnWith") or ("EntityTemplate", "Spawn") or ("EntityRef", "Duplicate") =>
            "Record the spawn in a CommandBufferPool's Local buffer, or pass it to World.Defer",
        ("World" or "Aspect", "Stream") or ("QueryBuilder", "Stream" or "Compile") =>
            "Make the query or stream before the Job, and use it inside",
        ("World", "SetResource" or "RemoveResource" or "On" or "OnAdd" or "OnSet" or "OnRemove" or "CreateIndex"
            or "CreateSpatialIndex") =>
            "Call it before or after the Job, or pass it to World.Defer",
        _ => null,
    };

    private static bool NeedsUnlocked(IInvocationOperation call) => call.Member() is
        ("World", "GC" or "Progress" or "RunPhase" or "ToJson" or "SaveJson" or "LoadJson" or "LoadJsonFile"
            or "Snapshot" or "Restore") or
        ("Query" or "Stream" or "FilteredStream", "Truncate") or ("Query", "ToJson");

    /// <summary>What a system defers still runs inside the frame, where another frame cannot start.</summary>
    private static Finding Locked(IInvocationOperation call, string holder) => new(
        Rules.UnderLock,
        $"{holder} has locked the world. Call it afterwards, " +
        (call.TargetMethod.Name is "Progress" or "RunPhase"
            ? "outside the world's systems"
            : "or pass it to World.Defer"));

    private static bool LocksWorldOf(IOperation held, IInvocationOperation call) =>
        held is IInvocationOperation locking && locking.TargetMethod.IsFerrecs() &&
            locking.Member() is ("World", "Lock") &&
        Origins.Same(SourceOf(locking.Receiver()), SourceOf(call.Receiver()));

    private static IInvocationOperation? RunnerOf(IAnonymousFunctionOperation callback) =>
        callback.Parent is IDelegateCreationOperation
        {
            Parent: IArgumentOperation
            { Parameter.Name: "action" or "included" or "excluded", Parent: IInvocationOperation runner }
        } &&
        runner.TargetMethod.IsFerrecs() &&
        runner.TargetMethod.Name is "For" or "Job" or "Raw" or "Cascade" or "AddSystem"
            ? runner
            : null;

    private static bool IsOfRunningWorld(IInvocationOperation call, IMethodSymbol callback, IInvocationOperation runner)
    {
        ISymbol? source = SourceOf(call.Receiver());
        if (source is IParameterSymbol parameter && Origins.Same(parameter.ContainingSymbol, callback))
        {
            if (parameter.Type.FerrecsName() is "EntityRef" or "SystemContext")
            {
                return true;
            }

            source = parameter.Ordinal == 0 && runner.TargetMethod.Parameters[0].Name == "uniform"
                ? SourceOf(runner.Argument(0))
                : null;
        }

        return Origins.Same(source, SourceOf(runner.Receiver()));
    }

    /// <summary>
    /// The earliest variable that a world, or a query or the like of it, comes from. Equal sources mean one world.
    /// </summary>
    private static ISymbol? SourceOf(IOperation? value) => Origins.Trace(value, StaysInWorld)
        .Select(step => Origins.FixedVariable(step, out _))
        .LastOrDefault(variable => variable is not null);

    private static bool StaysInWorld(IOperation step, ISymbol member) => member.Name is
        "World" or "All" or "Main" or "Query" or "Stream" or "Compile" or "Template" or "AddSystem" or "Has" or "Not"
            or "Any" or "Where" or "Add" or "Needs" ||
        (member.Name == "Entity" && step.Type.FerrecsName() == "EntityRef");
}

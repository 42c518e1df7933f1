using Microsoft.CodeAnalysis;

namespace Ferrecs.Generators.Analyzers;

/// <summary>
/// The warnings. Each is for code that throws or does nothing, and says what to write instead.
/// </summary>
internal static class Rules
{
    public static readonly DiagnosticDescriptor WildcardStream = Warning(
        "FERRECS001",
        "This runner refuses a wildcard stream",
        "{0} throws, because the stream was made with the wildcard {1}. " +
        "Use For with one callback, or name one key and move the wildcard to a Has term.");

    public static readonly DiagnosticDescriptor WildcardKey = Warning(
        "FERRECS002",
        "This call needs one component, not a wildcard",
        "{0} throws, because {1} is a wildcard. Pass Match.Plain, an entity or a link; Entity.Get reads every match.");

    public static readonly DiagnosticDescriptor RepeatedType = Warning(
        "FERRECS003",
        "One component type is given twice",
        "{0} throws, because an entity holds only one plain {1}. Give each value a type of its own, or remove one.");

    public static readonly DiagnosticDescriptor UnsubmittedBatch = Warning(
        "FERRECS004",
        "The batch is never submitted",
        "This batch changes nothing, because it is never submitted. Call Submit() after its last Add or Remove.");

    public static readonly DiagnosticDescriptor UnreleasedLock = Warning(
        "FERRECS005",
        "The lock is never released",
        "This lock is never released, so the changes that it queues are never applied. Put it in a using statement.");

    public static readonly DiagnosticDescriptor DroppedResult = Warning(
        "FERRECS006",
        "The result of the call is dropped",
        "{0} returns a new {1}, which is dropped here. Assign the result, and use it in place of the original.");

    public static readonly DiagnosticDescriptor InJob = Warning(
        "FERRECS007",
        "This call is refused inside a Job",
        "{0} throws inside a Job of the same world. {1}.");

    public static readonly DiagnosticDescriptor UnderLock = Warning(
        "FERRECS008",
        "This call is refused while the world is locked",
        "{0} throws here, because {1}.");

    public static readonly DiagnosticDescriptor StaleReference = Warning(
        "FERRECS009",
        "A component reference is used after a structural change",
        "{0} moves the entity's components, so '{1}' then refers to a stale copy or to another entity's. " +
        "Finish using '{1}' before this call, or take the reference again after it.");

    private static DiagnosticDescriptor Warning(string id, string title, string message) =>
        new(id, title, message, "Usage", DiagnosticSeverity.Warning, isEnabledByDefault: true);
}

using System.Text;
using Ferrecs.Components;
using Ferrecs.Worlds;

namespace Ferrecs.Interop;

/// <summary>How a native call ended. It is read under the world's guard, and becomes an exception outside it.</summary>
internal sealed class Outcome
{
    private Outcome(Status status) => Status = status;

    public Status Status { get; }

    public ComponentType? Type { get; private init; }

    private Entity Entity { get; init; }

    private Match Match { get; init; }

    private string? Text { get; init; }

    private Exception? Cause { get; init; }

    /// <summary>The failure that <paramref name="status"/> reports, or null.</summary>
    public static Outcome? Of(uint status, WorldCore? world = null) => status == (uint)Status.Ok ? null : Read((Status)status, world);

    private static unsafe Outcome Read(Status status, WorldCore? world)
    {
        Failure failure;
        Native.ferrecs_failure((nint)(&failure));
        return new Outcome(status)
        {
            Entity = new Entity(failure.entity),
            Type = ComponentType.FromToken(failure.token),
            Match = world?.MatchOf(failure.key) ?? default,
            Text = Encoding.UTF8.GetString((byte*)failure.text, (int)failure.text_length),
            Cause = world?.Heap.TakeAllocationFailure(),
        };
    }

    public void Throw(WorldCore? world = null) => throw ToException(world);

    public Exception ToException(WorldCore? world) => Status switch
    {
        Status.Dead => Errors.Dead(Entity),
        Status.Duplicate => Errors.Duplicate(Entity, Type!, Match),
        Status.Missing => Errors.Missing(Entity, Type!, Match),
        Status.Wildcard => Errors.WildcardKey(Type!, Match),
        Status.ForeignTarget => Errors.ForeignTarget(Type!, Match),
        Status.Unowned => Errors.Unowned(Type!.Type),
        Status.TooManyEntities => Errors.TooManyEntities(),
        Status.OutOfMemory => new InsufficientMemoryException(
            "No memory could be had for a column, so the operation changed nothing. Spawn fewer entities, or call World.GC().", Cause),
        _ => new InvalidOperationException(Describe(world)),
    };

    private string Describe(WorldCore? world)
    {
        string component = Type is null ? "" : Errors.Describe(Type, Match);
        string owner = Type is null || world is null ? "" : world.Ownership.AspectOf(Type).Name;
        return Status switch
        {
            Status.WrongAspect => $"{component} is stored in the aspect \"{owner}\", and the query is of another. Use a query of that aspect.",
            Status.OwnedElsewhere => $"{component} is owned by the aspect \"{owner}\" already. Give each type one owner.",
            Status.Frozen => $"This world has stored {component}, and storing a type freezes it in the main aspect. Call Owns before the first Add.",
            Status.NotExcluded => $"The query may match entities that already have {component}. Add Not<{Type}>() to it, or batch with AddConflict.Preserve or Replace.",
            Status.NotRequired => $"The query may match entities without {component}. Add Has<{Type}>() to it, or batch with RemoveConflict.Allow.",
            Status.Overlap => $"{component} is added or removed more than once in one step. Name each component once.",
            Status.Locked => Errors.Locked("This").Message,
            Status.TooManyWorlds => "A process holds at most 255 worlds at once. Dispose one that is no longer needed.",
            Status.TooManyTypes => "A process has at most 65,000 component types. Use fewer, such as one type with keys.",
            _ => $"The Ferrecs core stopped at a fault of its own: {Text}. Please report it.",
        };
    }
}

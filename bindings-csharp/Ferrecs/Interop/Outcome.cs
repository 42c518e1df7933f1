using System.Runtime.ExceptionServices;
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

    private Entity Other { get; init; }

    /// <summary>The position and kind of the buffered command that failed, the path to a bad value, or nothing.</summary>
    private string Place { get; init; } = "";

    /// <summary>The name of the system whose change failed, or nothing.</summary>
    private string System { get; init; } = "";

    private (int Line, int Column) Position { get; init; }

    private Match Match { get; init; }

    private string? Text { get; init; }

    /// <summary>What a callback caught: the column allocator, or a tool's host.</summary>
    private Exception? Cause { get; init; }

    /// <summary>What a locked world's refusal calls the operation.</summary>
    private string Call { get; init; } = "";

    /// <summary>The failure that <paramref name="status"/> reports, or null.</summary>
    public static Outcome? Of(uint status, WorldCore? world = null) => status == (uint)Status.Ok ? null : Read((Status)status, world, "This", null);

    /// <summary>The same for a tool, with the name of the user's call and with what the tool's host has caught.</summary>
    public static Outcome? Of(uint status, WorldCore world, string call, Exception? caught = null) =>
        status == (uint)Status.Ok ? null : Read((Status)status, world, call, caught);

    private static unsafe Outcome Read(Status status, WorldCore? world, string call, Exception? caught)
    {
        Failure failure;
        Native.ferrecs_failure((nint)(&failure));
        return new Outcome(status)
        {
            Entity = new Entity(failure.entity),
            Other = new Entity(failure.other),
            Place = Encoding.UTF8.GetString((byte*)failure.place, (int)failure.place_length),
            System = Encoding.UTF8.GetString((byte*)failure.system, (int)failure.system_length),
            Position = ((int)failure.line, (int)failure.column),
            Type = ComponentType.FromToken(failure.token),
            Match = world?.MatchOf(failure.key) ?? default,
            Text = Encoding.UTF8.GetString((byte*)failure.text, (int)failure.text_length),
            Cause = caught ?? world?.Heap.TakeAllocationFailure(),
            Call = call,
        };
    }

    public void Throw(WorldCore? world = null)
    {
        if (Status == Status.Host && Cause is not null)
        {
            ExceptionDispatchInfo.Throw(Cause);
        }

        throw ToException(world);
    }

    public Exception ToException(WorldCore? world)
    {
        Exception cause = Translate(world);
        string origin = (System.Length == 0 ? "" : $"A change from the system \"{System}\" failed. ") + (Place.Length == 0
            ? ""
            : $"Command {Place}{(Type is null ? "" : $" of {Type}")} in the buffer failed, and those after it were dropped. ");
        return origin.Length == 0 ? cause
            : cause is ObjectDisposedException ? new ObjectDisposedException(null, origin + cause.Message)
            : cause is ArgumentException ? new ArgumentException(origin + cause.Message)
            : cause.GetType() == typeof(InvalidOperationException) ? new InvalidOperationException(origin + cause.Message)
            : cause;
    }

    private Exception Translate(WorldCore? world) => Status switch
    {
        Status.Dead => Errors.Dead(Entity),
        Status.Duplicate => Errors.Duplicate(Entity, Type!, Match),
        Status.Missing => Errors.Missing(Entity, Type!, Match),
        Status.Wildcard => Errors.WildcardKey(Type!, Match),
        Status.ForeignTarget => Errors.ForeignTarget(Type!, Match),
        Status.Unowned => Errors.Unowned(Type!.Type),
        Status.NameTaken => new ArgumentException($"The name \"{Text}\" is taken in this world. Choose another."),
        Status.InvalidTime => Errors.InvalidTime("seconds"),
        Status.Locked => Errors.Locked(Call),
        Status.Removed => new ObjectDisposedException(null, "The system or observer is disposed. Register it again."),
        Status.Format => new WorldFormatException(Text!, Place, Position.Line, Position.Column),
        Status.Unsupported => new NotSupportedException(Text),
        Status.Io => new IOException(Text),
        Status.TooManyEntities => Errors.TooManyEntities(),
        Status.VariantsBehind => new InsufficientMemoryException(
            $"{Entity} has changed, but memory ran out before all its variants had followed. Make those again.", Cause),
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
            Status.ParentCycle => $"{Entity} cannot become a child of {Other}: that would close the cycle {Hierarchy.Family.PathOfCycle(Entity, Other)}. Unparent {Other} first.",
            Status.BaseCycle => $"{Entity} cannot inherit from {Other}, which is that entity or inherits from it: that would close a cycle. Choose another base.",
            Status.NotAbstract => $"{Entity} cannot be a base, because it is not Abstract. Call Add<Abstract>() on it first.",
            Status.BaseInUse => $"{Entity} is a base that has instances, so it stays Abstract. Despawn those first.",
            Status.InUse => $"This world has stored {component} already, or the type is built in. Call Share or ConfigureRelation before the first Add.",
            Status.Runaway => "Observers went on feeding one another, so the rest of their changes were dropped. Give them a condition that ends it.",
            Status.OrderCycle => $"The systems would run in a cycle: {Text}. Drop one of these After or Before calls.",
            Status.OtherPhase => $"The systems {Text} are in different phases. After and Before order systems within one phase.",
            Status.Progressing => "A frame is running already. Call Progress, RunPhase and Run from outside the world's systems.",
            Status.ImportCycle => "A module imports itself, perhaps by way of others. Move what both need into a third module.",
            Status.TooManyWorlds => "A process holds at most 255 worlds at once. Dispose one that is no longer needed.",
            Status.TooManyTypes => "A process has at most 65,000 component types. Use fewer, such as one type with keys.",
            _ => $"The Ferrecs core stopped at a fault of its own: {Text}. Please report it.",
        };
    }
}

using System.Text;

namespace Ferrecs.Engine;

/// <summary>
/// Why a native call failed. It is read under the world's guard, and becomes an exception outside it.
/// </summary>
internal sealed class Failure
{
    private readonly WorldCore? _world;

    /// <summary>Reads the details of this thread's last failed call.</summary>
    public Failure(Status status, WorldCore? world)
    {
        Library.LastFailure(out FailureDetails details);
        (Status, _world, Entity, Other) = (status, world, new Entity(details.entity), new Entity(details.other));
        (Type, Match) = (ComponentType.FromToken(details.token), world?.MatchOf(details.key) ?? default);
        (Text, Place) = (TextAt(details.text, details.text_length), TextAt(details.place, details.place_length));
        System = TextAt(details.system, details.system_length);
        Position = ((int)details.line, (int)details.column);
        Cause = ThreadContext.TakeCaught();
    }

    public Status Status { get; }

    /// <summary>What a locked world's refusal calls the operation.</summary>
    public string Call { get; set; } = "This";

    private ComponentType? Type { get; }

    private Entity Entity { get; }

    private Entity Other { get; }

    /// <summary>
    /// The position and kind of the buffered command that failed, the path to a bad value, or nothing.
    /// </summary>
    private string Place { get; }

    /// <summary>The name of the system whose change failed, or nothing.</summary>
    private string System { get; }

    private (int Line, int Column) Position { get; }

    private Match Match { get; }

    private string Text { get; }

    /// <summary>What a callback of the failed call has caught.</summary>
    private Exception? Cause { get; }

    public Exception ToException()
    {
        Exception cause = Translate();
        string subject = Type is null ? Place : $"{Place} of {Type}";
        string origin = (System.Length == 0 ? "" : $"A change from the system \"{System}\" failed. ") +
            (Place.Length == 0 ? "" : $"Command {subject} in the buffer failed, and those after it were dropped. ");
        return origin.Length == 0 ? cause
            : cause is ObjectDisposedException ? new ObjectDisposedException(null, origin + cause.Message)
            : cause is ArgumentException ? new ArgumentException(origin + cause.Message)
            : cause.GetType() != typeof(InvalidOperationException) ? cause
            : new InvalidOperationException(origin + cause.Message);
    }

    // SAFETY: the library keeps each text of a failure, with that length, until this thread's next one.
    private static unsafe string TextAt(nint text, ulong length) => Encoding.UTF8.GetString((byte*)text, (int)length);

    private Exception Translate() => Status switch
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
        Status.Format => new WorldFormatException(Text, Place, Position.Line, Position.Column),
        Status.Unsupported => new NotSupportedException(Text),
        Status.Io => new IOException(Text),
        Status.TooManyEntities => Errors.TooManyEntities(),
        Status.VariantsBehind => new InsufficientMemoryException(
            $"{Entity} has changed, but memory ran out before all its variants had followed. Make those again.", Cause),
        Status.OutOfMemory => new InsufficientMemoryException(
            "No memory could be had for a column, so the operation changed nothing. " +
            "Spawn fewer entities, or call World.GC().", Cause),
        _ => new InvalidOperationException(Describe()),
    };

    private string Describe()
    {
        string component = Type is null ? "" : Errors.Describe(Type, Match);
        string owner = Type is null || _world is null ? "" : _world.Types.AspectNameOf(Type);
        return Status switch
        {
            Status.WrongAspect =>
                $"{component} is stored in the aspect \"{owner}\", and the query is of another. " +
                "Use a query of that aspect.",
            Status.OwnedElsewhere =>
                $"{component} is owned by the aspect \"{owner}\" already. Give each type one owner.",
            Status.Frozen =>
                $"This world has stored {component}, and storing a type freezes it in the main aspect. " +
                "Call Owns before the first Add.",
            Status.NotExcluded =>
                $"The query may match entities that already have {component}. " +
                $"Add Not<{Type}>() to it, or batch with AddConflict.Preserve or Replace.",
            Status.NotRequired =>
                $"The query may match entities without {component}. " +
                $"Add Has<{Type}>() to it, or batch with RemoveConflict.Allow.",
            Status.Overlap => $"{component} is added or removed more than once in one step. Name each component once.",
            Status.ParentCycle =>
                $"{Entity} cannot become a child of {Other}: " +
                $"that would close the cycle {Tree.PathOfCycle(Entity, Other)}. Unparent {Other} first.",
            Status.BaseCycle =>
                $"{Entity} cannot inherit from {Other}, which is that entity or inherits from it: " +
                "that would close a cycle. Choose another base.",
            Status.NotAbstract =>
                $"{Entity} cannot be a base, because it is not Abstract. Call Add<Abstract>() on it first.",
            Status.BaseInUse => $"{Entity} is a base that has instances, so it stays Abstract. Despawn those first.",
            Status.InUse =>
                $"This world uses {component} already, or the type is built in. " +
                "Call Share or ConfigureRelation before the first Add, and MakeSparse before the first query too.",
            Status.Runaway =>
                "Observers went on feeding one another, so the rest of their changes were dropped. " +
                "Give them a condition that ends it.",
            Status.OrderCycle => $"The systems would run in a cycle: {Text}. Drop one of these After or Before calls.",
            Status.OtherPhase =>
                $"The systems {Text} are in different phases. After and Before order systems within one phase.",
            Status.Progressing =>
                "A frame is running already. Call Progress, RunPhase and Run from outside the world's systems.",
            Status.ImportCycle =>
                "A module imports itself, perhaps by way of others. Move what both need into a third module.",
            Status.TooManyWorlds => "A process holds at most 255 worlds at once. Dispose one that is no longer needed.",
            Status.TooManyTypes =>
                "A process has at most 65,000 component types. Use fewer, such as one type with keys.",
            _ => $"The Ferrecs core stopped at a fault of its own: {Text}. Please report it.",
        };
    }
}

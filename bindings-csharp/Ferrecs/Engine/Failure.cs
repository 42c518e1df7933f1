using System.Text;

namespace Ferrecs.Engine;

/// <summary>
/// Why a native call failed. It is read under the world's guard, and becomes an exception outside it.
/// </summary>
internal sealed class Failure
{
    private readonly WorldCore? _world;
    private readonly FailureDetails _details;

    /// <summary>The native library's <c>Details</c> describes these.</summary>
    private readonly string _text, _place, _system;

    /// <summary>What a callback of the failed call has caught.</summary>
    private readonly Exception? _cause = ThreadContext.TakeCaught();

    private readonly ComponentType? _type;
    private readonly Match _match;

    /// <summary>Reads the details of this thread's last failed call.</summary>
    public Failure(Status status, WorldCore? world)
    {
        Library.LastFailure(out Span<byte> text, out Span<byte> place, out Span<byte> system, out _details);
        (_text, _place, _system) = (TextOf(text), TextOf(place), TextOf(system));
        (_type, _match) = (ComponentType.FromToken(_details.token), world?.MatchOf(_details.key) ?? default);
        (Status, _world) = (status, world);

        static string TextOf(Span<byte> bytes) => Encoding.UTF8.GetString(bytes);
    }

    public Status Status { get; }

    /// <summary>What a locked world's refusal calls the operation.</summary>
    public string Call { get; set; } = "This";

    private Entity Entity => new(_details.entity);

    private Entity Other => new(_details.other);

    public Exception ToException()
    {
        Exception cause = Translate();
        string subject = _type is null ? _place : $"{_place} of {_type}";
        string origin = (_system.Length == 0 ? "" : $"A change from the system \"{_system}\" failed. ") +
            (_place.Length == 0 ? "" : $"Command {subject} in the buffer failed, and those after it were dropped. ");
        return origin.Length == 0 ? cause
            : cause is ObjectDisposedException ? new ObjectDisposedException(null, origin + cause.Message)
            : cause is ArgumentException ? new ArgumentException(origin + cause.Message)
            : cause.GetType() != typeof(InvalidOperationException) ? cause
            : new InvalidOperationException(origin + cause.Message);
    }

    private Exception Translate() => Status switch
    {
        Status.Dead => Errors.Dead(Entity),
        Status.Duplicate => Errors.Duplicate(Entity, _type!, _match),
        Status.Missing => Errors.Missing(Entity, _type!, _match),
        Status.Wildcard => Errors.WildcardKey(_type!, _match),
        Status.ForeignTarget => Errors.ForeignTarget(_type!, _match),
        Status.Unowned => Errors.Unowned(_type!.Type),
        Status.NameTaken => new ArgumentException($"The name \"{_text}\" is taken in this world. Choose another."),
        Status.InvalidTime => Errors.InvalidTime("seconds"),
        Status.Locked => Errors.Locked(Call),
        Status.Removed => new ObjectDisposedException(null, "The system or observer is disposed. Register it again."),
        Status.Format => new WorldFormatException(_text, _place, (int)_details.line, (int)_details.column),
        Status.Unsupported => new NotSupportedException(_text),
        Status.Io => new IOException(_text),
        Status.TooManyEntities => Errors.TooManyEntities(),
        Status.VariantsBehind => new InsufficientMemoryException(
            $"{Entity} has changed, but memory ran out before all its variants had followed. Make those again.",
            _cause),
        Status.OutOfMemory => new InsufficientMemoryException(
            "No memory could be had for a column, so the operation changed nothing. " +
            "Spawn fewer entities, or call World.GC().", _cause),
        _ => new InvalidOperationException(Describe()),
    };

    private string Describe()
    {
        string component = _type is null ? "" : Errors.Describe(_type, _match);
        string owner = _type is null || _world is null ? "" : _world.Types.AspectNameOf(_type);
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
                $"Add Not<{_type}>() to it, or batch with AddConflict.Preserve or Replace.",
            Status.NotRequired =>
                $"The query may match entities without {component}. " +
                $"Add Has<{_type}>() to it, or batch with RemoveConflict.Allow.",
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
            Status.OrderCycle => $"The systems would run in a cycle: {_text}. Drop one of these After or Before calls.",
            Status.OtherPhase =>
                $"The systems {_text} are in different phases. After and Before order systems within one phase.",
            Status.Progressing =>
                "A frame is running already. Call Progress, RunPhase and Run from outside the world's systems.",
            Status.ImportCycle =>
                "A module imports itself, perhaps by way of others. Move what both need into a third module.",
            Status.TooManyWorlds => "A process holds at most 255 worlds at once. Dispose one that is no longer needed.",
            Status.TooManyTypes =>
                "A process has at most 65,000 component types. Use fewer, such as one type with keys.",
            _ => $"The Ferrecs core stopped at a fault of its own: {_text}. Please report it.",
        };
    }
}

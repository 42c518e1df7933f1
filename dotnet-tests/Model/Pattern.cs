namespace Ferrecs.Tests.Model;

/// <summary>A <see cref="Ferrecs.Match"/> on one type, beside the model's own idea of what it selects.</summary>
internal sealed record Pattern(Kind Kind, Match Match, Func<Slot, bool> AcceptsKey)
{
    public static Pattern Exactly(Slot slot) => new(slot.Kind, slot.Match, other => other == slot);

    public static Pattern[] Wildcards(Kind kind) =>
    [
        new(kind, Match.Any, _ => true),
        new(kind, Match.Target, slot => slot.Target is not null || slot.Linked is not null),
        new(kind, Match.Entity, slot => slot.Target is not null),
        new(kind, Match.Object, slot => slot.Linked is not null),
    ];

    public bool Selects(Slot slot) => slot.Kind == Kind && AcceptsKey(slot);

    public override string ToString() => $"{Kind}({Match})";
}

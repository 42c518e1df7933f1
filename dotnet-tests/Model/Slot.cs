namespace Ferrecs.Tests.Model;

/// <summary>A component's identity: its type and at most one of a relation target and a linked object.</summary>
internal readonly record struct Slot(Kind Kind, Entity? Target = null, Team? Linked = null)
{
    public Match Match => Linked is not null ? Match.Link(Linked) : Target ?? Match.Plain;

    public bool IsPlain => Target is null && Linked is null;

    public bool IsValueless => Linked is not null || Kind == Kind.Mark || Kind == Kind.Chill;

    /// <summary>Whether both are relations of the exclusive type, of which an entity has at most one.</summary>
    public bool Excludes(Slot other) =>
        Kind == Kind.Seat && other.Kind == Kind.Seat && Target is not null && other.Target is not null;

    public override string ToString() => $"{Kind}({Target}{Linked?.Name})";
}

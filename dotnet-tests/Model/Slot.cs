namespace Ferrecs.Tests.Model;

/// <summary>A component's identity: its type and at most one of a relation target and a linked object.</summary>
internal readonly record struct Slot(Kind Kind, Entity? Target = null, Team? Linked = null)
{
    public Match Match => Linked is not null ? Match.Link(Linked) : Target ?? Match.Plain;

    public override string ToString() => $"{Kind}({Target}{Linked?.Name})";
}

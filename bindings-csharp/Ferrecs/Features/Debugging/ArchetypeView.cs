using System.Diagnostics;

namespace Ferrecs.Debugging;

/// <summary>One archetype's types, and a copy of its entities.</summary>
[DebuggerDisplay("{Size,nq}", Name = "{Label,nq}")]
internal sealed class ArchetypeView(string aspect, string[] types, Entity[] entities)
{
    [DebuggerBrowsable(DebuggerBrowsableState.Never)]
    public string Label { get; } = aspect == "main" ? Peek.Line(types) : $"{aspect} {Peek.Line(types)}";

    [DebuggerBrowsable(DebuggerBrowsableState.Never)]
    public string Size => Peek.Entities(Entities.Length);

    public string[] Types { get; } = types;

    public Entity[] Entities { get; } = entities;
}

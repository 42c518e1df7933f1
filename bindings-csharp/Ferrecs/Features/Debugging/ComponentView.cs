using System.Diagnostics;

namespace Ferrecs.Debugging;

/// <summary>A copy of one component or resource, which a debugger lists under its type and key.</summary>
[DebuggerDisplay("{Value}", Name = "{Label,nq}")]
internal sealed class ComponentView(string label, object? value)
{
    [DebuggerBrowsable(DebuggerBrowsableState.Never)]
    public string Label { get; } = label;

    [DebuggerBrowsable(DebuggerBrowsableState.RootHidden)]
    public object? Value { get; } = value;
}

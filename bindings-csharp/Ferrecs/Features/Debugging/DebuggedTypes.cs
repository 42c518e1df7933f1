using System.Diagnostics;
using Ferrecs.Debugging;

namespace Ferrecs;

[DebuggerDisplay("{DebuggerText,nq}")]
[DebuggerTypeProxy(typeof(EntityView))]
public readonly partial record struct Entity
{
    [DebuggerBrowsable(DebuggerBrowsableState.Never)]
    internal string DebuggerText => EntityView.Summarize(this);
}

[DebuggerDisplay("{DebuggerText,nq}")]
[DebuggerTypeProxy(typeof(EntityView))]
public readonly ref partial struct EntityRef
{
    [DebuggerBrowsable(DebuggerBrowsableState.Never)]
    internal string DebuggerText => EntityView.Summarize(Entity);
}

[DebuggerDisplay("{DebuggerText,nq}")]
[DebuggerTypeProxy(typeof(WorldView))]
public partial class World
{
    [DebuggerBrowsable(DebuggerBrowsableState.Never)]
    internal string DebuggerText => WorldView.Summarize(this);
}

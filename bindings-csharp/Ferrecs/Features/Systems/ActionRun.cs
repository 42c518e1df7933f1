using System.Runtime.CompilerServices;

namespace Ferrecs.Systems;

/// <summary>A system that is one call for each run.</summary>
internal sealed class ActionRun(WorldCore world, SystemAction action) : SystemRun(world)
{
    protected override int Execute()
    {
        var context = new SystemContext(this, in Unsafe.NullRef<Entity>());
        action(in context);
        return TakeLoopRows();
    }
}

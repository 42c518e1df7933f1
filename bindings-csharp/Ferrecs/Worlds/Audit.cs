using System.Text;
using Ferrecs.Interop;

namespace Ferrecs.Worlds;

/// <summary>The check of a world's invariants, which tests make between calls.</summary>
internal static class Audit
{
    /// <summary>Describes the first broken invariant, or gives null.</summary>
    public static unsafe string? Of(World facade)
    {
        const int Room = 512;
        WorldCore world = facade.Core;
        byte* text = stackalloc byte[Room];
        using Guard guard = world.Enter();
        int length = (int)Native.ferrecs_world_audit(world.Handle, (nint)text, Room);
        return length > 0 ? Encoding.UTF8.GetString(text, length)
            : world.Locks.Runners < 0 || (world.Locks.Runners > 0 && !world.Locks.IsLocked) ? "the running loops are miscounted"
            : null;
    }
}

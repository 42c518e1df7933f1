namespace Ferrecs.Snapshots;

/// <summary>Tells observers of the removal of every component, before a world's entities are replaced.</summary>
internal static class Replacement
{
    /// <summary>Calls them under one lock, and gives the guard under which that lock was released.</summary>
    /// <remarks>
    /// The caller replaces the entities before it leaves the guard, which drops what the observers queued.
    /// </remarks>
    /// <param name="world">The world.</param>
    /// <param name="call">What the refusal of a locked world calls the operation.</param>
    /// <param name="observed">Takes what observers throw.</param>
    public static WorldAccess Announce(WorldCore world, string call, ref List<Exception>? observed)
    {
        using (WorldAccess begin = world.Enter())
        {
            RefuseUnlessAtRest(begin, call);
            world.Locks.Runners += begin.BeginReplacement() ? 1 : 0;
        }

        while (true)
        {
            try
            {
                world.Locks.Flush(null, observed: observed);
            }
            catch (Exception thrown)
            {
                observed = [thrown];
            }

            WorldAccess access = world.Enter();
            if (access.EndReplacement())
            {
                world.Locks.Runners--;
                return access;
            }

            access.Dispose();
        }
    }

    /// <summary>User code has run since the world was checked, and other threads may have.</summary>
    public static void RefuseUnlessAtRest(WorldAccess access, string call)
    {
        access.World.RefuseIfDisposed();
        if (access.IsLocked())
        {
            throw Errors.Locked(call);
        }
    }
}

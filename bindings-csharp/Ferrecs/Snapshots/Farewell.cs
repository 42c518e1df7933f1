using Ferrecs.Interop;
using Ferrecs.Observers;
using Ferrecs.Worlds;

namespace Ferrecs.Snapshots;

/// <summary>Tells observers of the removal of every component, before a world's entities are replaced.</summary>
internal static class Farewell
{
    /// <summary>Calls them under one lock, and gives the guard under which that lock was released.</summary>
    /// <remarks>The caller replaces the entities before it leaves the guard, which drops what the observers queued.</remarks>
    /// <param name="world">The world.</param>
    /// <param name="call">What the refusal of a locked world calls the operation.</param>
    /// <param name="observed">Takes what observers throw.</param>
    public static unsafe Guard Run(WorldCore world, string call, ref List<Exception>? observed)
    {
        using (world.Enter())
        {
            RefuseUnlessAtRest(world, call);
            Outcome.Of(Native.ferrecs_farewell_begin(world.Handle))?.Throw();
            world.Locks.Runners++;
        }

        while (true)
        {
            // SAFETY: the core writes one Firing into the local.
            Firing due;
            Guard guard = world.Enter();
            Native.ferrecs_farewell_next(world.Handle, (nint)(&due));
            if (due.entity == 0)
            {
                world.Locks.Runners--;
                return guard;
            }

            Observer? observer;
            using (guard)
            {
                observer = ObserverTable.Of(world).Prepare(due);
            }

            try
            {
                observer?.Fire(world, due);
            }
            catch (Exception failure)
            {
                (observed ??= []).Add(failure);
            }
        }
    }

    /// <summary>User code has run since the world was checked, and other threads may have. Needs the guard.</summary>
    public static void RefuseUnlessAtRest(WorldCore world, string call)
    {
        world.RefuseIfDisposed();
        if (world.Locks.IsLocked)
        {
            throw Errors.Locked(call);
        }
    }
}

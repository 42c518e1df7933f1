using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>The call that a quick change makes to the only observer of a type.</summary>
/// <remarks>
/// The world has to be locked meanwhile. Many observers never enter it, so that lock is a pending call until somebody
/// does.
/// </remarks>
internal struct ObserverCall
{
    private Entity _entity;

    /// <summary>The token of the type that the observer hears of.</summary>
    private uint _token;

    /// <summary>Whether that type goes after the call.</summary>
    private bool _removes;

    /// <summary>Leaves the guard, calls the observer that the outcome names, and finishes the change.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static bool Make(WorldAccess access, Entity entity, QuickOutcome outcome, uint removed)
    {
        WorldCore world = access.World;
        if ((outcome & QuickOutcome.Notices) != 0)
        {
            Notices.Apply(access);
        }

        Observer observer = world.Observers.Find(access, (uint)outcome / (uint)QuickOutcome.Observer);
        world.Pending.Observer =
            new ObserverCall { _entity = entity, _token = observer.Token, _removes = removed != 0 };
        world.Pending.Kind = PendingCall.LockForObserver;
        access.Exit();
        try
        {
            observer.Fire(world, default(Firing) with { entity = entity.ToRaw(), key = KeyBits.Plain });
        }
        catch (Exception thrown)
        {
            world.Locks.Flush(null, release: true, first: thrown);
        }

        // A locked world makes no quick change, so a lock that is pending now is still this call's.
        if (world.TryEnterUnflushed(out WorldAccess again))
        {
            if (world.Pending.Kind == PendingCall.LockForObserver)
            {
                world.Pending.Kind = PendingCall.None;
                QuickOutcome rest = removed == 0 ? QuickOutcome.Done : again.QuickRemoveAnnounced(entity, removed);
                return QuickChange.Finish(again, entity, rest);
            }

            again.Exit();
        }

        Unlock(world);
        return true;
    }

    /// <summary>Takes the lock that was put off.</summary>
    public readonly void Lock(WorldAccess access)
    {
        access.LockForObserver(_entity, _token, _removes);
        access.World.Locks.Runners++;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Unlock(WorldCore world)
    {
        WorldAccess access = world.Enter();
        world.Locks.Runners--;
        QuickOutcome outcome = access.UnlockAfterObserver();
        QuickChange.Finish(
            access, default, world.Locks.HasUnlockWork(access) ? outcome | QuickOutcome.Watched : outcome);
    }
}

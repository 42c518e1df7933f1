using System.Runtime.CompilerServices;
using Ferrecs.Entities;
using Ferrecs.Interop;
using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.Observers;

/// <summary>The call that a quick change makes to the only observer of a type.</summary>
/// <remarks>The world has to be locked meanwhile. Many observers never enter it, so that lock is a <see cref="Debt"/> until somebody does.</remarks>
internal unsafe struct ObserverCall
{
    private Entity _entity;

    /// <summary>The token of the type that the observer hears of.</summary>
    private uint _token;

    /// <summary>Whether that type goes after the call.</summary>
    private bool _removes;

    /// <summary>Leaves the guard, calls the observer that the outcome names, and finishes the change.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static bool Make(WorldCore world, ThreadContext thread, Entity entity, uint outcome, ulong place, uint removed)
    {
        if ((outcome & QuickChange.Pending) != QuickChange.Done)
        {
            Notices.Apply(world);
        }

        Observer observer = world.Observers!.Find(outcome >> 2);
        world.ObserverCall = new ObserverCall { _entity = entity, _token = observer.Token, _removes = removed != 0 };
        world.Debt = Debt.Lock;
        thread.Busy = 0;
        try
        {
            observer.FireAt(world, entity, place);
        }
        catch (Exception thrown)
        {
            world.Locks.Drain(null, release: true, first: thrown);
        }

        // A locked world makes no quick change, so a lock that is owed now is still this call's.
        if (world.TryEnterInDebt(out ThreadContext? entered))
        {
            if (world.Debt == Debt.Lock)
            {
                world.Debt = Debt.None;
                if (removed != 0)
                {
                    return QuickChange.Leave(world, entered, entity, Native.ferrecs_remove_announced_quick(world.Handle, entity.ToRaw(), removed));
                }

                entered.Busy = 0;
                return true;
            }

            entered.Busy = 0;
        }

        Resume(world);
        return true;
    }

    /// <summary>Takes the lock that is owed. Needs the guard.</summary>
    public readonly void Hold(WorldCore world)
    {
        Native.ferrecs_hold_quick(world.Handle, _entity.ToRaw(), _token, _removes ? 1u : 0u);
        world.Locks.Runners++;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void Resume(WorldCore world)
    {
        Guard guard = world.Enter();
        world.Locks.Runners--;
        uint outcome = Native.ferrecs_resume_quick(world.Handle);
        if (outcome != QuickChange.Done)
        {
            Notices.Apply(world);
        }

        bool pending = outcome == QuickChange.Pending || world.Locks.HasChores;
        guard.Dispose();
        if (pending)
        {
            world.Locks.Drain(null);
        }
    }
}

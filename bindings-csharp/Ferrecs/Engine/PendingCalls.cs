using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>The native calls that can be put off, since nobody can tell until the world is next entered.</summary>
internal enum PendingCall
{
    None,

    /// <summary>Locks the world for a loop or a system. One that never enters the world needs no call at all.</summary>
    Lock,

    /// <summary>Tells the core how many <see cref="ReservedRows"/> were taken.</summary>
    ConfirmSpawns,

    /// <summary>Locks the world for the <see cref="ObserverCall"/> that is running.</summary>
    LockForObserver,
}

/// <summary>The call that a world has put off, if any, and its arguments. Only the guard's holder changes it.</summary>
internal struct PendingCalls()
{
    public PendingCall Kind;

    /// <summary>How many locks are pending.</summary>
    public int Locks;
    public SpawnBurst Burst = new();
    public ObserverCall Observer;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Flush(WorldAccess access)
    {
        if (Kind != PendingCall.None)
        {
            Make(access);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Make(WorldAccess access)
    {
        if (Kind == PendingCall.Lock)
        {
            for (; Locks > 0; Locks--)
            {
                access.TakeLock();
            }
        }
        else if (Kind == PendingCall.ConfirmSpawns)
        {
            Burst.Confirm(access);
        }
        else
        {
            Observer.Lock(access);
        }

        Kind = PendingCall.None;
    }
}

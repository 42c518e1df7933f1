using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using Ferrecs.Interop;

namespace Ferrecs.Worlds;

/// <summary>Owns a native world, and lets one thread at a time into it.</summary>
/// <remarks>
/// <para>
/// An atomic instruction would cost as much as a spawn, so the guard favours one thread. That thread writes
/// <see cref="ThreadContext.Busy"/> and then reads <see cref="_favoured"/>. Any other takes a monitor, clears
/// <see cref="_favoured"/>, fences every processor, and waits for the favoured one to leave. After that all take
/// turns at the monitor, until one thread has been alone for long enough to be favoured again.
/// </para>
/// <para>
/// A thread-local lookup would cost as much again, so the favoured thread is recognised by the address of its stack.
/// </para>
/// <para>
/// No user code runs under the guard, and it is not re-entrant. The finalizer takes it too, which a
/// <c>SafeHandle</c> would not do: a call made from another finalizer gets an exception, not freed memory.
/// </para>
/// </remarks>
internal abstract class GuardedWorld
{
    private const int TurnsBeforeFavour = 256;

    private volatile ThreadContext? _favoured = ThreadContext.Current;
    private ThreadContext? _lastVisitor;
    private int _turns;

    unsafe ~GuardedWorld()
    {
        Finalizer.Run(this, &Body);

        static void Body(GuardedWorld self) => self.Release();
    }

    public nint Handle { get; protected set; }

    /// <summary>A disposed world favours nobody, so no quick path has to test this.</summary>
    public bool IsDisposed { get; private set; }

    /// <summary>What the core has yet to hear of. Whoever enters tells it first, except by <see cref="TryEnterInDebt"/>.</summary>
    public Debt Debt { get; set; }

    /// <summary>Enters if this thread is the favoured one. It leaves by clearing <see cref="ThreadContext.Busy"/> of <paramref name="thread"/>.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool TryEnter([NotNullWhen(true)] out ThreadContext? thread)
    {
        if (!TryEnterInDebt(out thread))
        {
            return false;
        }

        Settle();
        return true;
    }

    /// <summary>The same, but the caller must <see cref="Settle"/> before any native call.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool TryEnterInDebt([NotNullWhen(true)] out ThreadContext? thread)
    {
        thread = _favoured;
        if (thread is null || !thread.IsCurrent)
        {
            return false;
        }

        thread.Busy = Handle;
        if (_favoured == thread)
        {
            return true;
        }

        thread.Busy = 0;
        return false;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Guard Enter() => TryEnter(out ThreadContext? thread) ? new Guard(thread, null) : new Guard(TakeTurn(), this);

    /// <summary>Enters unless somebody, this thread included, is inside. A debugger must not wait: it has frozen the others.</summary>
    public bool TryEnterWithoutWaiting(out Guard guard)
    {
        ThreadContext thread = ThreadContext.Current;
        guard = default;
        if (thread.Busy != 0 || Monitor.IsEntered(this) || !Monitor.TryEnter(this))
        {
            return false;
        }

        ThreadContext? favoured = _favoured;
        if (favoured is not null && favoured != thread)
        {
            _favoured = null;
            Interlocked.MemoryBarrierProcessWide();
        }

        if (Handle == 0 || favoured?.Busy == Handle)
        {
            _favoured = favoured;
            Monitor.Exit(this);
            return false;
        }

        Settle();
        guard = new Guard(thread, this);
        return true;
    }

    /// <summary>Needs the guard.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Settle()
    {
        if (Debt != Debt.None)
        {
            Pay();
        }
    }

    public void EndTurn(ThreadContext thread)
    {
        if (_turns >= TurnsBeforeFavour && !IsDisposed)
        {
            (_favoured, _turns) = (thread, 0);
        }

        Monitor.Exit(this);
    }

    /// <summary>Call it while holding the guard from <see cref="EnterForGood"/>.</summary>
    protected void MarkDisposed() => IsDisposed = true;

    /// <summary>Enters by the monitor even on the favoured thread, which ends its favour.</summary>
    protected Guard EnterForGood() => new(TakeTurn(), this);

    /// <summary>Tells the core of the <see cref="Debt"/>, and clears it.</summary>
    protected abstract void Pay();

    protected abstract void OnFreed();

    [MethodImpl(MethodImplOptions.NoInlining)]
    private ThreadContext TakeTurn()
    {
        ThreadContext thread = ThreadContext.Current;
        Monitor.Enter(this);
        if (Handle == 0)
        {
            Monitor.Exit(this);
            throw new ObjectDisposedException(nameof(World), "The world has been finalized. Do not use it from a finalizer.");
        }

        if (_favoured is { } favoured)
        {
            _favoured = null;
            if (favoured != thread)
            {
                Interlocked.MemoryBarrierProcessWide();
                while (favoured.Busy == Handle)
                {
                    Thread.Yield();
                }
            }
        }

        Settle();
        _turns = _lastVisitor == thread ? _turns + 1 : 0;
        return _lastVisitor = thread;
    }

    private void Release()
    {
        if (Handle != 0)
        {
            using Guard guard = Enter();
            IsDisposed = true;
            Native.ferrecs_world_free(Handle);
            Handle = 0;
        }

        OnFreed();
    }
}

/// <summary>A native call that is put off, since nobody can tell until the world is next entered.</summary>
internal enum Debt
{
    None,

    /// <summary>The confirmation of a <see cref="Entities.Booking"/>.</summary>
    Spawns,

    /// <summary>The lock for an <see cref="Observers.ObserverCall"/>.</summary>
    Lock,
}

/// <summary>One thread's stay in a world.</summary>
internal readonly ref struct Guard(ThreadContext thread, GuardedWorld? monitored)
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Dispose()
    {
        if (monitored is null)
        {
            thread.Busy = 0;
        }
        else
        {
            monitored.EndTurn(thread);
        }
    }
}

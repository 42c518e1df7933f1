using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>A biased lock, which lets one thread at a time into a world or a command buffer.</summary>
/// <remarks>
/// An atomic instruction would cost as much as a spawn, so the guard is biased to one thread. That thread writes
/// <see cref="ThreadContext.Busy"/> and then reads <see cref="_biased"/>. Any other takes a monitor, clears
/// <see cref="_biased"/>, fences every processor, and waits for the biased one to leave. After that all take turns
/// at the monitor, until one thread has been alone for long enough to get the bias.
/// No user code runs under a guard, and it is not re-entrant.
/// </remarks>
/// <param name="turnsBeforeBias">How many turns in a row earn a thread the bias.</param>
internal struct Guard(int turnsBeforeBias)
{
    private static long s_guards;

    private readonly nint _mark = (nint)Interlocked.Increment(ref s_guards);
    private readonly object _monitor = new();
    private volatile ThreadContext? _biased = ThreadContext.Current;
    private ThreadContext? _lastVisitor;
    private int _turns;

    /// <summary>While this is set, every entry goes through the monitor. Set it during a turn.</summary>
    public bool RefusesBias { get; set; }

    /// <summary>
    /// Enters if this thread has the bias, and gives the context whose <see cref="ThreadContext.Busy"/> it clears to
    /// leave.
    /// </summary>
    /// <param name="mayCall">False declines sooner than make a call, which would cost the caller registers.</param>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly ThreadContext? EnterBiased(bool mayCall = true) =>
        _biased is { IsKnownCurrent: true } thread ? Mark(thread)
        : mayCall ? EnterFrom(ThreadContext.Page)
        : null;

    /// <summary>Enters through the monitor and revokes the bias. It leaves by <see cref="EndTurn"/>.</summary>
    /// <param name="waits">If false, it gives false when any thread, this one included, is inside.</param>
    public bool TryTakeTurn(bool waits)
    {
        ThreadContext thread = ThreadContext.Current;
        if ((!waits && Monitor.IsEntered(_monitor)) || !Monitor.TryEnter(_monitor, waits ? Timeout.Infinite : 0))
        {
            return false;
        }

        if (_biased is { } biased)
        {
            _biased = null;
            if (biased != thread)
            {
                Interlocked.MemoryBarrierProcessWide();
            }

            while (waits && biased != thread && biased.Busy == _mark)
            {
                Thread.Yield();
            }

            if (!waits && biased.Busy == _mark)
            {
                _biased = biased;
                Monitor.Exit(_monitor);
                return false;
            }
        }

        (_turns, _lastVisitor) = (_lastVisitor == thread ? _turns + 1 : 0, thread);
        return true;
    }

    public void EndTurn()
    {
        if (_turns >= turnsBeforeBias && !RefusesBias)
        {
            (_biased, _turns) = (_lastVisitor, 0);
        }

        Monitor.Exit(_monitor);
    }

    /// <summary>Gives up the bias if this thread has it, which spares the next thread a fence.</summary>
    public void YieldBias()
    {
        lock (_monitor)
        {
            _biased = _biased?.Recognises(ThreadContext.Page) == true ? null : _biased;
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private readonly ThreadContext? EnterFrom(nuint page) =>
        _biased is { } thread && thread.Recognises(page) ? Mark(thread) : null;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private readonly ThreadContext? Mark(ThreadContext thread)
    {
        thread.Busy = _mark;
        if (_biased == thread)
        {
            return thread;
        }

        thread.Busy = 0;
        return null;
    }
}

using System.Runtime.CompilerServices;

namespace Ferrecs.Commands;

/// <summary>
/// A command buffer's <see cref="Guard"/>. It refuses a second thread, where a world's would have it wait.
/// </summary>
internal struct BufferGuard()
{
    private Guard _guard = new(turnsBeforeBias: 0);

    public bool IsDisposed { get; private set; }

    /// <summary>Runs no user code and enters no world until the result is disposed.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Hold Enter() => new(_guard.EnterBiased() ?? EnterSlowly());

    /// <summary>Enters if that takes no call.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly bool TryEnter(out Hold hold)
    {
        ThreadContext? thread = _guard.EnterBiased(mayCall: false);
        hold = new Hold(thread!);
        return thread is not null;
    }

    /// <summary>Keeps everybody out until <see cref="Open"/> or, if <paramref name="forGood"/>, from now on.</summary>
    public void Close(bool forGood = false)
    {
        TakeTurn();
        (_guard.RefusesBias, IsDisposed) = (true, forGood);
        _guard.EndTurn();
    }

    public void Open() => _guard.RefusesBias = false;

    public void YieldBias() => _guard.YieldBias();

    public readonly void RefuseIfClosed()
    {
        if (_guard.RefusesBias)
        {
            throw Closed();
        }
    }

    private readonly Exception Closed() => IsDisposed
        ? new ObjectDisposedException(nameof(CommandBuffer))
        : new InvalidOperationException(
            "The command buffer is being flushed. Record in another one, or change the world directly.");

    [MethodImpl(MethodImplOptions.NoInlining)]
    private ThreadContext EnterSlowly()
    {
        ThreadContext? thread;
        do
        {
            TakeTurn();
            _guard.EndTurn();
        }
        while ((thread = _guard.EnterBiased()) is null);
        return thread;
    }

    private void TakeTurn()
    {
        if (!_guard.TryTakeTurn(waits: false))
        {
            throw new InvalidOperationException(
                "Another thread is recording in this command buffer. " +
                "Give each thread its own, as CommandBufferPool.Local does inside a Job.");
        }

        if (_guard.RefusesBias)
        {
            _guard.EndTurn();
            throw Closed();
        }
    }

    public readonly ref struct Hold(ThreadContext thread)
    {
        public void Dispose() => thread.Busy = 0;
    }
}

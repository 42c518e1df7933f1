using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using Ferrecs.Worlds;

namespace Ferrecs.Commands;

/// <summary>Lets one thread at a time into a command buffer, and refuses a second: commands that two had written at once would mislead the core.</summary>
/// <remarks>Like a world's guard, it costs the thread that used it last no atomic instruction. See <see cref="GuardedWorld"/>.</remarks>
internal struct BufferGate()
{
    private static long s_gates;

    /// <summary>What a thread that is inside is <see cref="ThreadContext.Busy"/> with. It is odd, unlike a world's handle.</summary>
    private readonly nint _mark = (nint)(Interlocked.Increment(ref s_gates) * 2 + 1);
    private readonly object _turn = new();

    /// <summary>Null unless the gate is open.</summary>
    private volatile ThreadContext? _user;
    private volatile bool _isShut;

    public bool IsDisposed { get; private set; }

    /// <summary>Begins a stay, in which no user code runs and no world is entered.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Guard Enter()
    {
        if (_user is { IsCurrent: true } user)
        {
            user.Busy = _mark;
            if (_user == user)
            {
                return new Guard(user, null);
            }

            user.Busy = 0;
        }

        return new Guard(TakeOver(), null);
    }

    /// <summary>Begins a stay if that takes no call. It ends when <see cref="ThreadContext.Busy"/> of <paramref name="user"/> is cleared.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly bool TryEnter([NotNullWhen(true)] out ThreadContext? user)
    {
        user = _user;
        if (user is null || !user.IsKnownCurrent)
        {
            return false;
        }

        user.Busy = _mark;
        if (_user == user)
        {
            return true;
        }

        user.Busy = 0;
        return false;
    }

    /// <summary>Keeps everybody out until <see cref="Open"/> or, if <paramref name="forGood"/>, from now on.</summary>
    public void Shut(bool forGood = false)
    {
        lock (_turn)
        {
            Evict();
            (_isShut, IsDisposed) = (true, forGood);
        }
    }

    public void Open() => _isShut = false;

    /// <summary>Spares the next thread the fence that taking over from this one would need.</summary>
    public void StepAside()
    {
        lock (_turn)
        {
            _user = _user is { IsCurrent: true } ? null : _user;
        }
    }

    public readonly void RefuseIfShut()
    {
        if (_isShut)
        {
            throw IsDisposed
                ? new ObjectDisposedException(nameof(CommandBuffer))
                : new InvalidOperationException("The command buffer is being flushed. Record in another one, or change the world directly.");
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private ThreadContext TakeOver()
    {
        ThreadContext thread = ThreadContext.Current;
        lock (_turn)
        {
            Evict();
            thread.Busy = _mark;
            return _user = thread;
        }
    }

    private void Evict()
    {
        RefuseIfShut();
        ThreadContext? user = _user;
        _user = null;
        if (user is { IsCurrent: false })
        {
            Interlocked.MemoryBarrierProcessWide();
            if (user.Busy == _mark)
            {
                _user = user;
                throw new InvalidOperationException(
                    "Another thread is recording in this command buffer. Give each thread its own, as CommandBufferPool.Local does inside a Job.");
            }
        }
    }
}

using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>What Ferrecs keeps for each thread that has used it.</summary>
internal sealed class ThreadContext
{
    /// <summary>No system has smaller pages, and no two stacks share a page.</summary>
    private const int PageBits = 12;

    [ThreadStatic]
    private static ThreadContext? t_current;

    [ThreadStatic]
    private static Exception? t_caught;

    private volatile nint _busy;

    /// <summary>A page of the thread's stack. Only the thread itself writes it.</summary>
    private nuint _page;

    public static ThreadContext Current
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => t_current ?? Create();
    }

    /// <summary>Whether this thread may use <see cref="Busy"/>, which is true of one living thread at most.</summary>
    /// <remarks>
    /// That is the context's own thread or, once it has ended, one that was given the same memory for a stack.
    /// So this says nothing about the other members.
    /// </remarks>
    public unsafe bool IsCurrent
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get
        {
            // SAFETY: the address is only compared.
            byte onStack;
            return (nuint)(&onStack) >> PageBits == _page || Recognises((nuint)(&onStack) >> PageBits);
        }
    }

    /// <summary>
    /// Implies <see cref="IsCurrent"/>, and makes no call. It is false until that has been asked from the same page of
    /// the stack.
    /// </summary>
    public unsafe bool IsKnownCurrent
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get
        {
            // SAFETY: the address is only compared.
            byte onStack;
            return (nuint)(&onStack) >> PageBits == _page;
        }
    }

    /// <summary>The mark of the guard that this thread is inside by its bias, or is about to be.</summary>
    public nint Busy
    {
        get => _busy;
        set => _busy = value;
    }

    /// <summary>The innermost piece of a job that this thread is running.</summary>
    public JobChunk? Chunk { get; set; }

    /// <summary>The system that this thread is running.</summary>
    public RunningSystem? System { get; set; }

    public CommandWriter? SpareWriter { get; set; }

    /// <summary>
    /// Keeps an exception that must not cross native frames, for the <see cref="Failure"/> of their call.
    /// </summary>
    public static void Catch(Exception thrown) => t_caught = thrown;

    public static Exception? TakeCaught() => Interlocked.Exchange(ref t_caught, null);

    /// <summary>The piece of one of <paramref name="world"/>'s jobs that this thread is inside, if any.</summary>
    public JobChunk? ChunkIn(WorldCore world)
    {
        JobChunk? chunk = Chunk;
        while (chunk is not null && chunk.World != world)
        {
            chunk = chunk.Outer;
        }

        return chunk;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private bool Recognises(nuint page)
    {
        if (t_current != this)
        {
            return false;
        }

        _page = page;
        return true;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static ThreadContext Create() => t_current = new ThreadContext();
}

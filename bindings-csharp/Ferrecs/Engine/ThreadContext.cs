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

    /// <summary>The page of the stack that the caller is on.</summary>
    public static unsafe nuint Page
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get
        {
            // SAFETY: the address is only compared.
            byte onStack;
            return (nuint)(&onStack) >> PageBits;
        }
    }

    /// <summary>Whether this thread may use <see cref="Busy"/>, which is true of one living thread at most.</summary>
    /// <remarks>
    /// That is the context's own thread or, once it has ended, one that was given the same memory for a stack. So this
    /// says nothing about the other members. It is false until <see cref="Recognises"/> has been given the same page.
    /// </remarks>
    public bool IsKnownCurrent
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => Page == _page;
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

    /// <summary>Whether this is the current thread's context, which then knows it by this page.</summary>
    public bool Recognises(nuint page)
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

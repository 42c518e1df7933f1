using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>Work that comes in numbered pieces.</summary>
internal interface IChunked
{
    /// <summary>Runs one piece, on any thread. Native frames lie above it, so it must not throw.</summary>
    void RunChunk(int index);
}

/// <summary>The one way for C# code onto the core's thread pool.</summary>
internal static unsafe class ThreadPoolCall
{
    /// <summary>Runs every piece once, on this thread and others, and returns when all are done.</summary>
    public static void Run(IChunked work, int threads, int chunks)
    {
        // SAFETY: the workers reach the work through this variable on the stack, which the collector keeps current.
        delegate* unmanaged<nint, uint, void> run = &RunChunk;
        Library.JobRun(threads, chunks, run, (nint)Unsafe.AsPointer(ref work));
        GC.KeepAlive(work);
    }

    // SAFETY: the context is that variable of `Run`, which waits for every chunk.
    [UnmanagedCallersOnly]
    private static void RunChunk(nint context, uint chunk) =>
        Unsafe.AsRef<IChunked>((void*)context).RunChunk((int)chunk);
}

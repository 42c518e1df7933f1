using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.Interop;

namespace Ferrecs.Jobs;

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
        // The workers reach the work through this variable on the stack, which the collector keeps current.
        delegate* unmanaged<nint, uint, void> run = &RunChunk;
        Outcome.Of(Native.ferrecs_job_run((uint)threads, (uint)chunks, (nint)run, (nuint)Unsafe.AsPointer(ref work)))?.Throw();
        GC.KeepAlive(work);
    }

    [UnmanagedCallersOnly]
    private static void RunChunk(nint context, uint chunk) => Unsafe.AsRef<IChunked>((void*)context).RunChunk((int)chunk);
}

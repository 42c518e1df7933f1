using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Ferrecs.Benchmarks;

/// <summary>Measures the memory in use, managed and native together.</summary>
internal static class LiveBytes
{
    /// <summary>
    /// The bytes in use after a full collection. glibc counts its heap exactly; elsewhere the whole process's
    /// resident memory has to do.
    /// </summary>
    public static long Now()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        GC.Collect(GC.MaxGeneration, GCCollectionMode.Aggressive, blocking: true, compacting: true);
        if (NativeLibrary.TryGetExport(NativeLibrary.GetMainProgramHandle(), "mallinfo2", out nint function))
        {
            MallocInfo heap = Marshal.GetDelegateForFunctionPointer<ReadMallocInfo>(function)();
            return GC.GetTotalMemory(forceFullCollection: true) + heap.InUse + heap.Mapped;
        }

        using var process = Process.GetCurrentProcess();
        return process.WorkingSet64;
    }

    private delegate MallocInfo ReadMallocInfo();

    /// <summary>The fields <c>hblkhd</c> and <c>uordblks</c> of the 64-bit <c>struct mallinfo2</c>.</summary>
    [StructLayout(LayoutKind.Explicit, Size = 80)]
    private readonly struct MallocInfo
    {
        [FieldOffset(32)]
        public readonly long Mapped;

        [FieldOffset(56)]
        public readonly long InUse;
    }
}

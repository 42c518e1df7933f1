using System.Runtime;
using System.Runtime.CompilerServices;

namespace Ferrecs.Tests;

/// <summary>Drives the garbage collector for tests of lifetime and memory safety.</summary>
internal static class Heap
{
    /// <summary>Frees everything unreachable, runs finalizers, and moves what survives.</summary>
    public static void Compact()
    {
        for (int pass = 0; pass < 2; pass++)
        {
            GCSettings.LargeObjectHeapCompactionMode = GCLargeObjectHeapCompactionMode.CompactOnce;
            GC.Collect(GC.MaxGeneration, GCCollectionMode.Forced, blocking: true, compacting: true);
            GC.WaitForPendingFinalizers();
        }
    }

    /// <summary>
    /// Hands a new object to <paramref name="use"/> and leaves no reference to it on the caller's stack.
    /// </summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static WeakReference Track(Action<Inventory> use)
    {
        var instance = new Inventory();
        use(instance);
        return new WeakReference(instance);
    }

    /// <summary>Runs <paramref name="action"/> in a frame of its own, so that its temporaries die with it.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Isolated(Action action) => action();

    public static bool Survives(WeakReference reference)
    {
        Compact();
        return reference.IsAlive;
    }
}

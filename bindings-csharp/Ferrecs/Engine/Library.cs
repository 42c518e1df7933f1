using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

namespace Ferrecs.Engine;

/// <summary>The native calls that concern no world. They are generated, and throw if they fail.</summary>
internal static partial class Library
{
    private static int s_passed;

    /// <summary>
    /// Binds every import before the first call. It throws if <see cref="Loader"/> finds no library that fits.
    /// </summary>
    public static void EnsureLoaded()
    {
        if (Volatile.Read(ref s_passed) == 0)
        {
            Load();
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Check(Status status)
    {
        if (status != Status.Ok)
        {
            Throw(status);
        }

        static void Throw(Status status) => ExceptionDispatchInfo.Throw(new Failure(status, null).ToException());
    }

    private static void Load()
    {
        // Binding an import allocates. Left to its first call, the unlock after a loop could fail on a full heap.
        Marshal.PrelinkAll(typeof(Native));
        if (Interlocked.Exchange(ref s_passed, 1) == 0 &&
            AssemblyLoadContext.GetLoadContext(typeof(World).Assembly) is { IsCollectible: true } context)
        {
            // A pool thread that has run managed code can keep an editor from unloading the game.
            context.Unloading += static _ => ThreadsStop();
        }
    }
}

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
    /// Makes sure, before the first call, that the native library is there and is this package's own.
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
        const string Mismatch = $"Ferrecs found a native library that does not match its version {Native.Version}. " +
            $"Delete stray copies of {Native.NativeLib} and the build output, then restore and build again.";
        try
        {
            if (Marshal.PtrToStringUTF8(Native.ferrecs_version()) != Native.Version ||
                Native.__api_guard() != Native.ApiHash)
            {
                throw new DllNotFoundException(Mismatch);
            }
        }
        catch (EntryPointNotFoundException cause)
        {
            throw new DllNotFoundException(Mismatch, cause);
        }
        catch (Exception cause)
            when (cause is BadImageFormatException || (cause is DllNotFoundException && cause.Message != Mismatch))
        {
            throw new DllNotFoundException(
                $"Ferrecs could not load its native library {Native.NativeLib} for " +
                $"{RuntimeInformation.RuntimeIdentifier}. " +
                "Check that the package supports this platform and that its runtimes folder is deployed with the " +
                "program.",
                cause);
        }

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

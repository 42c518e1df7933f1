using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Loader;

[assembly: DisableRuntimeMarshalling]
[module: SkipLocalsInit]

namespace Ferrecs.Interop;

/// <summary>Makes sure, before the first call, that the native library is there and is this package's own.</summary>
internal static class NativeLibraryCheck
{
    private static int s_passed;

    public static void Ensure()
    {
        if (Volatile.Read(ref s_passed) == 0)
        {
            Run();
        }
    }

    private static void Run()
    {
        const string Mismatch = $"Ferrecs found a native library that does not match its version {Native.Version}. " +
            $"Delete stray copies of {Native.NativeLib} and the build output, then restore and build again.";
        try
        {
            if (Marshal.PtrToStringUTF8(Native.ferrecs_version()) != Native.Version || Native.__api_guard() != Native.ApiHash)
            {
                throw new DllNotFoundException(Mismatch);
            }
        }
        catch (EntryPointNotFoundException cause)
        {
            throw new DllNotFoundException(Mismatch, cause);
        }
        catch (Exception cause) when (cause is BadImageFormatException || (cause is DllNotFoundException && cause.Message != Mismatch))
        {
            throw new DllNotFoundException(
                $"Ferrecs could not load its native library {Native.NativeLib} for {RuntimeInformation.RuntimeIdentifier}. " +
                "Check that the package supports this platform and that its runtimes folder is deployed with the program.",
                cause);
        }

        // Binding an import allocates. Left to its first call, the unlock after a loop could fail on a full heap.
        Marshal.PrelinkAll(typeof(Native));
        if (Interlocked.Exchange(ref s_passed, 1) == 0 &&
            AssemblyLoadContext.GetLoadContext(typeof(World).Assembly) is { IsCollectible: true } context)
        {
            // A pool thread that has run managed code can keep an editor from unloading the game.
            context.Unloading += static _ => Native.ferrecs_threads_stop();
        }
    }
}

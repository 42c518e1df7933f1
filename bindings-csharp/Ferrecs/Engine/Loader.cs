using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>Finds the native library for every import, and makes sure that it is this package's own.</summary>
internal static unsafe class Loader
{
    private static nint s_library;

    /// <summary>
    /// An optimising JIT binds an import while it compiles the caller, before any code of Ferrecs has run.
    /// </summary>
    [ModuleInitializer]
    [SuppressMessage("Usage", "CA2255", Justification = "It only registers a callback for this assembly's imports.")]
    internal static void Register() => NativeLibrary.SetDllImportResolver(
        typeof(Loader).Assembly,
        static (name, assembly, paths) =>
            name != Native.NativeLib ? 0 : s_library != 0 ? s_library : s_library = Checked(Find(assembly, paths)));

    private static nint Find(Assembly assembly, DllImportSearchPath? paths)
    {
        // NativeAOT looks beside the executable, which is the engine's if the game is a shared library.
        if (!RuntimeFeature.IsDynamicCodeSupported && OwnModule.Folder is { } folder &&
            NativeLibrary.TryLoad(Path.Combine(folder, FileName), out nint beside))
        {
            return beside;
        }

        try
        {
            return NativeLibrary.Load(Native.NativeLib, assembly, paths);
        }
        catch (Exception cause) when (cause is BadImageFormatException or DllNotFoundException)
        {
            throw new DllNotFoundException(
                $"Ferrecs could not load its native library {FileName} for {RuntimeInformation.RuntimeIdentifier}. " +
                "Check that the package supports this platform, and that the library is deployed with the program.",
                cause);
        }
    }

    private static string FileName => OperatingSystem.IsWindows()
        ? $"{Native.NativeLib}.dll"
        : $"lib{Native.NativeLib}.{(OperatingSystem.IsMacOS() ? "dylib" : "so")}";

    // SAFETY: in every version of the library, these exports take nothing, and give a static text and a number.
    private static nint Checked(nint library) =>
        NativeLibrary.TryGetExport(library, "ferrecs_internal_version", out nint version) &&
        NativeLibrary.TryGetExport(library, "__api_guard", out nint guard) &&
        Marshal.PtrToStringUTF8(((delegate* unmanaged<nint>)version)()) == Native.Version &&
        ((delegate* unmanaged<ulong>)guard)() == Native.ApiHash
            ? library
            : throw new DllNotFoundException(
                $"Ferrecs found a native library that does not match its version {Native.Version}. " +
                $"Delete stray copies of {FileName} and the build output, then restore and build again.");
}

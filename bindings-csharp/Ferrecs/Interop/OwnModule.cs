using System.Runtime.InteropServices;

namespace Ferrecs.Interop;

/// <summary>
/// Asks the system which executable or shared library holds this code, once NativeAOT has compiled it.
/// </summary>
internal static unsafe class OwnModule
{
    /// <summary>The folder of that file, or null if the system does not know.</summary>
    public static string? Folder => Path.GetDirectoryName(OperatingSystem.IsWindows() ? PathOnWindows() : PathOnUnix());

    // SAFETY: the pointer is only compared, and never called.
    private static void* Address => (delegate*<string?>)&PathOnUnix;

    private static string? PathOnUnix()
    {
        // SAFETY: dladdr fills in four pointers, of which the first is the file's name.
        nint* info = stackalloc nint[4];
        return NativeLibrary.TryGetExport(NativeLibrary.GetMainProgramHandle(), "dladdr", out nint dladdr) &&
            ((delegate* unmanaged<void*, nint*, int>)dladdr)(Address, info) != 0
                ? Marshal.PtrToStringUTF8(info[0])
                : null;
    }

    private static string? PathOnWindows()
    {
        const uint ByAddressWithoutHold = 4 | 2;
        const int LongestPath = 32_768;
        nint kernel = NativeLibrary.Load("kernel32.dll"), module;
        // SAFETY: these are the two functions' documented signatures, and the second is told the buffer's length.
        var find = (delegate* unmanaged<uint, void*, nint*, int>)NativeLibrary.GetExport(kernel, "GetModuleHandleExW");
        var name = (delegate* unmanaged<nint, char*, int, int>)NativeLibrary.GetExport(kernel, "GetModuleFileNameW");
        fixed (char* path = new char[LongestPath])
        {
            return find(ByAddressWithoutHold, Address, &module) == 0
                ? null
                : new string(path, 0, name(module, path, LongestPath));
        }
    }
}

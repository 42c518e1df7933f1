using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Text;

namespace Ferrecs.Tests.CApi;

/// <summary>A test that needs <c>cc</c> and <c>c++</c>, which are only relied on under Linux.</summary>
public sealed class CFactAttribute : FactAttribute
{
    public CFactAttribute() => Skip = OperatingSystem.IsLinux() ? null : "The C API is tested on Linux only.";
}

/// <summary>The numbers of <c>ferrecs.h</c> that these tests meet.</summary>
internal enum CStatus
{
    Ok = 0,
    Handle = 3,
    Unknown = 4,
    Size = 5,
    Duplicate = 7,
    Lent = 18,
    Callback = 19,
}

/// <summary>
/// Compiles C against the native library that this process has loaded, and calls <c>plugin.c</c> and <c>ferrecs.h</c>.
/// </summary>
internal static unsafe class C
{
    private static readonly Lazy<nint> s_plugin = new(
        () => NativeLibrary.Load(Compile("cc", "dotnet-tests/CApi/plugin.c", "-shared", "-fPIC")));

    public static string LastError =>
        Marshal.PtrToStringUTF8(((delegate* unmanaged<nint>)Export("ferrecs_last_error"))())!;

    public static nint NewWorld() => ((delegate* unmanaged<nint>)Export("ferrecs_world_new"))();

    /// <summary>
    /// Calls a function whose arguments are up to four pointers or integers. The ABI lets it ignore the rest.
    /// </summary>
    public static CStatus Call(string name, nint world, ulong a = 0, ulong b = 0, ulong c = 0) =>
        ((delegate* unmanaged<nint, ulong, ulong, ulong, CStatus>)Export(name))(world, a, b, c);

    /// <summary>Calls a function whose second argument is a text, and whose fourth, if any, takes an id.</summary>
    public static CStatus Call(string name, nint world, string text, ulong size = 0)
    {
        ulong* id = stackalloc ulong[2];
        fixed (byte* bytes = Encoding.UTF8.GetBytes(text + "\0"))
        {
            return Call(name, world, (ulong)bytes, size, (ulong)id);
        }
    }

    public static CStatus Burn(nint world, Action between)
    {
        CStatus status = Call("burn", world, (ulong)Marshal.GetFunctionPointerForDelegate(between));
        GC.KeepAlive(between);
        return status;
    }

    /// <summary>Builds a file of the checkout, and gives the path of the result.</summary>
    public static string Compile(string compiler, string source, params string[] options)
    {
        var root = new DirectoryInfo(AppContext.BaseDirectory);
        while (!File.Exists(Path.Combine(root.FullName, "Ferrecs.slnx")))
        {
            root = root.Parent ?? throw new DirectoryNotFoundException("The tests run outside the checkout.");
        }

        new World().Dispose();
        using var process = Process.GetCurrentProcess();
        string library = process.Modules.Cast<ProcessModule>()
            .Single(module => module.ModuleName == "libferrecs_ffi.so").FileName;
        string output = Path.Combine(AppContext.BaseDirectory, $"{Path.GetFileName(source)}.out");
        Run(compiler, ["-Wall", "-Wextra", "-Werror", .. options, "-I", $"{root}/ffi/include", $"{root}/{source}",
            library, "-o", output]);
        return output;
    }

    public static string Run(string program, params string[] arguments)
    {
        using Process process = Process.Start(
            new ProcessStartInfo(program, arguments) { RedirectStandardOutput = true, RedirectStandardError = true })!;
        Task<string> errors = process.StandardError.ReadToEndAsync();
        string output = process.StandardOutput.ReadToEnd();
        process.WaitForExit();
        Assert.True(process.ExitCode == 0, errors.Result);
        return output.Trim();
    }

    private static nint Export(string name) => NativeLibrary.GetExport(s_plugin.Value, name);
}

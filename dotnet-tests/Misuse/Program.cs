using System.Diagnostics;
using System.Reflection;

namespace Ferrecs.Misuse;

/// <summary>Marks a static method as a case, which runs in a process of its own.</summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class CaseAttribute : Attribute
{
    /// <summary>The limit of the managed heap, in megabytes.</summary>
    public int HeapLimit { get; init; } = 1024;

    /// <summary>
    /// Whether the JIT compiles hot methods again, which takes native memory at times of its own choosing.
    /// </summary>
    public bool Tiering { get; init; } = true;

    /// <summary>Whether the runtime accepts edits, as it does under <c>dotnet watch</c>.</summary>
    public bool HotReload { get; init; }
}

/// <summary>
/// Uses Ferrecs carelessly, in safe C#. Exit code 0 means that it neither crashed nor hung, and that every world stayed
/// sound.
/// </summary>
public static class Program
{
    private static readonly Dictionary<string, MethodInfo> s_cases = typeof(Program).Assembly.GetTypes()
        .SelectMany(type => type.GetMethods())
        .Where(method => method.IsDefined(typeof(CaseAttribute)))
        .ToDictionary(method => $"{method.DeclaringType!.Name}.{method.Name}");

    public static IEnumerable<string> Cases => s_cases.Keys.Order(StringComparer.Ordinal);

    /// <summary>How to run a case in a child process.</summary>
    public static ProcessStartInfo CommandFor(string name, bool isLong = false)
    {
        string dotnet = Environment.GetEnvironmentVariable("DOTNET_HOST_PATH") ?? "dotnet";
        var command = new ProcessStartInfo(
            dotnet, [typeof(Program).Assembly.Location, "--case", name, isLong ? "--long" : "--short"]);
        CaseAttribute setting = s_cases[name].GetCustomAttribute<CaseAttribute>()!;
        command.Environment["DOTNET_GCHeapHardLimit"] = $"{(long)setting.HeapLimit << 20:x}";
        command.Environment["DOTNET_TieredCompilation"] = setting.Tiering ? "1" : "0";
        command.Environment["DOTNET_MODIFIABLE_ASSEMBLIES"] = setting.HotReload ? "debug" : null;
        // The JIT would keep megabytes of scratch memory and free them seconds later, which could hide a leak of that
        // size.
        command.Environment["DOTNET_JitHostMaxSlabCache"] = "0";
        return command;
    }

    /// <summary>
    /// With no arguments but <c>--long</c> and parts of names, it runs the cases that match, each in a child.
    /// </summary>
    private static int Main(string[] arguments)
    {
        Trial.IsLong = arguments.Contains("--long");
        if (arguments is ["--case", string name, ..])
        {
            return Trial.Run(s_cases[name].CreateDelegate<Action>());
        }

        string[] filters = [.. arguments.Where(argument => argument != "--long")];
        string[] chosen = [.. Cases.Where(name => filters.Length == 0 || filters.Any(name.Contains))];
        int passed = chosen.Count(Passes);
        Console.WriteLine($"{passed} of {chosen.Length} cases passed");
        return passed == chosen.Length && passed > 0 ? 0 : 1;
    }

    private static bool Passes(string name)
    {
        var clock = Stopwatch.StartNew();
        using Process child = Process.Start(CommandFor(name, Trial.IsLong))!;
        child.WaitForExit();
        Console.WriteLine($"{(child.ExitCode == 0 ? "ok" : $"FAILED with {child.ExitCode}")}: {name} " +
            $"in {clock.Elapsed.TotalSeconds:f1} s");
        return child.ExitCode == 0;
    }
}

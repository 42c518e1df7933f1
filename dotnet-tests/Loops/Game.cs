using System.Diagnostics;
using System.Reflection;
using System.Runtime.Loader;
using Ferrecs.Generated;
using Ferrecs.Generators.Loops;

namespace Ferrecs.Tests.Loops;

/// <summary>A program that the SDK's compiler builds with the generator, as the package would have it do.</summary>
internal sealed class Game
{
    private const string Usings =
        "global using System; global using System.Collections.Generic; global using System.Linq; global using Ferrecs;";

    private readonly Assembly? _assembly;

    public Game(string source, bool optimize = false, bool intercept = true, params string[] libraries)
    {
        string folder = Directory.CreateTempSubdirectory("ferrecs-loops").FullName;
        try
        {
            string[] references =
            [
                .. ((string[])["Private.CoreLib", "Runtime", "Runtime.InteropServices", "Collections", "Linq",
                    "Threading", "Numerics.Vectors"])
                    .Select(name =>
                        Path.Combine(Path.GetDirectoryName(typeof(object).Assembly.Location)!, $"System.{name}.dll")),
                typeof(World).Assembly.Location, .. libraries,
            ];
            File.WriteAllText(Path.Combine(folder, "Game.cs"), source);
            File.WriteAllText(Path.Combine(folder, "Usings.cs"), Usings);
            string sdk = Setting("Sdk");
            string[] arguments =
            [
                "exec", Path.Combine(sdk, "Roslyn", "bincore", "csc.dll"), "-nologo", "-noconfig", "-target:library",
                "-langversion:12",
                "-preferreduilang:en", "-nowarn:1701,1702", "-out:Game.dll", optimize ? "-optimize+" : "-optimize-",
                "-debug:embedded",
                $"-features:InterceptorsNamespaces=Other;{(intercept ? "Ferrecs.Generated.Loops" : "")}",
                $"-analyzer:{typeof(LoopGenerator).Assembly.Location}", "-errorlog:log.json", "Game.cs", "Usings.cs",
                .. references.Select(path => $"-reference:{path}"),
            ];
            using var compiler = Process.Start(
                new ProcessStartInfo(Path.Combine(sdk, "..", "..", "dotnet"), arguments)
                {
                    WorkingDirectory = folder,
                    RedirectStandardOutput = true,
                })!;
            Messages = compiler.StandardOutput.ReadToEnd().Split('\n', StringSplitOptions.TrimEntries);
            compiler.WaitForExit();
            Assert.DoesNotContain(Messages, message => message.Contains("CS8785", StringComparison.Ordinal));
            if (compiler.ExitCode == 0)
            {
                var context = new AssemblyLoadContext(null);
                Array.ForEach(libraries, library => context.LoadFromAssemblyPath(library));
                _assembly = context.LoadFromStream(
                    new MemoryStream(File.ReadAllBytes(Path.Combine(folder, "Game.dll"))));
            }
        }
        finally
        {
            Directory.Delete(folder, recursive: true);
        }
    }

    /// <summary>The lines that the compiler printed.</summary>
    public string[] Messages { get; }

    /// <summary>The loops that were intercepted.</summary>
    public CompiledLoop[] Loops =>
    [
        .. _assembly!.GetTypes().Where(type => type.Namespace == "Ferrecs.Generated.Loops")
            .Select(type =>
                (CompiledLoop)type.GetField("Loop", BindingFlags.NonPublic | BindingFlags.Static)!.GetValue(null)!),
    ];

    /// <summary>The lines of the call sites that a diagnostic was reported for.</summary>
    public int[] LinesOf(string id) =>
        [.. Reports(id).Select(report => int.Parse(report.Split('(', ',')[1], provider: null)).Order()];

    /// <summary>How many loops have no vector program.</summary>
    public int Unvectorized => Reports("FERRECS202").Length + Reports("FERRECS204").Length;

    public static string Setting(string key) =>
        typeof(Game).Assembly.GetCustomAttributes<AssemblyMetadataAttribute>()
            .Single(setting => setting.Key == key).Value!;

    public string[] Reports(string id) =>
        [.. Messages.Where(message => message.Contains(id, StringComparison.Ordinal))];

    /// <summary>Calls <c>Program.Run</c>, which lists what it found wrong.</summary>
    public void AssertRunsCleanly()
    {
        Assert.True(_assembly is not null, string.Join('\n', Reports("error")));
        List<string> faults = _assembly.GetType("Program")!.GetMethod("Run")!.CreateDelegate<Func<List<string>>>()();
        Assert.True(faults.Count == 0, string.Join('\n', faults.Take(10)));
    }
}

using System.Collections.Immutable;
using System.Reflection;
using System.Runtime.Loader;
using Ferrecs.Generators.Schemas;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.Emit;

namespace Ferrecs.Tests.Reflection;

/// <summary>An assembly that is compiled as C# 12 with the generator, as a user's project would be.</summary>
internal sealed class Build
{
    private const string Switch = "Ferrecs.RuntimeReflection";
    private const string Usings = "global using System; global using System.IO; global using System.Linq; " +
        "global using System.Collections.Generic; global using Ferrecs;";

    private static readonly MetadataReference[] s_framework =
    [
        .. ((string[])["Private.CoreLib", "Runtime", "Runtime.InteropServices", "Runtime.Numerics", "Collections",
            "Linq", "Memory", "Numerics.Vectors"])
            .Select(
                name => Path.Combine(Path.GetDirectoryName(typeof(object).Assembly.Location)!, $"System.{name}.dll"))
            .Append(typeof(World).Assembly.Location)
            .Select(path => MetadataReference.CreateFromFile(path)),
    ];

    public Build(IEnumerable<string> sources, string name = "Game", bool allowUnsafe = false, bool generate = true,
        MetadataReference? library = null)
    {
        Input = CSharpCompilation.Create(
            name,
            sources.Append(Usings)
                .Select((source, index) => CSharpSyntaxTree.ParseText(source, path: $"File{index}.cs")),
            library is null ? s_framework : [.. s_framework, library],
            new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: allowUnsafe,
                nullableContextOptions: NullableContextOptions.Enable));
        Driver = CSharpGeneratorDriver
            .Create(generate ? [new SchemaGenerator().AsSourceGenerator(), new UsageGenerator().AsSourceGenerator()]
                : [], driverOptions: new(default, trackIncrementalGeneratorSteps: true))
            .RunGeneratorsAndUpdateCompilation(Input, out Compilation output, out ImmutableArray<Diagnostic> warnings);
        (Output, Warnings) = (output, warnings);
    }

    public Compilation Input { get; }

    public GeneratorDriver Driver { get; }

    public Compilation Output { get; }

    /// <summary>What the generator says. A crash of its own is among it.</summary>
    public ImmutableArray<Diagnostic> Warnings { get; }

    /// <summary>A class <c>Program</c> whose method <c>Run</c> gives a string.</summary>
    public static string Program(string body) =>
        $"public static class Program {{ public static string Run() {{ {body} }} }}";

    public static string Specimen(string name)
    {
        using var reader = new StreamReader(typeof(Build).Assembly.GetManifestResourceStream($"Specimens/{name}")!);
        return reader.ReadToEnd();
    }

    /// <summary>Fails on any error, and on any warning about generated code.</summary>
    public byte[] Emit(bool referenceOnly = false)
    {
        using var image = new MemoryStream();
        EmitResult result = Output.Emit(
            image, options: new EmitOptions(metadataOnly: referenceOnly, includePrivateMembers: !referenceOnly));
        Assert.Empty(result.Diagnostics
            .Where(
                found => found.Severity == DiagnosticSeverity.Error || (found.Severity == DiagnosticSeverity.Warning &&
                    !Input.SyntaxTrees.Contains(found.Location.SourceTree!)))
            .Select(found => found.ToString()));
        return image.ToArray();
    }

    /// <summary>
    /// Calls a static method, beside a fresh copy of Ferrecs. The switch is the process's, so the test must run alone.
    /// </summary>
    /// <returns>Its result, and the context, which has been told to unload.</returns>
    public (T Result, WeakReference Context) Run<T>(
        string type, string method, bool reflection = false, byte[]? library = null)
    {
        var context = new AssemblyLoadContext(null, isCollectible: true);
        context.LoadFromAssemblyPath(typeof(World).Assembly.Location);
        if (library is not null)
        {
            context.LoadFromStream(new MemoryStream(library));
        }

        Assembly game = context.LoadFromStream(new MemoryStream(Emit()));
        AppContext.SetSwitch(Switch, reflection);
        try
        {
            return (game.GetType(type, throwOnError: true)!.GetMethod(method)!.CreateDelegate<Func<T>>()(),
                new WeakReference(context, trackResurrection: true));
        }
        finally
        {
            AppContext.SetSwitch(Switch, true);
            context.Unload();
        }
    }
}

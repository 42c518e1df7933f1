using System.Collections.Immutable;
using System.Runtime.Loader;
using Ferrecs.Generators.Analyzers;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.Diagnostics;

namespace Ferrecs.Tests.Analyzers;

/// <summary>
/// Statements, and perhaps types, in a program that has two worlds and an <c>entity</c> in the first.
/// </summary>
internal sealed class Snippet(string statements, string types = "")
{
    private static readonly MetadataReference[] s_references =
    [
        .. new[] { typeof(object), typeof(World), typeof(Enumerable), typeof(ImmutableArray) }.Select(
            type => type.Assembly.Location)
            .Concat(((string[])["System.Runtime", "System.Collections", "System.Memory"])
                .Select(name => Path.Combine(Path.GetDirectoryName(typeof(object).Assembly.Location)!, $"{name}.dll")))
            .Select(path => MetadataReference.CreateFromFile(path)),
    ];

    private readonly CSharpCompilation _compilation = CSharpCompilation.Create(
        "Snippet", [CSharpSyntaxTree.ParseText($$"""
        using System;
        using Ferrecs;

        using var world = new World();
        using var other = new World();
        Entity entity = world.SpawnWith(new A(), new B()).Add(new A(), world.Spawn());
        {{statements}}

        record struct A(float X);
        record struct B(float X);
        struct C;
        {{types}}
        """)], s_references);

    /// <summary>What the analyzers say. A crash of theirs is among it.</summary>
    public ImmutableArray<Diagnostic> Analyze() =>
        _compilation.WithAnalyzers([new CallAnalyzer()]).GetAnalyzerDiagnosticsAsync().GetAwaiter().GetResult();

    /// <summary>The ids of the compiler's warnings that the package does not suppress.</summary>
    public IEnumerable<string> Warnings() =>
        _compilation.WithAnalyzers([new ReadOnlySuppressor()]).GetAllDiagnosticsAsync().GetAwaiter().GetResult()
            .Where(found => found is { Severity: DiagnosticSeverity.Warning, IsSuppressed: false })
            .Select(found => found.Id);

    /// <summary>Runs the program, and gives the innermost exception that it threw, if any.</summary>
    public Exception? Run()
    {
        using var image = new MemoryStream();
        Assert.Empty(
            _compilation.Emit(image).Diagnostics.Where(found => found.Severity == DiagnosticSeverity.Error).ToList());
        image.Position = 0;
        Action<string[]> main = new AssemblyLoadContext(null)
            .LoadFromStream(image).EntryPoint!.CreateDelegate<Action<string[]>>();
        return Xunit.Record.Exception(() => main([]))?.GetBaseException();
    }
}

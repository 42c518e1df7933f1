using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Ferrecs.Tests.Architecture;

/// <summary>The package's folders depend on one another in one direction.</summary>
public sealed class LayerTests
{
    /// <summary>A file may use what is declared in its own layer or an earlier one.</summary>
    private static readonly string[] s_layers =
    [
        "Interop/", "Engine/", "Api/", "Features/Reflection/", "Features/Copying/", "Features/Commands/",
        "Features/Observers/", "Features/Systems/", "Features/Spatial/", "Features/EntityQueries/",
        "Features/Snapshots/", "Features/Scenes/", "Features/Explorer/", "Features/Loans/", "Features/Debugging/",
    ];

    private static readonly string s_root = Path.GetFullPath(Fixture.PathOf("../.."));

    /// <summary>
    /// What only the engine may use: the imports, the world's pointer, and the guard without a <c>using</c>.
    /// </summary>
    private static readonly string[] s_sealed =
        ["Native", "WorldCore.Handle", "WorldCore.TryEnter", "WorldAccess.Exit"];

    [Fact]
    public void No_file_uses_a_later_layer_and_only_the_engine_reaches_the_library()
    {
        List<string> faults = FaultsIn(Sources("bindings-csharp/Ferrecs", "*.cs"));

        Assert.True(faults.Count == 0, string.Join('\n', faults));
    }

    [Fact]
    public void A_type_or_member_of_a_later_layer_and_an_import_are_found_but_a_comment_is_not()
    {
        List<string> faults = FaultsIn(
        [
            ("Interop/A.cs", "static class Native { public static void Call() { } }"),
            ("Engine/B.cs",
                "/// <see cref=\"Query\"/>\npartial class World { void F(Query q) { Native.Call(); Progress(); } }"),
            ("Api/C.cs", "class Query { void G(World w) => Native.Call(); }"),
            ("Features/Systems/D.cs", "partial class World { void Progress() { } }"),
        ]);

        Assert.Equal(["Api/C.cs uses Native", "Engine/B.cs uses Query", "Engine/B.cs uses World.Progress"], faults);
    }

    [Fact]
    public void Written_lines_fit_120_columns()
    {
        IEnumerable<string> tooLong =
            from folder in (string[])["benchmarks", "bindings-csharp", "dotnet-tests", "samples", "xtask"]
            from file in Sources(folder, "*.cs").Concat(Sources(folder, "*.cs.in"))
            where !file.Path.EndsWith(".g.cs", StringComparison.Ordinal)
            from line in file.Text.ReplaceLineEndings("\n").Split('\n')
            where line.Length > 120 && !line.StartsWith('@')
            select $"{folder}/{file.Path}: {line}";

        Assert.True(!tooLong.Any(), string.Join('\n', tooLong));
    }

    private static IEnumerable<(string Path, string Text)> Sources(string folder, string pattern) =>
        from file in Directory.EnumerateFiles(Path.Combine(s_root, folder), pattern, SearchOption.AllDirectories)
        let path = Path.GetRelativePath(Path.Combine(s_root, folder), file).Replace('\\', '/')
        where !path.Split('/').Any(name => name is "bin" or "obj" or ".godot")
        select (path, File.ReadAllText(file));

    private static int LayerOf(string path) =>
        Array.FindIndex(s_layers, layer => path.StartsWith(layer, StringComparison.Ordinal));

    private static List<string> FaultsIn(IEnumerable<(string Path, string Text)> files)
    {
        const string Usings = "global using System; global using System.Collections.Generic; global using System.Linq;";
        SyntaxTree[] trees = [.. files.Select(file => CSharpSyntaxTree.ParseText(file.Text, path: file.Path))];
        string framework = Path.GetDirectoryName(typeof(object).Assembly.Location)!;
        var compilation = CSharpCompilation.Create(
            "Package",
            [.. trees, CSharpSyntaxTree.ParseText(Usings)],
            ((string[])["Private.CoreLib", "Runtime", "Collections", "Linq", "Memory"])
                .Select(name => MetadataReference.CreateFromFile(Path.Combine(framework, $"System.{name}.dll"))),
            new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true));
        return [.. trees.SelectMany(tree => FaultsIn(compilation.GetSemanticModel(tree))).Distinct()
            .Order(StringComparer.Ordinal)];
    }

    private static IEnumerable<string> FaultsIn(SemanticModel model)
    {
        string path = model.SyntaxTree.FilePath;
        int layer = LayerOf(path);
        if (layer < 0)
        {
            yield return $"{path} is in no layer";
        }

        foreach (SimpleNameSyntax name in model.SyntaxTree.GetRoot().DescendantNodes().OfType<SimpleNameSyntax>())
        {
            SymbolInfo info = model.GetSymbolInfo(name);
            ISymbol? symbol = info.Symbol ?? info.CandidateSymbols.FirstOrDefault();
            if (symbol is null or { Kind: SymbolKind.Namespace })
            {
                continue;
            }

            // A partial type is of the first layer that declares it.
            int[] layers = [.. symbol.DeclaringSyntaxReferences.Select(part => LayerOf(part.SyntaxTree.FilePath))];
            string used = symbol.ContainingType is { } type ? $"{type.Name}.{symbol.Name}" : symbol.Name;
            if (layers.Length > 0 && (layers.Min() > layer || (layer > LayerOf("Engine/") && s_sealed.Contains(used))))
            {
                yield return $"{path} uses {used}";
            }
        }
    }
}

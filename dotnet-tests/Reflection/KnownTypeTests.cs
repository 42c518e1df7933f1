using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using Microsoft.CodeAnalysis;

namespace Ferrecs.Tests.Reflection;

/// <summary>What a program knows before it has used anything, and how it treats plug-ins and engines.</summary>
[Collection(nameof(RunsAlone))]
public sealed class KnownTypeTests
{
    private const string Engines = """
        namespace Godot
        {
            public class GodotObject { internal IntPtr NativePtr = 1; ~GodotObject() { } }
            public class Resource : GodotObject;
            public class Texture2D : Resource;
            public struct Vector2(float x, float y) { public float X = x, Y = y; }
            public struct Rect2(Vector2 position) { private Vector2 _position = position; private Vector2 _size; }
        }
        namespace Microsoft.Xna.Framework { public struct Color(uint packed) { private uint _packedValue = packed; } }
        """;

    [Fact]
    public void The_built_in_types_are_known() => Assert.Equal("3", Run("", Load("""
        'System.String': 'Grub', 'System.Int32': 42, 'System.Numerics.Vector3': { 'X': 1 }
        """), reflection: false));

    [Fact]
    public void Types_that_the_source_uses_as_components_are_known() => Assert.Equal("5", Run("""
        record struct Added(int N); record struct Streamed(int N); record struct Passed(int N);
        static class Elsewhere
        {
            record struct Hidden(int N);
            static void Give<T>(Entity entity, T value) where T : notnull => entity.Add(value);
            static void Never(World world)
            {
                world.Spawn().Add(new Added(1)).Add(new Hidden(1)).Add(new List<Added>());
                world.Stream<Streamed>();
                Give(world.Spawn(), new Passed(1));
            }
        }
        """,
        Load("'Added': {}, 'Streamed': {}, 'Passed': {}, 'Elsewhere+Hidden': {}, " +
            "'System.Collections.Generic.List<Added>': []"),
        reflection: true));

    [Fact]
    public void A_type_that_is_no_component_stays_unknown() =>
        Assert.Contains("No known type", Assert.ThrowsAny<FormatException>(() =>
        Run("record struct Plain(int N); class Use { string Text() => WorldJson.Serialize(new Plain()); }",
            Load("'Plain': {}"), true)).Message);

    [Theory]
    [InlineData("public", true, false)]
    [InlineData("internal", true, false)]
    [InlineData("internal", false, true)]
    public void The_marked_types_of_a_library_that_is_only_referenced_are_known(
        string access, bool generate, bool reflection)
    {
        byte[] library =
            new Build([$"[Reflect] {access} record struct Ore(int N);"], "Library", generate: generate).Emit();

        Assert.Equal("1", Run("", Load("'Ore': { 'N': 1 }"), reflection, library));
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Engine_types_are_saved_under_their_public_names_and_a_resource_by_its_own_fields(bool reflection)
    {
        const string Types = """
            [Reflect] class Item : Godot.Resource { public Godot.Rect2 Box = new(new(1, 2));
              public Microsoft.Xna.Framework.Color Tint = new(0xff030201); }
            """;
        const string Body = """
            string old = "{ 'Box': { '_size': { 'X': 5 } }, 'Tint': { '_packedValue': 7 } }".Replace('\'', '"');
            string Again(string json) => WorldJson.Serialize(WorldJson.Deserialize<Item>(json));
            return $"{WorldJson.Serialize(new Item())} {Again(Again(old))}";
            """;

        string texts = Run(
            Types, Body, reflection, new Build([Engines], "Engines", generate: false).Emit(), generate: !reflection);

        Assert.Equal(
            """{"Box":{"Position":{"X":1,"Y":2},"Size":{"X":0,"Y":0}},"Tint":{"R":1,"G":2,"B":3,"A":255}}""" +
            """{"Box":{"Position":{"X":0,"Y":0},"Size":{"X":5,"Y":0}},"Tint":{"R":7,"G":0,"B":0,"A":0}}""",
            Json.Squeeze(texts));
    }

    [Fact]
    public void A_resource_that_holds_the_engines_data_is_opaque() => Assert.Equal("Opaque Opaque", Run(
        "class Painted : Godot.Texture2D;",
        "return $\"{TypeSchema.Of<Painted>().Kind} {TypeSchema.Of<Godot.Resource>().Kind}\";",
        reflection: true,
        new Build([Engines], "Engines", generate: false).Emit()));

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void A_plug_in_is_collected_and_its_next_load_reads_its_saves(bool generate)
    {
        byte[] image = new Build(["""
            [Reflect("PlugIn.Mana")] record struct Mana(int Points, object Note, List<Rune> Runes, Version Since);
            [Reflect("PlugIn.Rune")] record Rune(int Power);
            public static class Program
            {
                public static string Run(string json)
                {
                    TypeSchema.AddSurrogate((Version version) => version.ToString(), text => Version.Parse(text));
                    using var world = new World();
                    Stream<Mana> mages = world.Stream<Mana>();
                    if (json == "")
                    {
                        world.SpawnWith(new Mana(41, new Rune(1), [new(2)], new(1, 2)));
                        return world.ToJson();
                    }

                    world.LoadJson(json);
                    Dictionary<object, Mana[]> book = new() { [new List<Rune>()] = [mages.First().Item2] };
                    world.SpawnWith(book).Duplicate();
                    world.Restore(world.Snapshot());
                    return string.Concat(mages.Select(row => $"{row.Item2.Points} {row.Item2.Note} {row.Item2.Since}"));
                }
            }
            """], "PlugIn", generate: generate).Emit();

        (string json, WeakReference first) = Call(image, "");
        (string loaded, WeakReference second) = Call(image, json);

        Assert.Equal("41 Rune { Power = 1 } 1.2", loaded);
        Assert.Contains(Enumerable.Range(0, 20), _ => !Heap.Survives(first) && !Heap.Survives(second));
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static (string Result, WeakReference Context) Call(byte[] image, string argument)
    {
        var context = new AssemblyLoadContext(null, isCollectible: true);
        Type program = context.LoadFromStream(new MemoryStream(image)).GetType("Program")!;
        string result = program.GetMethod("Run")!.CreateDelegate<Func<string, string>>()(argument);
        context.Unload();
        return (result, new WeakReference(context, trackResurrection: true));
    }

    private static string Load(string components) => $$"""
        using var world = new World();
        string json = "{ 'format': 'ferrecs.scene', 'version': 2, 'entities': [{ 'components': { {{components}} } }] }";
        return $"{world.LoadJson(json.Replace('\'', '"')).Entities[0].Components.Count}";
        """;

    private static string Run(
        string types, string body, bool reflection, byte[]? library = null, bool generate = true) =>
        new Build([types, Build.Program(body)], generate: generate, library: library is null ? null
            : MetadataReference.CreateFromImage(library))
            .Run<string>("Program", "Run", reflection, library).Result;
}

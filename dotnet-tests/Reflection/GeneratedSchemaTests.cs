using Ferrecs.Tests.Reflection.Specimens;
using Microsoft.CodeAnalysis;

namespace Ferrecs.Tests.Reflection;

/// <summary>Runs generated code with the fallback switched off, so that nothing else can supply a schema.</summary>
[Collection(nameof(RunsAlone))]
public sealed class GeneratedSchemaTests
{
    private const string Library = """
        namespace Library;
        public class Door
        {
            private int _code = 4;
            [NonSerialized] private int _tries = 1;
            public string Label { get; } = "front";
            [field: NonSerialized] public event Action? Opened;
            public Hinge Hinge = new(2);
        }
        public readonly struct Hinge(int angle)
        {
            private readonly int _angle = angle;
            [NonSerialized] private readonly int _wear;
        }
        """;

    private const string DoorJson = """{"_code":4,"Label":"front","Hinge":{"_angle":2}}""";

    private static readonly string[] s_safe =
        [Build.Specimen("Structs"), Build.Specimen("Classes"), Build.Specimen("Graphs"), Build.Specimen("Report")];

    [Fact]
    public void Generator_and_fallback_give_equal_schemas_and_values() =>
        Assert.Equal(
            string.Join('\n', Report.Lines()),
            string.Join('\n', new Build(s_safe).Run<string[]>(typeof(Report).FullName!, nameof(Report.Lines)).Result));

    [Fact]
    public void Generator_and_fallback_agree_on_fixed_buffers_and_pointers()
    {
        var build = new Build([.. s_safe, Build.Specimen("Pointers")], allowUnsafe: true);

        Assert.Equal(PointerReport.Lines(),
            build.Run<string[]>(typeof(PointerReport).FullName!, nameof(PointerReport.Lines)).Result);
    }

    [Fact]
    public void A_file_may_name_a_generated_type_that_nothing_has_used()
    {
        string saved = Run("""
            [Reflect("Coin", Formerly = ["Penny"])] record struct Coin(int Worth);
            [Reflect("Dust", Transient = true)] record struct Dust(int Grains);
            """, """
            using var world = new World();
            world.LoadJson(
                ("{ 'format': 'ferrecs.scene', 'version': 1, " +
                    "'entities': [{ 'id': 1, 'components': { 'Penny': { 'Worth': 5 } } }] }").Replace('\'', '"'),
                new LoadOptions { Strict = true }).Entities[0].Add(new Dust(1));
            return world.ToJson();
            """);

        Assert.Contains("\"Coin\":{\"Worth\":5}", saved);
        Assert.DoesNotContain("Dust", saved);
    }

    [Fact]
    public void Without_reflection_an_unmarked_type_is_a_component_but_cannot_be_saved()
    {
        string outcome = Run("record struct Plain(int Value);", """
            using var world = new World();
            int value = world.Spawn().Add(new Plain(3)).Ref<Plain>().Value;
            string Refusal(Action act)
            {
                try { act(); return "none"; } catch (NotSupportedException refusal) { return refusal.Message; }
            }
            return $"{value}|{Refusal(() => world.ToJson())}|{Refusal(() => TypeSchema.Of<Plain>())}";
            """);

        string[] parts = outcome.Split('|');
        Assert.Equal("3", parts[0]);
        Assert.All(parts[1..], message => Assert.Matches(@"Plainhasnoschema.*Put\[Reflect\]", message));
    }

    [Fact]
    public void A_type_that_the_generator_cannot_reach_is_left_to_the_fallback()
    {
        const string Types = "[Reflect] class Lamp { private enum State { Off, On } private State _state = State.On; }";
        const string Save = "try { return WorldJson.Serialize(new Lamp()); } " +
            "catch (NotSupportedException refusal) { return refusal.Message; }";

        Assert.Equal("""{"_state":"On"}""", Run(Types, Save, reflection: true));
        Assert.Contains("seethewarnings", Run(Types, Save));
    }

    [Fact]
    public void An_assembly_can_mark_a_class_of_another_with_its_private_fields()
    {
        byte[] library = new Build([Library], "Library", generate: false).Emit();

        Assert.Equal(DoorJson, Run("[assembly: Reflect(typeof(Library.Door))]",
            "return WorldJson.Serialize(new Library.Door());", library: library));
    }

    [Fact]
    public void A_library_brings_its_own_schemas_before_any_of_its_code_has_run()
    {
        var library = new Build(
            [Library.Replace("public class", "[Reflect] public class", StringComparison.Ordinal)], "Library");
        var game = new Build(
            ["[Reflect] record struct House(Library.Door Door);",
                Build.Program("""return WorldJson.Serialize(WorldJson.Deserialize<House>("{\"Door\":{}}").Door);""")],
            library: MetadataReference.CreateFromImage(library.Emit(referenceOnly: true)));

        Assert.Empty(game.Warnings);
        Assert.Equal(DoorJson, Json.Squeeze(game.Run<string>("Program", "Run", library: library.Emit()).Result));
    }

    [Fact]
    public void A_class_whose_private_fields_a_reference_assembly_hides_is_not_described_by_halves()
    {
        var library = new Build([Library], "Library", generate: false);
        var game = new Build(
            ["[assembly: Reflect(typeof(Library.Door))]",
                Build.Program("return WorldJson.Serialize(new Library.Door());")],
            library: MetadataReference.CreateFromImage(library.Emit(referenceOnly: true)));

        Assert.Contains("ProduceReferenceAssembly", Assert.Single(game.Warnings).ToString());
        Assert.Equal(
            DoorJson, Json.Squeeze(game.Run<string>("Program", "Run", reflection: true, library.Emit()).Result));
        Assert.Throws<NotSupportedException>(() => game.Run<string>("Program", "Run", library: library.Emit()));
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void A_game_that_has_saved_and_loaded_can_be_unloaded(bool reflection)
    {
        var build = new Build(["[Reflect] class Diary { private List<string> _days = [\"one\"]; }", Build.Program("""
            using var world = new World();
            world.Spawn().Add(new Diary());
            world.SetResource(new Diary());
            world.LoadJson(world.ToJson());
            return $"{world.Count}";
            """)], generate: !reflection);
        WeakReference? context = null;

        Heap.Isolated(() =>
        {
            (string count, context) = build.Run<string>("Program", "Run", reflection);
            Assert.Equal("2", count);
        });

        Assert.Contains(Enumerable.Range(0, 10), _ => !Heap.Survives(context!));
    }

    private static string Run(string types, string body, bool reflection = false, byte[]? library = null)
    {
        var build = new Build([types, Build.Program(body)], library: library is null ? null
            : MetadataReference.CreateFromImage(library));
        return Json.Squeeze(build.Run<string>("Program", "Run", reflection, library).Result);
    }
}

#pragma warning disable CS0649 // Only schemas use some of the fields.
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.Tests.Reflection.Specimens;

namespace Ferrecs.Tests.Reflection;

public sealed class SchemaTests : WorldTest
{
    [Fact]
    public void A_name_is_the_one_given_or_else_the_full_one()
    {
        Assert.Equal("Specimen.Vitality", TypeSchema.Of<Vitality>().Name);
        Assert.Equal("Specimen.Foreign", TypeSchema.Of<Foreign>().Name);
        Assert.Equal(typeof(Flagged).FullName, TypeSchema.Of<Flagged>().Name);
        Assert.Equal(typeof(Outer.Inner).FullName, TypeSchema.Of<Outer.Inner>().Name);
    }

    [Fact]
    public void The_name_of_a_generic_type_has_those_of_its_arguments_and_no_versions()
    {
        Assert.Equal("Specimen.Slot<System.Int32>", TypeSchema.Of<Slot<int>>().Name);
        Assert.Equal("System.Collections.Generic.List<Specimen.Vitality[]>", TypeSchema.Of<List<Vitality[]>>().Name);
    }

    [Fact]
    public void Fields_are_the_instance_fields_of_any_visibility_that_are_not_left_out() =>
        Expect.InAnyOrder(Names<Reserved>(), "seed", "Frozen", "event", "Retired", "_hidden", "Automatic");

    [Fact]
    public void Fields_of_bases_come_first_and_a_hidden_one_has_a_name_of_its_own() =>
        Expect.InOrder(Names<Heirloom>(), "base._name", "Weight", "age", "_name");

    [Fact]
    public void A_behavior_has_only_its_own_fields() => Expect.InOrder(Names<Patrol>(), "Speed");

    [Fact]
    public void A_field_that_holds_a_transient_type_is_left_out() => Assert.DoesNotContain("Passing", Names<Satchel>());

    [Fact]
    public void Sizes_and_offsets_are_those_in_memory()
    {
        Assert.Equal(6, TypeSchema.Of<Narrow>().Size);
        Expect.InOrder(Offsets<Narrow>(), 0, 2, 4);
        Assert.Equal(24, TypeSchema.Of<Placed>().Size);
        Expect.InOrder(Offsets<Placed>(), 12, 2);

        var value = new Shuffled(1, 2, 3);
        byte[] bytes = MemoryMarshal.AsBytes(new Span<Shuffled>(ref value)).ToArray();
        Assert.Equal(Unsafe.SizeOf<Shuffled>(), TypeSchema.Of<Shuffled>().Size);
        Expect.InOrder(Offsets<Shuffled>().Select(offset => (int)bytes[offset]), 1, 2, 3);
    }

    [Fact]
    public void A_type_that_holds_references_has_no_size_and_no_offsets()
    {
        Assert.All([TypeSchema.Of<Note>(), TypeSchema.Of<Chain>(), TypeSchema.Of<string>(), TypeSchema.Of<int[]>()],
            schema => Assert.Equal(-1, schema.Size));
        Expect.InOrder([.. Offsets<Note>(), .. Offsets<Chain>()], -1, -1, -1, -1);
    }

    [Fact]
    public void Scalars_and_the_built_in_types_have_their_kinds()
    {
        Assert.All(TypeSchema.Of<Scalars>().Fields, field => Assert.Equal(field.Name, field.Type.Kind.ToString()));
        Assert.All(
            TypeSchema.Of<Stock>().Fields.Take(5), field => Assert.Equal(field.Name, field.Type.Kind.ToString()));
        Assert.Same(TypeSchema.Of<long>(), TypeSchema.Of<long?>().Element);
        Assert.Equal((ValueKind.Tag, ValueKind.Struct, ValueKind.Object),
            (TypeSchema.Of<Flagged>().Kind, TypeSchema.Of<Note>().Kind, TypeSchema.Of<Chain>().Kind));
        Expect.InOrder(Names<Quaternion>(), "X", "Y", "Z", "W");
        Assert.Equal("""{"Normal":{"X":1,"Y":2,"Z":3},"D":4}""", Json.Of(new Plane(1, 2, 3, 4)));
        Assert.Contains("\"M41\":1,\"M42\":2,\"M43\":3", Json.Of(Matrix4x4.CreateTranslation(1, 2, 3)));
        Assert.Equal("""{"Real":1,"Imaginary":2}""", Json.Of(new Complex(1, 2)));
        Assert.Equal("""{"X":1,"Y":2,"Width":3,"Height":4}""", Json.Of(new Ferrecs.Spatial.Rectangle(1, 2, 3, 4)));
    }

    [Fact]
    public void An_enum_lists_its_members()
    {
        Assert.Equal((ValueKind.Enum, ValueKind.I8), (TypeSchema.Of<Mood>().Kind, TypeSchema.Of<Mood>().Element!.Kind));
        Assert.Equal(new Dictionary<string, long> { ["Sad"] = -1, ["Calm"] = 0, ["Glad"] = 1 },
            TypeSchema.Of<Mood>().EnumValues);
        Assert.Equal(long.MinValue, TypeSchema.Of<Wide>().EnumValues["Top"]);
    }

    [Fact]
    public void Fixed_buffers_and_inline_arrays_are_fixed_arrays()
    {
        FieldSchema buffer = TypeSchema.Of<Buffered>().Fields[1];
        FieldSchema inline = TypeSchema.Of<Inlined>().Fields[1];

        Assert.Equal((ValueKind.FixedArray, ValueKind.F32, 4, 16, 4),
            (buffer.Type.Kind, buffer.Type.Element!.Kind, buffer.Type.Length, buffer.Type.Size, buffer.Offset));
        Assert.Equal((ValueKind.FixedArray, ValueKind.I16, 3, 6, 2),
            (inline.Type.Kind, inline.Type.Element!.Kind, inline.Type.Length, inline.Type.Size, inline.Offset));
    }

    [Fact]
    public void Arrays_lists_and_sets_are_lists_and_dictionaries_are_maps()
    {
        Assert.All([TypeSchema.Of<int[]>(), TypeSchema.Of<List<int>>(), TypeSchema.Of<HashSet<int>>()], list =>
            Assert.Equal((ValueKind.List, ValueKind.I32), (list.Kind, list.Element!.Kind)));
        TypeSchema[] maps = [TypeSchema.Of<Dictionary<string, bool>>(), TypeSchema.Of<Dictionary<byte, bool>>(),
            TypeSchema.Of<Dictionary<Mood, bool>>()];
        Assert.All(maps, map => Assert.Equal((ValueKind.Map, ValueKind.Bool), (map.Kind, map.Element!.Kind)));
        Expect.InOrder(maps.Select(map => map.Key!.Kind), ValueKind.String, ValueKind.U8, ValueKind.Enum);
    }

    [Fact]
    public void Pointers_delegates_and_other_collections_are_opaque()
    {
        FieldSchema[] fields = [.. TypeSchema.Of<Murky>().Fields, .. TypeSchema.Of<Pointing>().Fields.Skip(1)];

        Assert.Equal(11, fields.Length);
        Assert.All(fields, field => Assert.Equal(ValueKind.Opaque, field.Type.Kind));
        Expect.Throws<NotSupportedException>(
            () => WorldJson.Serialize(new Murky()), "Murky", "opaque", "[NonSerialized]");
    }

    [Fact]
    public void A_type_that_contains_itself_has_one_schema() =>
        Assert.Same(TypeSchema.Of<Chain>(), TypeSchema.Of<Chain>().Fields[1].Type);

    [Fact]
    public void Threads_that_ask_at_once_get_one_schema()
    {
        var found = new TypeSchema[8];
        Parallel.For(0, found.Length, index => found[index] = TypeSchema.Of<List<Pair<Pair<ushort>>>>());

        Assert.Single(found.Distinct());
        Assert.Equal("[]", Json.Of(new List<Pair<Pair<ushort>>>()));
    }

    [Fact]
    public void Describing_a_class_makes_no_instance_of_it()
    {
        Assert.Single(TypeSchema.Of<Counted>().Fields);
        Assert.Equal(0, Counted.Made);
    }

    [Fact]
    public void A_generic_type_that_expands_without_end_is_cut_off()
    {
        TypeSchema schema = TypeSchema.Of<Endless<int>>();
        for (int level = 0; level < 40 && schema.Kind == ValueKind.Object; level++)
        {
            schema = schema.Fields[0].Type;
        }

        Assert.Equal(ValueKind.Opaque, schema.Kind);
    }

    [Fact]
    public void A_type_that_cannot_be_described_stops_only_the_saves_that_have_it()
    {
        using var other = new World();
        other.Spawn().Add(default(Faulty));
        World.Spawn().Add(new Foreign(5));

        Expect.Throws<NotSupportedException>(() => other.ToJson(), "Faulty", "no sound", "constructor");
        Assert.Contains("Specimen.Foreign", World.ToJson());
    }

    [Fact]
    public void A_transient_type_is_left_out_of_saves_even_if_it_cannot_be_described()
    {
        World.Spawn().Add(default(FaultyTransient)).Add(new Passing(1, null)).Add(new Foreign(5));

        Assert.Contains("""components":{"Specimen.Foreign":{"Value":5}}""", Json.Squeeze(World.ToJson()));
    }

    [Fact]
    public void A_name_in_a_file_resolves_only_once_its_type_is_registered()
    {
        string scene = Json.Scene($$"""
            "{{typeof(SchemaTests).FullName}}+Latecomer": { "Value": 2 }
            """);

        Expect.Throws<WorldFormatException>(() => World.LoadJson(scene), "No known type");
        Heap.Isolated(() =>
        {
            TypeSchema.Of<Latecomer>();
            Assert.Equal(2, World.LoadJson(scene).Entities[0].Ref<Latecomer>().Value);
        });
    }

    [Fact]
    public void Former_names_of_types_and_fields_still_load()
    {
        TypeSchema.Of<Vitality>();
        TypeSchema.Of<Foreign>();

        Entity entity = World.LoadJson(
            Json.Scene("""  "Specimen.Hp": { "Hp": 9 }, "Specimen.Stranger": { "Value": 1 }  """)).Entities[0];

        Assert.Equal((9, 1), (entity.Ref<Vitality>().Current, entity.Ref<Foreign>().Value));
    }

    private static IEnumerable<string> Names<T>() => TypeSchema.Of<T>().Fields.Select(field => field.Name);

    private static IEnumerable<int> Offsets<T>() => TypeSchema.Of<T>().Fields.Select(field => field.Offset);

    private record struct Latecomer(int Value);

    private struct Faulty
    {
        public int Value;

        public Faulty() => throw new InvalidOperationException("There is no sound.");
    }

    [Reflect(Transient = true)]
    private struct FaultyTransient
    {
        public int Value;

        public FaultyTransient() => throw new InvalidOperationException("There is no sound.");
    }

    private sealed class Counted
    {
        public int Number = ++Made;

        public static int Made { get; private set; }
    }
}

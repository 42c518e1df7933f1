using System.Diagnostics.CodeAnalysis;
using System.Reflection;

namespace Ferrecs.Reflection.Codecs;

/// <summary>A number, or another value that the core knows whole.</summary>
internal sealed class ScalarCodec<T>(ValueKind kind) : ValueCodec<T>
    where T : unmanaged
{
    public override ValueKind Kind => kind;
}

internal sealed class StringCodec : ValueCodec<string?>
{
    public override ValueKind Kind => ValueKind.String;

    public override int WriteObject(object value, WireWriter writer)
    {
        writer.Text((string)value);
        return 0;
    }

    public override object CreateObject(WireReader content, int option, object? initial) =>
        content.Text() ?? throw ObjectReader.Damaged();

    public override void FillObject(object value, ref WireReader content)
    {
    }

    protected override void WriteValue(in string? value, WireWriter writer) => writer.Text(value);

    protected override void ReadValue(ref string? value, ref WireReader reader) => value = reader.Text();
}

/// <summary>An enum. Every build keeps its members, so it needs neither generated code nor the fallback.</summary>
internal sealed class EnumCodec<T> : ValueCodec<T>
{
    public override ValueKind Kind => ValueKind.Enum;

    public override ValueCodec Element => Catalog.Known(Type.GetEnumUnderlyingType())!;

    public override KeyValuePair<string, long>[] EnumValues
    {
        get
        {
            Array values = Enum.GetValuesAsUnderlyingType(Type);
            return [.. Enum.GetNames(Type).Select(
                (name, index) => KeyValuePair.Create(name, BitsOf(values.GetValue(index)!)))];
        }
    }

    public override KeyValuePair<string, long>[] FormerEnumValues =>
        [.. EnumValues.SelectMany(
            member => FormerNamesOf(member.Key), (member, name) => KeyValuePair.Create(name, member.Value))];

    [UnconditionalSuppressMessage("Trimming", "IL2075", Justification = "The trimmer keeps the fields of enums.")]
    private IEnumerable<string> FormerNamesOf(string name) =>
        (Type.GetField(name)?.GetCustomAttributes<FormerlyAttribute>() ?? []).SelectMany(mark => mark.Names)
            .OfType<string>();

    private static long BitsOf(object value) => value is ulong bits ? (long)bits : ((IConvertible)value).ToInt64(null);
}

/// <summary>A type that tools cannot look into. With a size it still crosses as its bytes.</summary>
internal sealed class OpaqueCodec<T>(string? problem = null) : ValueCodec<T>
{
    public override ValueKind Kind => ValueKind.Opaque;

    public override string? Problem => problem;

    protected override int LeastManagedBytes => 0;

    protected override void WriteValue(in T value, WireWriter writer)
    {
    }

    protected override void ReadValue(ref T value, ref WireReader reader)
    {
    }
}

/// <summary>A <c>fixed</c> buffer. The compiler's type for it has no name in C#, and is never a component.</summary>
internal sealed class BufferCodec(ValueCodec element, int length) : ValueCodec(typeof(void), element.Size * length)
{
    public override string Name => $"{element.Name}[{length}]";

    public override ValueKind Kind => ValueKind.FixedArray;

    public override ValueCodec Element => element;

    public override int Length => length;

    public override void Write(Array values, int row, int count, WireWriter writer) => throw OnlyAField();

    public override void Read(Array values, int row, int count, ref WireReader reader) => throw OnlyAField();

    public override Array NewArray(int length) => throw OnlyAField();

    protected override void WriteManaged(ref byte place, WireWriter writer) => throw OnlyAField();

    protected override void ReadManaged(ref byte place, ref WireReader reader) => throw OnlyAField();

    private static System.Diagnostics.UnreachableException OnlyAField() => new("A fixed buffer is only ever a field.");
}

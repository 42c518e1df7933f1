using System.Runtime.CompilerServices;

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

    protected override int LeastManagedBytes => sizeof(int);

    protected override void WriteValue(in string? value, WireWriter writer) => writer.Text(value);

    protected override void ReadValue(ref string? value, ref WireReader reader) => value = reader.Text();
}

/// <summary>An enum. Every build keeps its members, so it needs neither generated code nor the fallback.</summary>
internal sealed class EnumCodec<T>(ValueCodec number) : ValueCodec<T>
{
    public override ValueKind Kind => ValueKind.Enum;

    public override ValueCodec Element => number;

    public override KeyValuePair<string, long>[] EnumValues
    {
        get
        {
            Array values = Enum.GetValuesAsUnderlyingType(Type);
            return [.. Enum.GetNames(Type).Select((name, index) => KeyValuePair.Create(name, BitsOf(values.GetValue(index)!)))];
        }
    }

    private static long BitsOf(object value) => value is ulong bits ? (long)bits : ((IConvertible)value).ToInt64(null);
}

/// <summary>A type that tools cannot look into. With a size it still crosses as its bytes.</summary>
internal sealed class OpaqueCodec<T>(string? problem = null) : ValueCodec<T>
{
    public override ValueKind Kind => ValueKind.Opaque;

    public override string? Problem => problem;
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

    public override void Write(IStrongBox box, WireWriter writer) => throw OnlyAField();

    public override void Assign(IStrongBox box, Array values, int row) => throw OnlyAField();

    protected override void WriteManaged(ref byte place, WireWriter writer) => throw OnlyAField();

    protected override void ReadManaged(ref byte place, ref WireReader reader) => throw OnlyAField();

    private static System.Diagnostics.UnreachableException OnlyAField() => new("A fixed buffer is only ever a field.");
}

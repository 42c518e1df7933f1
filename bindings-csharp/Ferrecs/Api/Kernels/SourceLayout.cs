using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Api;

/// <summary>Where the runtime has put the fields of a vector program's uniform, or of one of its components.</summary>
internal abstract class SourceLayout
{
    public abstract int Size { get; }

    public abstract bool HasReferences { get; }

    /// <summary>The bytes of the number at the end of a path of field names, or null if there is none.</summary>
    public (int Offset, int Width)? Find(ReadOnlySpan<string> path)
    {
        if (Mark(Zero(), path, out int width) is not { } marked)
        {
            return null;
        }

        byte[] bytes = BytesOf(marked);
        int offset = bytes.AsSpan().IndexOfAnyExcept((byte)0);
        return offset >= 0 && bytes.AsSpan().LastIndexOfAnyExcept((byte)0) == offset + width - 1
            ? (offset, width)
            : null;
    }

    protected abstract object? Zero();

    protected abstract byte[] BytesOf(object value);

    /// <summary>
    /// Makes each byte of one field of a boxed zero other than zero. Fields that may overlap are refused.
    /// </summary>
    [UnconditionalSuppressMessage("Trimming", "IL2075", Justification = "Without the field, the delegate runs.")]
    private static object? Mark(object? zero, ReadOnlySpan<string> path, out int width)
    {
        width = 0;
        if (zero is null)
        {
            return null;
        }

        Type type = zero.GetType();
        if (path.IsEmpty)
        {
            (object? mark, width) = Type.GetTypeCode(type) switch
            {
                TypeCode.Boolean => (true, 1),
                TypeCode.Byte => (byte.MaxValue, 1),
                TypeCode.Int32 => (-1, 4),
                TypeCode.UInt32 => (uint.MaxValue, 4),
                TypeCode.Single => (BitConverter.Int32BitsToSingle(0x11111111), 4),
                TypeCode.Double => (BitConverter.Int64BitsToDouble(0x1111111111111111), 8),
                _ => ((object?)null, 0),
            };
            return type.IsEnum && mark is not null ? Enum.ToObject(type, mark) : mark;
        }

        if (type.IsExplicitLayout || type.GetField(path[0], Flattener.InstanceFields) is not FieldInfo field ||
            Mark(field.GetValue(zero), path[1..], out width) is not { } inner)
        {
            return null;
        }

        field.SetValue(zero, inner);
        return zero;
    }
}

internal sealed class SourceLayout<T> : SourceLayout
{
    public override int Size => Unsafe.SizeOf<T>();

    public override bool HasReferences => RuntimeHelpers.IsReferenceOrContainsReferences<T>();

    protected override object? Zero() => default(T);

    protected override byte[] BytesOf(object value)
    {
        var unboxed = (T)value;
        return MemoryMarshal.CreateReadOnlySpan(ref Unsafe.As<T, byte>(ref unboxed), Size).ToArray();
    }
}

using System.Runtime.InteropServices;

namespace Ferrecs.Reflection;

/// <summary>Takes values off the front of their wire form, which may be hostile.</summary>
/// <remarks>The bytes of a value that has a size are copied as they are: the core checks those.</remarks>
/// <param name="bytes">The values.</param>
/// <param name="objects">The objects that they refer to. Without it, no value may hold a reference.</param>
internal ref struct WireReader(ReadOnlySpan<byte> bytes, ObjectReader? objects = null)
{
    /// <summary>How many elements that take no bytes one input may have.</summary>
    public const int FreeElements = 1 << 20;

    private ReadOnlySpan<byte> _rest = bytes;
    private int _depth;

    /// <summary>
    /// Bytes that no count has claimed. Without it, each of many nested lists could claim the whole input.
    /// </summary>
    private long _unclaimed = (long)bytes.Length + FreeElements;

    public readonly ObjectReader? Objects => objects;

    public readonly int Remaining => _rest.Length;

    public ReadOnlySpan<byte> Take(long count)
    {
        if (count > _rest.Length)
        {
            throw Truncated();
        }

        ReadOnlySpan<byte> taken = _rest[..(int)count];
        _rest = _rest[(int)count..];
        return taken;
    }

    public bool Flag() => Take(1)[0] switch
    {
        0 => false,
        1 => true,
        _ => throw new WorldFormatException("The data has a flag that is neither 0 nor 1. Save it again."),
    };

    public int Number() => MemoryMarshal.Read<int>(Take(sizeof(int)));

    /// <summary>Has keys of a type put into a set or a dictionary, as soon as they are complete.</summary>
    public readonly void Hash(ValueCodec keys, Action hash)
    {
        if (keys.Size >= 0 || keys.Kind == ValueKind.String)
        {
            hash();
        }
        else
        {
            objects!.HashLater(hash);
        }
    }

    /// <summary>A count that the input has room for, or <see cref="WireWriter.Null"/>.</summary>
    /// <param name="leastBytes">The fewest bytes that one element takes.</param>
    public int Count(long leastBytes)
    {
        int count = Number();
        if (count != WireWriter.Null &&
            (count < 0 || count * leastBytes > _rest.Length || (_unclaimed -= count * Math.Max(leastBytes, 1)) < 0))
        {
            throw Truncated();
        }

        return count;
    }

    public string? Text() =>
        Count(sizeof(char)) is >= 0 and int length
            ? new string(MemoryMarshal.Cast<byte, char>(Take(2L * length)))
            : null;

    /// <summary>Goes one level down, into a value of this type.</summary>
    public void Descend(ValueCodec codec)
    {
        if (WireWriter.IsTooDeep(++_depth))
        {
            throw new WorldFormatException(
                $"A {codec.Name} is nested too deep for this thread's stack. Load on a thread with a larger one.");
        }
    }

    public void Ascend() => _depth--;

    private static WorldFormatException Truncated() => new("The data ends in the middle of a value. Save it again.");
}

using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Reflection;

/// <summary>Collects values in the form that <c>core/src/tooling/wire.rs</c> describes.</summary>
/// <param name="objects">Takes the objects that they refer to. Without it, no value may hold a reference.</param>
/// <param name="limit">The most bytes.</param>
internal sealed class WireWriter(ObjectWriter? objects = null, long limit = long.MaxValue)
{
    /// <summary>The count of a null string.</summary>
    public const int Null = -1;

    private byte[] _bytes = [];
    private int _depth;

    public ObjectWriter? Objects => objects;

    public int Length { get; private set; }

    public ReadOnlySpan<byte> Written => _bytes.AsSpan(0, Length);

    /// <summary>Starts again, also after an exception.</summary>
    public void Clear() => (Length, _depth) = (0, 0);

    public void Flag(bool flag) => Take(1)[0] = flag ? (byte)1 : (byte)0;

    public void Count(int count) => MemoryMarshal.Write(Take(sizeof(int)), in count);

    public void Bytes(ReadOnlySpan<byte> bytes) => bytes.CopyTo(Take(bytes.Length));

    public void Text(string? text)
    {
        Count(text?.Length ?? Null);
        Bytes(MemoryMarshal.AsBytes(text.AsSpan()));
    }

    /// <summary>Appends so many bytes, for the caller to fill.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Span<byte> Take(long count)
    {
        if (count > _bytes.Length - Length)
        {
            Grow(count);
        }

        Span<byte> taken = _bytes.AsSpan(Length, (int)count);
        Length += (int)count;
        return taken;
    }

    /// <summary>Goes one level down, into a value of this type.</summary>
    public void Descend(ValueCodec codec)
    {
        if (IsTooDeep(++_depth))
        {
            throw new NotSupportedException(
                $"A {codec.Name} is nested too deep for this thread's stack. Save on a thread with a larger one.");
        }
    }

    public void Ascend() => _depth--;

    /// <summary>Frames that hold large structs can use up a small stack.</summary>
    public static bool IsTooDeep(int depth) => depth > 8 && !RuntimeHelpers.TryEnsureSufficientExecutionStack();

    private void Grow(long count)
    {
        long most = Math.Min(limit, Array.MaxLength);
        if (Length + count > most)
        {
            throw new NotSupportedException(
                $"The values take more than {most} bytes of memory, which a load would refuse. Save less or, below " +
                "2 GB, raise MaxBytes for both the save and the load.");
        }

        Array.Resize(ref _bytes, (int)Math.Clamp(Math.Max(256, 2L * _bytes.Length), Length + count, most));
    }
}

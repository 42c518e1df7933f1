using System.Text;

namespace Ferrecs.Interop;

/// <summary>Bytes of the core's, which the holder disposes once.</summary>
internal unsafe partial struct OwnedBytes : IDisposable
{
    // SAFETY: the core owns that many bytes at the address until they are disposed.
    public readonly ReadOnlySpan<byte> Span => length <= int.MaxValue
        ? new((void*)data, (int)length)
        : throw new InsufficientMemoryException(
            "The result is larger than an array can be. Save it to a file instead.");

    /// <summary>Reads a file, unless it is larger than <paramref name="limit"/>.</summary>
    public static OwnedBytes FromFile(string path, long limit)
    {
        ArgumentException.ThrowIfNullOrEmpty(path);
        Library.EnsureLoaded();
        try
        {
            Library.FileRead(path, (ulong)limit, out OwnedBytes bytes);
            return bytes;
        }
        catch (IOException failure) when (!Path.Exists(path))
        {
            throw new FileNotFoundException(failure.Message, path);
        }
    }

    /// <summary>Replaces a file in one step.</summary>
    public readonly void ToFile(string path)
    {
        ArgumentException.ThrowIfNullOrEmpty(path);
        Library.FileReplace(path, this);
    }

    public readonly string ToText() => Encoding.UTF8.GetString(Span);

    public readonly void Dispose() => Library.BufferFree(this);
}

using System.Text;

namespace Ferrecs.Interop;

/// <summary>Bytes of the core's, which the holder disposes once.</summary>
internal unsafe partial struct OwnedBytes : IDisposable
{
    public readonly ReadOnlySpan<byte> Span => length <= int.MaxValue
        ? new((void*)data, (int)length)
        : throw new InsufficientMemoryException("The result is larger than an array can be. Save it to a file instead.");

    /// <summary>Reads a file, unless it is larger than <paramref name="limit"/>.</summary>
    public static OwnedBytes FromFile(string path, long limit)
    {
        ArgumentException.ThrowIfNullOrEmpty(path);
        NativeLibraryCheck.Ensure();
        OwnedBytes bytes = default;
        fixed (char* units = path)
        {
            Outcome? failure = Outcome.Of(Native.ferrecs_file_read((nint)units, (uint)path.Length, (ulong)limit, (nint)(&bytes)));
            if (failure?.Status == Status.Io && !Path.Exists(path))
            {
                throw new FileNotFoundException(failure.ToException(null).Message, path);
            }

            failure?.Throw();
        }

        return bytes;
    }

    /// <summary>Replaces a file in one step.</summary>
    public readonly void ToFile(string path)
    {
        ArgumentException.ThrowIfNullOrEmpty(path);
        OwnedBytes bytes = this;
        fixed (char* units = path)
        {
            Outcome.Of(Native.ferrecs_file_replace((nint)units, (uint)path.Length, (nint)(&bytes)))?.Throw();
        }
    }

    public readonly string ToText() => Encoding.UTF8.GetString(Span);

    public readonly void Dispose()
    {
        OwnedBytes bytes = this;
        Native.ferrecs_buffer_free((nint)(&bytes));
    }
}

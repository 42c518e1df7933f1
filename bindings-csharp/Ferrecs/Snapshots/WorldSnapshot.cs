using Ferrecs.Interop;
using Ferrecs.Snapshots;

namespace Ferrecs;

/// <summary>The state of a world at one moment, from <see cref="World.Snapshot"/> or from bytes. Disposing it is optional.</summary>
/// <remarks>It serves one call at a time, on any thread. A second call meanwhile throws <see cref="InvalidOperationException"/>.</remarks>
public sealed class WorldSnapshot : IDisposable
{
    private const int Busy = 1;
    private const int Disposed = 2;

    private readonly SnapshotHandle _native;
    private int _state;

    internal WorldSnapshot() => _native = new SnapshotHandle();

    /// <summary>Frees the snapshot's memory.</summary>
    unsafe ~WorldSnapshot()
    {
        Finalizer.Run(this, &Body);

        static void Body(WorldSnapshot self) => self.Close();
    }

    /// <summary>Reads what <see cref="ToBytes"/> or <see cref="Save"/> wrote. Any world that is set up like the saved one can restore the result.</summary>
    /// <remarks>Types and values are checked by <see cref="World.Restore"/>, and all else here. The bytes need not be trusted.</remarks>
    /// <exception cref="WorldFormatException">The bytes are damaged, of a newer version, or not a snapshot.</exception>
    public static unsafe WorldSnapshot FromBytes(ReadOnlySpan<byte> bytes)
    {
        var snapshot = new WorldSnapshot();
        try
        {
            using Use use = snapshot.Enter();
            fixed (byte* first = bytes)
            {
                Outcome.Of(Native.ferrecs_snapshot_from_bytes(use.Snapshot.Handle, (nint)first, (uint)bytes.Length))?.Throw();
            }

            use.Snapshot.Source = SnapshotHandle.FromBytes;
            use.Snapshot.List();
            return snapshot;
        }
        catch
        {
            snapshot.Dispose();
            throw;
        }
    }

    /// <summary>The snapshot as bytes, without object links and transient types. Equal states give equal bytes, in any process.</summary>
    /// <exception cref="NotSupportedException">A type that is not transient has no schema, or an opaque field.</exception>
    /// <exception cref="ObjectDisposedException">The snapshot is disposed.</exception>
    public byte[] ToBytes()
    {
        using OwnedBytes bytes = Write();
        return bytes.Span.ToArray();
    }

    /// <summary>Writes <see cref="ToBytes"/> to a file. If that fails or is killed, the old file stays whole.</summary>
    /// <exception cref="IOException">The file cannot be written.</exception>
    /// <inheritdoc cref="ToBytes" path="/exception"/>
    public void Save(string path)
    {
        ArgumentException.ThrowIfNullOrEmpty(path);
        using OwnedBytes bytes = Write();
        bytes.ToFile(path);
    }

    /// <summary>Frees the snapshot's memory, once any call that is using it has ended. Doing so again does nothing.</summary>
    public void Dispose()
    {
        Close();
        GC.SuppressFinalize(this);
    }

    internal Use Enter()
    {
        int state = Interlocked.CompareExchange(ref _state, Busy, 0);
        ObjectDisposedException.ThrowIf((state & Disposed) != 0, this);
        return state == 0 ? new Use(this)
            : throw new InvalidOperationException("The snapshot is in use by another call. Let one thread at a time use it, and not from an OnRemove observer of its own restore.");
    }

    private void Close()
    {
        if (Interlocked.Or(ref _state, Disposed) == 0)
        {
            // It is null if the constructor threw.
            _native?.Free();
        }
    }

    private OwnedBytes Write()
    {
        using Use use = Enter();
        return SnapshotBytes.Write(use.Snapshot);
    }

    /// <summary>One call's sole use of a snapshot, which also keeps it from being finalized.</summary>
    internal readonly ref struct Use(WorldSnapshot snapshot)
    {
        public SnapshotHandle Snapshot => snapshot._native;

        public void Dispose()
        {
            if ((Interlocked.And(ref snapshot._state, ~Busy) & Disposed) != 0)
            {
                Snapshot.Free();
            }
        }
    }
}

using Ferrecs.Snapshots;

namespace Ferrecs;

/// <summary>
/// The state of a world at one moment, from <see cref="World.Snapshot"/> or from bytes. Disposing it is optional.
/// </summary>
/// <remarks>
/// It serves one call at a time, on any thread. A second call meanwhile throws <see cref="InvalidOperationException"/>.
/// </remarks>
public sealed class WorldSnapshot : IDisposable, IFinalized
{
    private const int Busy = 1;
    private const int Disposed = 2;

    private readonly SnapshotHandle _native;
    private int _state;

    internal WorldSnapshot() => _native = new SnapshotHandle();

    /// <summary>Frees the snapshot's memory.</summary>
    ~WorldSnapshot() => Finalizer.Run(this);

    /// <summary>What the last restore of a snapshot from bytes has skipped, since it was not strict.</summary>
    /// <exception cref="ObjectDisposedException">The snapshot is disposed.</exception>
    public IReadOnlyList<string> Warnings
    {
        get
        {
            using Use use = Enter();
            return SnapshotBytes.WarningsOf(use.Snapshot);
        }
    }

    /// <summary>Reads what <see cref="ToBytes"/> or <see cref="Save"/> wrote, for any world to restore.</summary>
    /// <remarks>
    /// Types and values are checked by <see cref="World.Restore"/>, and all else here. The bytes need not be trusted.
    /// </remarks>
    /// <exception cref="WorldFormatException">The bytes are damaged, of a newer version, or not a snapshot.</exception>
    public static WorldSnapshot FromBytes(ReadOnlySpan<byte> bytes) => Read(bytes, null);

    /// <summary>The same, with the <see cref="LoadOptions.Strict"/> and the limits of a load.</summary>
    /// <param name="bytes">The snapshot.</param>
    /// <param name="options">How to read and restore it. A restore always replaces the whole world.</param>
    /// <exception cref="WorldFormatException">The bytes are bad, or past a limit.</exception>
    /// <exception cref="ArgumentException">The options keep the resources, or only validate.</exception>
    public static WorldSnapshot FromBytes(ReadOnlySpan<byte> bytes, LoadOptions options)
    {
        ArgumentNullException.ThrowIfNull(options);
        return !options.KeepResources && !options.ValidateOnly ? Read(bytes, options) : throw new ArgumentException(
            "A restore replaces the whole world, so KeepResources and ValidateOnly are for scenes. Leave them unset.",
            nameof(options));
    }

    /// <summary>
    /// The snapshot as bytes, without transient types. Equal states give equal bytes, in any process.
    /// </summary>
    /// <exception cref="NotSupportedException">
    /// A type that is not transient has no schema, or an opaque field.
    /// </exception>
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

    /// <summary>
    /// Frees the snapshot's memory, once any call that is using it has ended. Doing so again does nothing.
    /// </summary>
    public void Dispose()
    {
        ((IFinalized)this).Free();
        GC.SuppressFinalize(this);
    }

    internal Use Enter()
    {
        int state = Interlocked.CompareExchange(ref _state, Busy, 0);
        ObjectDisposedException.ThrowIf((state & Disposed) != 0, this);
        return state == 0 ? new Use(this)
            : throw new InvalidOperationException("The snapshot is in use by another call. " +
                "Let one thread at a time use it, and not from an OnRemove observer of its own restore.");
    }

    private static WorldSnapshot Read(ReadOnlySpan<byte> bytes, LoadOptions? options)
    {
        var snapshot = new WorldSnapshot();
        try
        {
            using Use use = snapshot.Enter();
            SnapshotBytes.Read(use.Snapshot, bytes, options);
            return snapshot;
        }
        catch
        {
            snapshot.Dispose();
            throw;
        }
    }

    void IFinalized.Free()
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

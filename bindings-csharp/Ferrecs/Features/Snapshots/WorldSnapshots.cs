using Ferrecs.Snapshots;

namespace Ferrecs;

public partial class World
{
    /// <summary>Copies the world's entities, resources and clocks, but not its systems or observers.</summary>
    /// <param name="reuse">
    /// A snapshot to overwrite and return. Once warm, unmanaged components then cost no allocation.
    /// </param>
    /// <exception cref="InvalidOperationException">
    /// The world is locked, or <paramref name="reuse"/> is in use.
    /// </exception>
    /// <exception cref="NotSupportedException">
    /// The build has no JIT, and an object that is no asset has no schema.
    /// </exception>
    /// <exception cref="ObjectDisposedException">The world or <paramref name="reuse"/> is disposed.</exception>
    public WorldSnapshot Snapshot(WorldSnapshot? reuse = null)
    {
        WorldSnapshot snapshot = reuse ?? new WorldSnapshot();
        try
        {
            using WorldSnapshot.Use use = snapshot.Enter();
            Capturing.Run(Core, use.Snapshot);
            return snapshot;
        }
        catch when (reuse is null)
        {
            snapshot.Dispose();
            throw;
        }
    }

    /// <summary>
    /// Replaces the world's state with a snapshot's, all or nothing. Handles from before the snapshot are valid again,
    /// and later ones must be discarded.
    /// </summary>
    /// <param name="snapshot">
    /// One that this world gave, or one from <see cref="WorldSnapshot.FromBytes(ReadOnlySpan{byte})"/>. It can be
    /// restored again.
    /// </param>
    /// <param name="notify">Whether OnRemove fires for the old state, and OnAdd and OnSet for the new.</param>
    /// <exception cref="ArgumentException">Another world gave the snapshot.</exception>
    /// <exception cref="InvalidOperationException">The world is locked, or the snapshot is in use.</exception>
    /// <exception cref="WorldFormatException">
    /// The snapshot has a bad value or an unknown type, or the world has other rules for a type.
    /// </exception>
    /// <exception cref="NotSupportedException">
    /// A type in a snapshot from bytes has no schema, or an opaque field.
    /// </exception>
    /// <exception cref="ObjectDisposedException">The world or the snapshot is disposed.</exception>
    public void Restore(WorldSnapshot snapshot, bool notify = false)
    {
        ArgumentNullException.ThrowIfNull(snapshot);
        Restoring.Run(Core, snapshot, notify);
    }
}

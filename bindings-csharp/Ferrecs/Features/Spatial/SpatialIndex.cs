using System.Diagnostics.CodeAnalysis;

namespace Ferrecs.Spatial;

/// <summary>A grid of entities by position, for many lookups in a frame. Disposing it is optional.</summary>
/// <remarks>
/// Positions are a snapshot from the last build: a moved entity is found where it was, and a newer one is missed.
/// All else is current, so an entity that is despawned or has lost its position is never found.
/// </remarks>
public sealed class SpatialIndex : IDisposable, IWorldHooks
{
    private readonly bool _rebuildsEachFrame;

    internal SpatialIndex(NativeGrid grid, bool rebuildEachFrame)
    {
        (Grid, _rebuildsEachFrame) = (grid, rebuildEachFrame);
        grid.Rebuild();
        grid.World.Features.Listen(this);
    }

    internal NativeGrid Grid { get; }

    /// <summary>Takes a new snapshot, in time proportional to the number of entities.</summary>
    /// <exception cref="InvalidOperationException">It is called from a Job.</exception>
    /// <exception cref="ObjectDisposedException">The index or its world is disposed.</exception>
    public void Rebuild()
    {
        Grid.World.RefuseIfDisposed();
        Grid.World.RefuseInJob("Rebuilding a spatial index");
        Grid.Rebuild();
    }

    /// <summary>
    /// Finds the active entities within a radius, edge included. It allocates nothing, and a Job may call it.
    /// </summary>
    /// <returns>
    /// How many there are. If that is more than <paramref name="results"/> holds, the rest are not written.
    /// </returns>
    /// <exception cref="ArgumentException"><typeparamref name="V"/> is not two or three floats.</exception>
    /// <exception cref="ArgumentOutOfRangeException">The radius is negative or NaN.</exception>
    /// <exception cref="InvalidOperationException">
    /// The centre is 2D and the position 3D, or the other way round.
    /// </exception>
    /// <exception cref="ObjectDisposedException">The index or its world is disposed.</exception>
    public int WithinRadius<[DynamicallyAccessedMembers(LaneLayout.Fields)] V>(
        V center, float radius, Span<Entity> results) where V : unmanaged
    {
        Area area = default;
        area.SetRadius(center, radius);
        area.Check(Grid.Position);
        return Grid.Within(area, onlyActive: true, results);
    }

    /// <summary>Finds the nearest active entity within a radius. It allocates nothing, and a Job may call it.</summary>
    /// <returns>The entity, or <c>default</c> if there is none. Of several at one distance, the least wins.</returns>
    /// <inheritdoc cref="WithinRadius" path="/exception"/>
    public Entity Nearest<[DynamicallyAccessedMembers(LaneLayout.Fields)] V>(V center, float maxRadius)
        where V : unmanaged
    {
        Area area = default;
        area.SetRadius(center, maxRadius);
        area.Check(Grid.Position);
        return Grid.Nearest(area);
    }

    /// <summary>
    /// Frees the grid now instead of at a garbage collection, and ends its rebuilds. A second call does nothing.
    /// </summary>
    public void Dispose() => Grid.Close();

    void IWorldHooks.OnFrameStart()
    {
        if (_rebuildsEachFrame && !Grid.IsClosed)
        {
            Rebuild();
        }
    }

    void IWorldHooks.OnRestored()
    {
        if (!Grid.IsClosed)
        {
            Grid.Rebuild();
        }
    }
}

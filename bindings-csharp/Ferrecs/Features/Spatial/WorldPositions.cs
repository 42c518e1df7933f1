using System.Diagnostics.CodeAnalysis;
using Ferrecs.Spatial;

namespace Ferrecs;

public partial class World
{
    private PositionSource? _position;

    internal PositionSource PositionSource => _position ?? PositionSource.Transform;

    /// <summary>Makes spatial filters read a struct component in place of <see cref="TransformComponent"/>.</summary>
    /// <remarks>Cached queries and indexes that exist already keep the position that they were made with.</remarks>
    /// <param name="member">
    /// The field or auto-property that holds the position, or null if the whole component is one.
    /// </param>
    /// <exception cref="ArgumentException">
    /// There is no such member, or the position is not two or three consecutive floats.
    /// </exception>
    public void UsePosition<[DynamicallyAccessedMembers(LaneLayout.Fields)] T>(string? member = null)
        where T : unmanaged =>
        _position = PositionSource.Of<T>(member);

    /// <summary>Builds an index of all entities that have the position.</summary>
    /// <param name="cellSize">The side of a cell. Lookups are fastest when it is near their radius.</param>
    /// <param name="rebuildEachFrame">Whether each frame of the world starts by rebuilding it.</param>
    /// <exception cref="ArgumentOutOfRangeException">The cell size is not positive and finite.</exception>
    public SpatialIndex CreateSpatialIndex(float cellSize, bool rebuildEachFrame = true) =>
        CreateIndex(null, cellSize, rebuildEachFrame);

    /// <summary>Builds an index of those entities of a query that have the position.</summary>
    /// <param name="source">The query. An entity that has left it is no longer found, even before a rebuild.</param>
    /// <param name="cellSize">The side of a cell. Lookups are fastest when it is near their radius.</param>
    /// <param name="rebuildEachFrame">Whether each frame of the world starts by rebuilding it.</param>
    /// <exception cref="ArgumentException">The query is of another world.</exception>
    /// <exception cref="ArgumentOutOfRangeException">The cell size is not positive and finite.</exception>
    /// <exception cref="InvalidOperationException">The query is not of the aspect that stores the position.</exception>
    public SpatialIndex CreateSpatialIndex(Query source, float cellSize, bool rebuildEachFrame = true)
    {
        ArgumentNullException.ThrowIfNull(source);
        return source.Native.World == Core
            ? CreateIndex(source.Native, cellSize, rebuildEachFrame)
            : throw new ArgumentException(
                "The query belongs to another World. Pass one that this world compiled.", nameof(source));
    }

    private SpatialIndex CreateIndex(NativeQuery? source, float cellSize, bool rebuildEachFrame)
    {
        if (!(cellSize > 0 && float.IsFinite(cellSize)))
        {
            throw new ArgumentOutOfRangeException(nameof(cellSize), cellSize,
                "The cell size must be positive and finite. Pass about the radius of a usual lookup.");
        }

        Core.RefuseIfDisposed();
        Core.RefuseInJob("Creating a spatial index");
        return new SpatialIndex(new NativeGrid(Core, PositionSource, source, cellSize), rebuildEachFrame);
    }
}

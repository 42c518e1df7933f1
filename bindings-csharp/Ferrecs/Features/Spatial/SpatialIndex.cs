using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Spatial;

/// <summary>Two entities that are near each other.</summary>
/// <param name="First">The lesser of the two.</param>
/// <param name="Second">The greater.</param>
public readonly record struct EntityPair(Entity First, Entity Second);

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
    /// <param name="center">The point to search around.</param>
    /// <param name="radius">The greatest distance.</param>
    /// <param name="results">Gets the entities.</param>
    /// <param name="positions">Unless it is empty, it gets the position that the index has for each result.</param>
    /// <param name="except">An entity to leave out, such as the one that asks.</param>
    /// <param name="filter">Says which entities count. It runs on the calling thread.</param>
    /// <returns>
    /// How many there are. If that is more than <paramref name="results"/> holds, the rest are not written.
    /// </returns>
    /// <exception cref="ArgumentException">
    /// <typeparamref name="V"/> is not two or three floats, or there is room for fewer positions than results.
    /// </exception>
    /// <exception cref="ArgumentOutOfRangeException">The radius is negative or NaN.</exception>
    /// <exception cref="InvalidOperationException">
    /// The centre is 2D and the position 3D, or the other way round.
    /// </exception>
    /// <exception cref="ObjectDisposedException">The index or its world is disposed.</exception>
    public int WithinRadius<[DynamicallyAccessedMembers(LaneLayout.Fields)] V>(
        V center, float radius, Span<Entity> results, Span<V> positions = default, Entity except = default,
        Func<Entity, bool>? filter = null) where V : unmanaged
    {
        Area area = default;
        area.SetRadius(center, radius);
        return Find(area, nearest: false, results, positions, except, filter);
    }

    /// <summary>Finds the nearest active entity within a radius. It allocates nothing, and a Job may call it.</summary>
    /// <returns>The entity, or <c>default</c> if there is none. Of several at one distance, the least wins.</returns>
    /// <remarks>It passes over <paramref name="except"/>, and those that <paramref name="filter"/> refuses.</remarks>
    /// <inheritdoc cref="WithinRadius" path="/exception"/>
    public Entity Nearest<[DynamicallyAccessedMembers(LaneLayout.Fields)] V>(
        V center, float maxRadius, Entity except = default, Func<Entity, bool>? filter = null) where V : unmanaged
    {
        Entity nearest = default;
        return KNearest(center, maxRadius, new Span<Entity>(ref nearest), default, except, filter) > 0
            ? nearest
            : default;
    }

    /// <summary>
    /// Fills a span with the nearest active entities within a radius, the nearest first. It allocates nothing, and a
    /// Job may call it.
    /// </summary>
    /// <param name="center">The point to search around.</param>
    /// <param name="maxRadius">The greatest distance.</param>
    /// <param name="results">Gets the entities. Its length says how many are wanted.</param>
    /// <param name="positions">Unless it is empty, it gets the position that the index has for each result.</param>
    /// <param name="except">An entity to leave out, such as the one that asks.</param>
    /// <param name="filter">Says which entities count. It may be asked about one more than once.</param>
    /// <returns>How many it wrote. Of several at one distance, the least comes first.</returns>
    /// <inheritdoc cref="WithinRadius" path="/exception"/>
    public int KNearest<[DynamicallyAccessedMembers(LaneLayout.Fields)] V>(
        V center, float maxRadius, Span<Entity> results, Span<V> positions = default, Entity except = default,
        Func<Entity, bool>? filter = null) where V : unmanaged
    {
        Area area = default;
        area.SetRadius(center, maxRadius);
        return Find(area, nearest: true, results, positions, except, filter);
    }

    /// <summary>
    /// Finds each pair of active entities that are within a radius of each other, once. It allocates nothing.
    /// </summary>
    /// <returns>
    /// How many there are. If that is more than <paramref name="results"/> holds, the rest are not written.
    /// </returns>
    /// <exception cref="ArgumentOutOfRangeException">The radius is negative or NaN.</exception>
    /// <exception cref="ObjectDisposedException">The index or its world is disposed.</exception>
    public long PairsWithin(float radius, Span<EntityPair> results)
    {
        Area.CheckRadius(radius, nameof(radius));
        return Grid.Membership is null ? Grid.Pairs(radius, results) : FilteredLookup.Pairs(Grid, radius, results);
    }

    /// <summary>
    /// Frees the grid now instead of at a garbage collection, and ends its rebuilds. A second call does nothing.
    /// </summary>
    public void Dispose() => Grid.Free();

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

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private int Find<V>(
        in Area area, bool nearest, Span<Entity> results, Span<V> positions, Entity except, Func<Entity, bool>? filter)
        where V : unmanaged
    {
        area.Check(Grid.Position);
        Span<float> coordinates = positions.IsEmpty || positions.Length >= results.Length
            ? MemoryMarshal.Cast<V, float>(positions)
            : throw new ArgumentException(
                "There is room for fewer positions than results. Pass spans of one length.", nameof(positions));
        return filter is not null || Grid.Membership is not null
            ? FilteredLookup.Run(Grid, area, nearest, results, coordinates, except, filter)
            : nearest ? Grid.Nearest(area, results, coordinates, except)
            : Grid.Within(area, onlyActive: true, results, coordinates, except);
    }
}

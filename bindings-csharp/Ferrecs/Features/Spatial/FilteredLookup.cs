using System.Buffers;

namespace Ferrecs.Spatial;

/// <summary>
/// Lookups with a user's predicate, or in a source that picks rows. Neither test may run inside a grid, so they sift
/// what a lookup without them has found.
/// </summary>
internal static class FilteredLookup
{
    /// <summary>Gives what <see cref="NativeGrid.Nearest"/> or else <see cref="NativeGrid.Within"/> would.</summary>
    public static int Run(
        NativeGrid grid, in Area area, bool nearest, Span<Entity> results, Span<float> positions, Entity except,
        Func<Entity, bool>? filter)
    {
        int axes = positions.IsEmpty ? 0 : grid.Position.Axes;
        for (int room = nearest ? 4 * Math.Clamp(results.Length, 1, 256) : 256; ; room = checked(4 * room))
        {
            Entity[] found = ArrayPool<Entity>.Shared.Rent(room);
            float[] places = ArrayPool<float>.Shared.Rent(checked(room * axes));
            try
            {
                int count = nearest
                    ? grid.Nearest(area, found.AsSpan(0, room), places, except)
                    : grid.Within(area, onlyActive: true, found.AsSpan(0, room), places, except);
                int passed = 0;
                for (int n = 0; n < count && (nearest ? passed < results.Length : count <= room); n++)
                {
                    if (grid.Membership?.Invoke(found[n]) != false && filter?.Invoke(found[n]) != false &&
                        passed++ < results.Length)
                    {
                        results[passed - 1] = found[n];
                        places.AsSpan(n * axes, axes).CopyTo(positions[((passed - 1) * axes)..]);
                    }
                }

                if (nearest ? passed == results.Length || count < room : count <= room)
                {
                    return passed;
                }
            }
            finally
            {
                ArrayPool<Entity>.Shared.Return(found);
                ArrayPool<float>.Shared.Return(places);
            }
        }
    }

    /// <summary>Gives what <see cref="NativeGrid.Pairs"/> would, of the members of a source that picks rows.</summary>
    public static long Pairs(NativeGrid grid, float radius, Span<EntityPair> results)
    {
        EntityPair[] found = ArrayPool<EntityPair>.Shared.Rent(Math.Max(results.Length, 256));
        long count;
        while ((count = grid.Pairs(radius, found)) > found.Length)
        {
            ArrayPool<EntityPair>.Shared.Return(found);
            found = ArrayPool<EntityPair>.Shared.Rent(checked((int)count));
        }

        int passed = 0;
        foreach (EntityPair pair in found.AsSpan(0, (int)count))
        {
            if (grid.Membership!(pair.First) && grid.Membership(pair.Second) && passed++ < results.Length)
            {
                results[passed - 1] = pair;
            }
        }

        ArrayPool<EntityPair>.Shared.Return(found);
        return passed;
    }
}

using System.Buffers;

namespace Ferrecs.Spatial;

/// <summary>
/// Lookups with a user's predicate. That may not run inside a grid, so it sifts what a lookup without it has found.
/// </summary>
internal static class FilteredLookup
{
    /// <summary>Gives what <see cref="NativeGrid.Nearest"/> or else <see cref="NativeGrid.Within"/> would.</summary>
    public static int Run(
        NativeGrid grid, in Area area, bool nearest, Span<Entity> results, Span<float> positions, Entity except,
        Func<Entity, bool> filter)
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
                    if (filter(found[n]) && passed++ < results.Length)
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
}

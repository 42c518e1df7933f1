using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.Entities;

/// <summary>Entities just spawned, in consecutive rows. It holds the guard, so nothing sees them before their values are written.</summary>
internal readonly ref struct NewRows(WorldCore world, Guard guard, Entity first, int count)
{
    private readonly Guard _guard = guard;

    public Entity First => first;

    public int Count => count;

    /// <summary>Copies the handles, if <paramref name="destination"/> is not empty.</summary>
    public void CopyTo(Span<Entity> destination)
    {
        if (!destination.IsEmpty)
        {
            Record place = world.Heap.PlaceOf(0, first);
            world.Archetypes.Guarded(place.Archetype).Entities.AsSpan(place.Row, count).CopyTo(destination);
        }
    }

    /// <summary>Leaves the guard, and lets observers see the entities.</summary>
    public void Dispose()
    {
        _guard.Dispose();
        world.Conclude(null);
    }
}

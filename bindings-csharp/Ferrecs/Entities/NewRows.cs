using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.Entities;

/// <summary>Entities just spawned. It holds the guard, so nothing sees them before their values are written.</summary>
internal readonly ref struct NewRows(WorldCore world, Guard guard, Entity first, int count, ScatteredRows? scattered)
{
    private readonly Guard _guard = guard;

    public Entity First => first;

    public int Count => count;

    /// <summary>Null if their rows are consecutive.</summary>
    public ScatteredRows? Scattered => scattered;

    /// <summary>Copies the handles, if <paramref name="destination"/> is not empty.</summary>
    public void CopyTo(Span<Entity> destination)
    {
        if (!destination.IsEmpty && scattered is not null)
        {
            scattered.Entities.CopyTo(destination);
        }
        else if (!destination.IsEmpty)
        {
            Record place = world.Heap.PlaceOf(0, first);
            world.Archetypes.Guarded(place.Archetype).Entities.AsSpan(place.Row, count).CopyTo(destination);
        }
    }

    /// <summary>Leaves the guard, and lets observers see the entities.</summary>
    public void Dispose()
    {
        using (_guard)
        {
            scattered?.Write();
        }

        world.Conclude(null);
    }
}

using Ferrecs.Components;
using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.Entities;

/// <summary>
/// New entities that are each in an archetype of their own, because they have relations to their own parts.
/// </summary>
internal sealed class ScatteredRows(WorldCore world, Entity[] entities)
{
    private readonly List<(ComponentType Type, ulong Key, Array Values)> _needed = [];

    public Entity[] Entities => entities;

    /// <summary>Room for each entity's value of a component, which <see cref="Write"/> puts in place.</summary>
    public T[] Cells<T>(ulong key)
    {
        var values = new T[entities.Length];
        _needed.Add((ComponentType<T>.Instance, key, values));
        return values;
    }

    /// <summary>Needs the guard.</summary>
    public void Write()
    {
        foreach ((ComponentType type, ulong key, Array values) in _needed)
        {
            for (int n = 0; n < entities.Length; n++)
            {
                Record place = world.Heap.PlaceOf(world.Ownership.AspectOf(type).Id, entities[n]);
                if (world.Archetypes.Guarded(place.Archetype).Find(type, key) is { } column)
                {
                    Array.Copy(values, n, column, place.Row, 1);
                }
            }
        }
    }
}

namespace Ferrecs.Engine;

/// <summary>Entities just spawned. It holds the guard, so nothing sees them before their values are written.</summary>
internal readonly ref struct NewRows(WorldAccess access, ReadOnlySpan<Entity> entities, bool areConsecutive)
{
    private readonly WorldAccess _access = access;
    private readonly ReadOnlySpan<Entity> _entities = entities;

    /// <summary>
    /// The values that wait for entities which have relations to their own parts, and so an archetype each.
    /// </summary>
    private readonly List<(ComponentType Type, ulong Key, Array Values)>? _scattered = areConsecutive ? null : [];

    public Entity First => _entities[0];

    /// <summary>Copies the handles, if <paramref name="destination"/> is not empty.</summary>
    public void CopyTo(Span<Entity> destination) => _entities.TryCopyTo(destination);

    /// <summary>
    /// Their values of a component. If a later exclusive relation has displaced it, those go nowhere.
    /// </summary>
    public Span<T> Cells<T>(ulong key)
    {
        if (_scattered is null && Find(First, ComponentType<T>.Instance, key, out int row) is { } column)
        {
            return ((T[])column).AsSpan(row, _entities.Length);
        }

        var values = new T[_entities.Length];
        _scattered?.Add((ComponentType<T>.Instance, key, values));
        return values;
    }

    /// <summary>Leaves the guard, and lets observers see the entities.</summary>
    public void Dispose()
    {
        using WorldAccess held = _access;
        for (int n = 0; n < _scattered?.Count; n++)
        {
            (ComponentType type, ulong key, Array values) = _scattered[n];
            for (int position = 0; position < _entities.Length; position++)
            {
                if (Find(_entities[position], type, key, out int row) is { } column)
                {
                    Array.Copy(values, position, column, row, 1);
                }
            }
        }
    }

    private Array? Find(Entity entity, ComponentType type, ulong key, out int row)
    {
        WorldCore world = _access.World;
        Record place = world.Heap.PlaceOf(world.Types.AspectOf(type), entity);
        row = place.Row;
        return world.Archetypes.Get(_access, place.Archetype).Find(type, key);
    }
}

namespace Ferrecs.Engine;

/// <summary>Entities just spawned. It holds the guard, so nothing sees them before their values are written.</summary>
internal readonly ref struct NewRows(WorldAccess access, ReadOnlySpan<Entity> entities, bool areConsecutive)
{
    private readonly WorldAccess _access = access;
    private readonly ReadOnlySpan<Entity> _entities = entities;

    public Entity First => _entities[0];

    /// <summary>Copies the handles, if <paramref name="destination"/> is not empty.</summary>
    public void CopyTo(Span<Entity> destination) => _entities.TryCopyTo(destination);

    /// <summary>
    /// Their values of a component. If a later exclusive relation has displaced it, those go nowhere.
    /// </summary>
    public Span<T> Cells<T>(ulong key)
    {
        ComponentType type = ComponentType<T>.Instance;
        Array? column = Reading.Find(_access, First, type, key, out int row);
        if (areConsecutive && column is not null && type.IsEmpty)
        {
            return ((T[])_access.World.Heap.Blanks(type, _entities.Length)).AsSpan(0, _entities.Length);
        }

        if (areConsecutive && column is not null && (!_access.World.Types.IsSparse(type) ||
            (Reading.Find(_access, _entities[^1], type, key, out int last) == column &&
                last - row == _entities.Length - 1)))
        {
            return ((T[])column).AsSpan(row, _entities.Length);
        }

        var values = new T[_entities.Length];
        (_access.World.Heap.Scattered ??= []).Add((ComponentType<T>.Instance, key, values));
        return values;
    }

    /// <summary>Leaves the guard, and lets observers see the entities.</summary>
    public void Dispose()
    {
        using WorldAccess held = _access;
        (List<(ComponentType, ulong, Array)>? scattered, held.World.Heap.Scattered) = (held.World.Heap.Scattered, null);
        for (int n = 0; n < scattered?.Count; n++)
        {
            (ComponentType type, ulong key, Array values) = scattered[n];
            for (int position = 0; position < _entities.Length; position++)
            {
                if (Reading.Find(_access, _entities[position], type, key, out int row) is { } column)
                {
                    Array.Copy(values, position, column, row, 1);
                }
            }
        }
    }
}

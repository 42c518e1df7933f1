namespace Ferrecs.Engine;

/// <summary>One component's values, from <paramref name="First"/> on. An empty type's are shared blanks.</summary>
internal readonly record struct Column(ComponentType Type, ulong Key, Array Values, int First = 0);

/// <summary>
/// A picture of one of the core's archetypes, which any thread may read. It is replaced when the columns move.
/// </summary>
internal sealed class Archetype(int id, uint edition, ArraySegment<Entity> entities, Column[] columns)
{
    public int Id => id;

    /// <summary>Tells it from archetypes with other components that have had its <see cref="Id"/>.</summary>
    public uint Edition => edition;

    /// <summary>As long as the capacity. Every column has as many rows.</summary>
    public ArraySegment<Entity> Entities => entities;

    public Column[] Columns => columns;

    public bool IsStale { get; set; }

    /// <summary>The types whose caches have an entry for it.</summary>
    public List<ComponentType>? CachedBy { get; set; }

    public bool Has(ComponentType? type, ulong key) => Find(type, key, out _) is not null;

    /// <summary>Gives the target of its only relation of a type, or the default entity. False for several.</summary>
    public bool TryTarget(ComponentType type, out Entity target)
    {
        target = default;
        foreach (ref readonly Column column in columns.AsSpan())
        {
            if (column.Type == type && Keys.IsRelation(column.Key))
            {
                if (target != default)
                {
                    return false;
                }

                target = new Entity(column.Key);
            }
        }

        return true;
    }

    /// <summary>The array of the first column of the type that the key selects, and where its row zero is.</summary>
    public Array? Find(ComponentType? type, ulong key, out int first)
    {
        foreach (ref readonly Column column in columns.AsSpan())
        {
            if (column.Type == type && Keys.Selects(key, column.Key))
            {
                first = column.First;
                return column.Values;
            }
        }

        first = 0;
        return null;
    }
}

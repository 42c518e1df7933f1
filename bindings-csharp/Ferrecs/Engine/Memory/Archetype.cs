namespace Ferrecs.Engine;

/// <summary>One component's values. An empty type's are a shared array of blanks.</summary>
internal readonly record struct Column(ComponentType Type, ulong Key, Array Values);

/// <summary>
/// A picture of one of the core's archetypes, which any thread may read. It is replaced when the columns move.
/// </summary>
internal sealed class Archetype(int id, uint serial, Entity[] entities, Column[] columns)
{
    public int Id => id;

    /// <summary>Tells it from other archetypes that have had its <see cref="Id"/>.</summary>
    public uint Serial => serial;

    /// <summary>As long as the capacity. Every column is at least as long.</summary>
    public Entity[] Entities => entities;

    public Column[] Columns => columns;

    public bool IsStale { get; set; }

    /// <summary>The types whose <see cref="ColumnCache{T}"/> has an entry for it.</summary>
    public List<ComponentType>? CachedBy { get; set; }

    /// <summary>The first column of the type that <paramref name="key"/> selects.</summary>
    public Array? Find(ComponentType? type, ulong key)
    {
        foreach (ref readonly Column column in columns.AsSpan())
        {
            if (column.Type == type && Keys.Selects(key, column.Key))
            {
                return column.Values;
            }
        }

        return null;
    }
}

using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>One component's values, from <paramref name="First"/> on. An empty type's are shared blanks.</summary>
internal readonly record struct Column(ComponentType Type, ulong Key, Array Values, int First = 0);

/// <summary>The array of a column that was looked for, if there is one, and where its row zero is.</summary>
internal readonly record struct Cells(Array? Values, int First)
{
    // SAFETY: the caller has looked for a column of this type.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ref T At<T>(int row) => ref Arrays.At(Unsafe.As<T[]>(Values!), First + row);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Span<T> Rows<T>() => MemoryMarshal.CreateSpan(ref At<T>(0), Values!.Length - First);
}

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

    public bool Has(ComponentType? type, ulong key) => Find(type, key).Values is not null;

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

    /// <summary>The first column of the type that the key selects.</summary>
    public Cells Find(ComponentType? type, ulong key = KeyBits.Plain)
    {
        foreach (ref readonly Column column in columns.AsSpan())
        {
            if (column.Type == type && Keys.Selects(key, column.Key))
            {
                return new(column.Values, column.First);
            }
        }

        return default;
    }
}

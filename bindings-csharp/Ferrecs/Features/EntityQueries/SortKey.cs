using System.Runtime.CompilerServices;

namespace Ferrecs.EntityQueries;

/// <summary>One key of a sort, with room for its values in the slots of a <see cref="Ranking"/>.</summary>
internal abstract class SortKey
{
    /// <summary>The same key with room of its own.</summary>
    public abstract SortKey Copy();

    public abstract void Load(int slot, Entity entity);

    public abstract int Compare(int slot, int other);

    /// <summary>
    /// Finds the first entity that does not sort after the slot <paramref name="last"/>, and loads it into
    /// <paramref name="slot"/>.
    /// </summary>
    /// <returns>Its index, or -1.</returns>
    public abstract int LoadContender(ReadOnlySpan<Entity> entities, int last, int slot);

    /// <summary>Lets go of the values in the first slots.</summary>
    public abstract void Clear(int slots);
}

internal sealed class SortKey<TKey>(Func<Entity, TKey> selector, bool descending) : SortKey
{
    private readonly Func<Entity, TKey> _selector = selector ?? throw new ArgumentNullException(nameof(selector));
    private TKey[] _values = [];

    public override SortKey Copy() => new SortKey<TKey>(_selector, descending);

    public override void Load(int slot, Entity entity) => Arrays.Reach(ref _values, slot) = _selector(entity);

    public override int Compare(int slot, int other) => Order(_values[slot], _values[other]);

    public override int LoadContender(ReadOnlySpan<Entity> entities, int last, int slot)
    {
        (Func<Entity, TKey> select, TKey bar) = (_selector, _values[last]);
        for (int index = 0; index < entities.Length; index++)
        {
            TKey value = select(entities[index]);
            if (Order(value, bar) <= 0)
            {
                Arrays.Reach(ref _values, slot) = value;
                return index;
            }
        }

        return -1;
    }

    public override void Clear(int slots)
    {
        if (RuntimeHelpers.IsReferenceOrContainsReferences<TKey>())
        {
            Array.Clear(_values, 0, Math.Min(slots, _values.Length));
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private int Order(TKey value, TKey other) =>
        descending ? Comparer<TKey>.Default.Compare(other, value) : Comparer<TKey>.Default.Compare(value, other);
}

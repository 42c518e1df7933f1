namespace Ferrecs.EntityQueries;

/// <summary>Keeps the first few entities of a stable sort, in memory for only that many.</summary>
/// <remarks>
/// Each kept entity has a slot, which numbers its keys. Once the limit is reached, the slots form a heap with the
/// one that sorts last on top, and one more slot holds the entity that is being compared with it.
/// </remarks>
internal sealed class Ranking
{
    private readonly SortKey[] _keys;
    private readonly Comparison<int> _comparison;
    private (Entity Entity, int Arrival)[] _slots = [];
    private int[] _kept = [];
    private int _count;
    private int _limit;
    private int _arrivals;

    /// <summary>The slot that is not kept, or -1 before there is a heap.</summary>
    private int _free;

    public Ranking(SortKey[] keys) => (_keys, _comparison) = (Array.ConvertAll(keys, key => key.Copy()), Compare);

    /// <summary>Starts to collect at most <paramref name="limit"/> entities, which is at least one.</summary>
    public Sink Begin(int limit)
    {
        (_count, _limit, _arrivals, _free) = (0, limit, 0, -1);
        return new Sink(this);
    }

    /// <summary>Sorts what it kept, and gives a sink all but the first <paramref name="skip"/>.</summary>
    public void Drain<TSink>(int skip, ref TSink sink) where TSink : struct, ISink
    {
        _kept.AsSpan(0, _count).Sort(_comparison);
        for (bool more = true; more && skip < _count; skip++)
        {
            more = sink.Take(new ReadOnlySpan<Entity>(in _slots[_kept[skip]].Entity));
        }

        foreach (SortKey key in _keys)
        {
            key.Clear(_count + 1);
        }
    }

    private void Offer(ReadOnlySpan<Entity> entities)
    {
        for (; _count < _limit && !entities.IsEmpty; entities = entities[1..], _count++)
        {
            Fill(_count, entities[0], firstKey: 0);
            Arrays.Reach(ref _kept, _count) = _count;
        }

        if (_free < 0 && !entities.IsEmpty)
        {
            _free = _count;
            for (int parent = _count / 2 - 1; parent >= 0; parent--)
            {
                SiftDown(parent);
            }
        }

        while (!entities.IsEmpty && _keys[0].LoadContender(entities, _kept[0], _free) is >= 0 and int index)
        {
            Fill(_free, entities[index], firstKey: 1);
            if (Compare(_free, _kept[0]) < 0)
            {
                (_free, _kept[0]) = (_kept[0], _free);
                SiftDown(0);
            }

            entities = entities[(index + 1)..];
        }
    }

    private void Fill(int slot, Entity entity, int firstKey)
    {
        Arrays.Reach(ref _slots, slot) = (entity, _arrivals++);
        for (int key = firstKey; key < _keys.Length; key++)
        {
            _keys[key].Load(slot, entity);
        }
    }

    private void SiftDown(int parent)
    {
        for (int child; (child = 2 * parent + 1) < _count; parent = child)
        {
            child += child + 1 < _count && Compare(_kept[child + 1], _kept[child]) > 0 ? 1 : 0;
            if (Compare(_kept[child], _kept[parent]) < 0)
            {
                return;
            }

            (_kept[parent], _kept[child]) = (_kept[child], _kept[parent]);
        }
    }

    private int Compare(int slot, int other)
    {
        foreach (SortKey key in _keys)
        {
            if (key.Compare(slot, other) is not 0 and int order)
            {
                return order;
            }
        }

        return _slots[slot].Arrival - _slots[other].Arrival;
    }

    public readonly struct Sink(Ranking ranking) : ISink
    {
        public bool Take(ReadOnlySpan<Entity> entities, int archetype, int row)
        {
            ranking.Offer(entities);
            return true;
        }
    }
}

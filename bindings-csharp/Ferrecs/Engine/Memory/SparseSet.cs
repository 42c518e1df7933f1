using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>The core's sparse set of one type in one world, for reading without a call.</summary>
/// <remarks>
/// A link is a slot plus one, or zero for none. Another thread's change can mislead a read, so each is checked, and no
/// walk is longer than the entries.
/// </remarks>
internal sealed class SparseSet(ComponentType type)
{
    /// <summary>Each further block at least doubles the slots.</summary>
    private const int MaxBlocks = 32;

    private readonly (Array? Values, int First)[] _blocks = new (Array?, int)[MaxBlocks];

    /// <summary>By entity: its plain entry, its first relation, and the first relation that points at it.</summary>
    private SparseHead[] _plain = [], _relations = [], _sources = [];

    /// <summary>
    /// By entity: the index plus one of its only relation's target, zero for none, or -1 for several.
    /// </summary>
    private SparseHead[] _targets = [];
    private SparseEntry[] _entries = [];

    /// <summary>The first block. An empty type has one blank for all slots.</summary>
    private Array _values = type.Allocate(type.IsEmpty ? 1 : 0);

    /// <summary>How many slots the first block has, if no others follow it.</summary>
    private int _direct;

    /// <summary>Takes the core's current arrays. It needs no memory.</summary>
    public unsafe void Refresh(WorldAccess access)
    {
        if (!access.SparseArrays(type, out SparseArrays arrays))
        {
            return;
        }

        ColumnHeap heap = access.World.Heap;
        T[] At<T>(int handle) => handle == 0 ? [] : (T[])heap[(uint)handle];
        (_targets, _relations) = (At<SparseHead>(arrays.Targets), At<SparseHead>(arrays.Relations));
        (_sources, _plain) = (At<SparseHead>(arrays.Sources), At<SparseHead>(arrays.Plain));
        _entries = At<SparseEntry>(arrays.Entries);
        for (int n = 0; n < MaxBlocks && !type.IsEmpty; n++)
        {
            // SAFETY: both lists have a place for each block that a set can have.
            _blocks[n] = arrays.Blocks[n] != 0 ? (heap[arrays.Blocks[n]], (int)arrays.Firsts[n]) : (null, int.MaxValue);
        }

        (_values, _direct) = (_blocks[0].Values ?? _values, type.IsEmpty ? 0 : _blocks[1].First);
    }

    /// <summary>The slot of a living entity's plain component, or -1.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public int FindPlain(Entity entity) => HeadOf(_plain, entity) - 1;

    /// <summary>The slot of a living entity's component or, for a wildcard, of one that it selects. Or -1.</summary>
    public int Find(Entity entity, ulong key)
    {
        (int plain, int relations) = (HeadOf(_plain, entity), HeadOf(_relations, entity));
        if (!Keys.IsRelation(key))
        {
            return key switch
            {
                KeyBits.Plain => plain,
                KeyBits.Any => Math.Max(plain, relations),
                KeyBits.AnyTarget or KeyBits.AnyRelation => relations,
                _ => 0,
            } - 1;
        }

        // The relation is in both lists if it is in one, so the search ends with the shorter.
        SparseEntry[] entries = _entries;
        (int own, int source) = (relations, -1);
        for (int left = entries.Length; own != 0 && left > 0; left--)
        {
            if (Arrays.At(entries, own - 1).Key == key)
            {
                return own - 1;
            }

            source = source < 0 ? HeadOf(_sources, new Entity(key)) : Arrays.At(entries, source - 1).NextSource;
            if (source == 0 || (Arrays.At(entries, source - 1) is var entry && entry.Entity == entity.ToRaw() &&
                entry.Key == key))
            {
                return source - 1;
            }

            own = entries[own - 1].Next;
        }

        return -1;
    }

    /// <summary>
    /// Gives the target of a living entity's only relation, or the default entity. False for several.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool TryTarget(Entity entity, Record[] records, out Entity target)
    {
        int link = HeadOf(_targets, entity);
        target = entity.Fellow(records, link - 1);
        return link >= 0;
    }

    /// <summary>The array and the row of a slot's value.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Array Cell(int slot, out int row)
    {
        row = slot;
        return slot < _direct ? _values : Later(slot, out row);
    }

    /// <summary>Appends a living entity's components, in the order of their keys.</summary>
    public void List(Entity entity, List<(Column Column, int Row)> cells)
    {
        (int plain, SparseEntry[] entries, int first) = (HeadOf(_plain, entity), _entries, cells.Count);
        if (plain != 0)
        {
            cells.Add((new Column(type, KeyBits.Plain, Cell(plain - 1, out int row)), row));
        }

        for (int link = HeadOf(_relations, entity); link != 0 && cells.Count - first <= entries.Length;)
        {
            SparseEntry entry = Arrays.At(entries, link - 1);
            cells.Add((new Column(type, entry.Key, Cell(link - 1, out int row)), row));
            link = entry.Next;
        }

        System.Runtime.InteropServices.CollectionsMarshal.AsSpan(cells)[first..].Sort(
            static (a, b) => RankOf(a.Column.Key).CompareTo(RankOf(b.Column.Key)));

        static int RankOf(ulong key) => key == KeyBits.Plain ? -1 : new Entity(key).Index;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static int HeadOf(SparseHead[] heads, Entity entity) =>
        (uint)entity.Index < (uint)heads.Length ? heads[entity.Index].Link : 0;

    private Array Later(int slot, out int row)
    {
        int block = 0;
        while (!type.IsEmpty && block + 1 < MaxBlocks && slot >= _blocks[block + 1].First)
        {
            block++;
        }

        row = type.IsEmpty ? 0 : slot - _blocks[block].First;
        return _blocks[block].Values ?? _values;
    }
}

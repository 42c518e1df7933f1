using System.Runtime.CompilerServices;

namespace Ferrecs.Copying;

/// <summary>The copy of each object, by identity. Unlike a dictionary's, its lookups call no comparer.</summary>
internal sealed class CopyTable
{
    /// <summary>An open-addressed table, at most half full, of positions in <see cref="_entries"/> plus one.</summary>
    private int[] _slots = new int[32];
    private Entry[] _entries = new Entry[16];
    private int _count;

    /// <summary>The place of an object's copy, which is null for a new one. It is good until the next call.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ref object? CopyOf(object original)
    {
        if (_count == _entries.Length)
        {
            Grow();
        }

        (int[] slots, Entry[] entries) = (_slots, _entries);
        int slot = RuntimeHelpers.GetHashCode(original) & (slots.Length - 1);
        for (; slots[slot] != 0; slot = (slot + 1) & (slots.Length - 1))
        {
            ref Entry known = ref entries[slots[slot] - 1];
            if (known.Original == original)
            {
                return ref known.Copy;
            }
        }

        ref Entry entry = ref entries[_count];
        (entry.Original, slots[slot]) = (original, ++_count);
        return ref entry.Copy;
    }

    /// <summary>Empties the table. One that is far too large shrinks, so that small copies after a large one are cheap.</summary>
    public void Clear()
    {
        if (_count > 0 && _entries.Length > 256 + 16L * _count)
        {
            (_slots, _entries) = (new int[32], new Entry[16]);
        }
        else if (_count > 0)
        {
            Array.Clear(_slots);
            Array.Clear(_entries, 0, _count);
        }

        _count = 0;
    }

    private void Grow()
    {
        var slots = new int[checked(_slots.Length * 2)];
        Array.Resize(ref _entries, _entries.Length * 2);
        for (int position = 0; position < _count; position++)
        {
            int slot = RuntimeHelpers.GetHashCode(_entries[position].Original) & (slots.Length - 1);
            while (slots[slot] != 0)
            {
                slot = (slot + 1) & (slots.Length - 1);
            }

            slots[slot] = position + 1;
        }

        _slots = slots;
    }

    private struct Entry
    {
        public object? Original;
        public object? Copy;
    }
}

using System.Runtime.CompilerServices;

namespace Ferrecs.Copying;

/// <summary>The copy of each object, by identity.</summary>
/// <remarks>
/// An object's first hash code costs more than copying it, and every restore makes new objects. So objects are filed
/// by their addresses, and filed again after a collection, which may have moved them. A copy that sees many
/// collections goes over to hash codes, so that it stays linear.
/// </remarks>
internal sealed class CopyTable
{
    private const int MostCollections = 4;

    /// <summary>The first entry of each chain, counted from one.</summary>
    private int[] _buckets = new int[32];
    private Entry[] _entries = new Entry[16];
    private int _count;
    private int _collectionsSeen;

    /// <summary>The number of collections when the entries were filed.</summary>
    private int _filedAt;

    private bool GoesByAddress => _collectionsSeen < MostCollections;

    /// <summary>The place of an object's copy, which is null for a new one. It is good until the next call.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ref object? CopyOf(object original)
    {
        while (true)
        {
            Entry[] entries = _entries;
            ref int bucket = ref BucketOf(original);
            for (int link = bucket; link != 0; link = entries[link - 1].Next)
            {
                if (entries[link - 1].Original == original)
                {
                    return ref entries[link - 1].Copy;
                }
            }

            // The search proves nothing if objects have moved before or during it.
            if (_count < entries.Length && (!GoesByAddress || GC.CollectionCount(0) == _filedAt))
            {
                ref Entry entry = ref entries[_count];
                (entry.Original, entry.Next, bucket) = (original, bucket, ++_count);
                return ref entry.Copy;
            }

            Refile();
        }
    }

    /// <summary>Empties the table. One that is far too large shrinks, so that later small copies are cheap.</summary>
    public void Clear()
    {
        if (_count > 0 && _entries.Length > 256 + 16L * _count)
        {
            (_buckets, _entries) = (new int[32], new Entry[16]);
        }
        else if (_count > 0)
        {
            Array.Clear(_buckets);
            Array.Clear(_entries, 0, _count);
        }

        (_count, _collectionsSeen) = (0, 0);
    }

    /// <summary>Neighbours in memory get neighbouring buckets, which spares the cache.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private ref int BucketOf(object original)
    {
        // SAFETY: the address is only a number here, and never becomes a reference again.
        nuint address = Unsafe.As<object, nuint>(ref original);
        int hash = GoesByAddress
            ? (int)((address >> 5) + (address >> 16) * 0x9E3779B1)
            : RuntimeHelpers.GetHashCode(original);
        return ref _buckets[hash & (_buckets.Length - 1)];
    }

    private void Refile()
    {
        if (_count == _entries.Length)
        {
            var buckets = new int[checked(_buckets.Length * 2)];
            Array.Resize(ref _entries, _entries.Length * 2);
            _buckets = buckets;
        }
        else if (_count > 0)
        {
            Array.Clear(_buckets);
            _collectionsSeen++;
        }

        _filedAt = GC.CollectionCount(0);
        for (int position = 0; position < _count; position++)
        {
            ref int bucket = ref BucketOf(_entries[position].Original!);
            (_entries[position].Next, bucket) = (bucket, position + 1);
        }
    }

    private struct Entry
    {
        public object? Original;
        public object? Copy;
        public int Next;
    }
}

using System.Runtime.InteropServices;

namespace Ferrecs.Observers;

/// <summary>The entries of a dictionary by ascending key. They cost nothing until somebody reads them.</summary>
/// <remarks>Any number of threads may read at once, but none while another changes the dictionary.</remarks>
internal sealed class SortedKeys<K, V>(Dictionary<K, V> source) where K : notnull
{
    /// <summary>After this many changes without a read, the next read sorts the keys anew.</summary>
    private const int MostEdits = 64;

    private readonly List<KeyValuePair<K, V>> _keys = [];
    private volatile int _editsLeft = -1;

    /// <summary>The entries from <paramref name="min"/> to <paramref name="max"/>, both included.</summary>
    public ReadOnlySpan<KeyValuePair<K, V>> Between(K min, K max)
    {
        if (_editsLeft < 0)
        {
            Sort();
        }

        _editsLeft = MostEdits;
        int start = CountBelow(min, orEqual: false);
        return CollectionsMarshal.AsSpan(_keys).Slice(start, Math.Max(0, CountBelow(max, orEqual: true) - start));
    }

    /// <summary>Follows the addition of a key to the dictionary, or its removal.</summary>
    public void Toggle(K key, bool added)
    {
        // The keys count as out of date until the edit is through, since a comparison may throw.
        (int left, _editsLeft) = (_editsLeft, -1);
        if (left <= 0)
        {
            return;
        }

        int place = CountBelow(key, orEqual: false);
        if (added)
        {
            _keys.Insert(place, new(key, source[key]));
            _editsLeft = left - 1;
        }
        else if (place < _keys.Count && source.Comparer.Equals(_keys[place].Key, key))
        {
            _keys.RemoveAt(place);
            _editsLeft = left - 1;
        }
    }

    /// <summary>Strings go by their code units, so that the order is the same in every culture.</summary>
    private static int Compare(K a, K b) => typeof(K) == typeof(string)
        ? string.CompareOrdinal((string)(object)a, (string)(object)b)
        : Comparer<K>.Default.Compare(a, b);

    private void Sort()
    {
        if (!typeof(K).IsAssignableTo(typeof(IComparable<K>)) && !typeof(K).IsAssignableTo(typeof(IComparable)))
        {
            throw new InvalidOperationException(
                $"A range needs keys that have an order, and {typeof(K).Name} has none. " +
                $"Implement IComparable<{typeof(K).Name}>, or use a number or a tuple as the key.");
        }

        lock (_keys)
        {
            if (_editsLeft < 0)
            {
                _keys.Clear();
                _keys.AddRange(source);
                _keys.Sort(static (a, b) => Compare(a.Key, b.Key));
                _editsLeft = MostEdits;
            }
        }
    }

    private int CountBelow(K key, bool orEqual)
    {
        (int low, int high) = (0, _keys.Count);
        while (low < high)
        {
            int middle = low + (high - low) / 2;
            (low, high) = Compare(_keys[middle].Key, key) < (orEqual ? 1 : 0) ? (middle + 1, high) : (low, middle);
        }

        return low;
    }
}

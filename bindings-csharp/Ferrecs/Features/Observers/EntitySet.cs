using System.Runtime.InteropServices;

namespace Ferrecs.Observers;

/// <summary>
/// A set of entities that reads in ascending order, so that the order does not depend on its history.
/// </summary>
/// <remarks>
/// A change is only noted, and the next read merges it in. Any number of threads may read at once, but none while
/// another changes the set.
/// </remarks>
internal sealed class EntitySet
{
    /// <summary>Null while there has never been more than <see cref="_only"/>, as is usual for unique keys.</summary>
    private List<Entity>? _sorted;
    private Entity _only;

    /// <summary>Each entity that has come or gone since the last merge, once for each time.</summary>
    private List<Entity>? _toggled;
    private volatile bool _isBehind;

    public int Count { get; private set; }

    public ReadOnlySpan<Entity> Sorted
    {
        get
        {
            if (_sorted is null)
            {
                return MemoryMarshal.CreateReadOnlySpan(ref _only, Count);
            }

            if (_isBehind)
            {
                lock (_sorted)
                {
                    Merge();
                }
            }

            return CollectionsMarshal.AsSpan(_sorted);
        }
    }

    /// <summary>Adds an entity that the set lacks.</summary>
    public void Add(Entity entity)
    {
        if (Count > 0)
        {
            _sorted ??= [_only];
        }

        if (_sorted is null)
        {
            _only = entity;
        }
        else if (!_isBehind && (Count == 0 || _sorted[^1].CompareTo(entity) < 0))
        {
            _sorted.Add(entity);
        }
        else
        {
            Toggle(entity);
        }

        Count++;
    }

    /// <summary>Removes an entity that the set has.</summary>
    public void Remove(Entity entity)
    {
        if (--Count > 0)
        {
            Toggle(entity);
            return;
        }

        _sorted?.Clear();
        _toggled?.Clear();
        _isBehind = false;
    }

    private void Toggle(Entity entity)
    {
        (_toggled ??= []).Add(entity);
        _isBehind = true;
        // This bounds the memory of a set that nobody reads, and leaves a loop over it room to change each entity.
        if (_toggled.Count > 4 * _sorted!.Count + 16)
        {
            Merge();
        }
    }

    /// <summary>
    /// Closes the gaps of those that have left, and then moves the rest up around those that have come.
    /// </summary>
    private void Merge()
    {
        Span<Entity> toggled = CollectionsMarshal.AsSpan(_toggled), members = CollectionsMarshal.AsSpan(_sorted);
        toggled.Sort();
        int arrivals = 0, kept = 0, read = 0;
        for (int n = 0; n < toggled.Length; n++)
        {
            if (n + 1 < toggled.Length && toggled[n] == toggled[n + 1])
            {
                n++;
            }
            else if (members[read..].BinarySearch(toggled[n]) is >= 0 and int skipped)
            {
                members.Slice(read, skipped).CopyTo(members[kept..]);
                (kept, read) = (kept + skipped, read + skipped + 1);
            }
            else
            {
                toggled[arrivals++] = toggled[n];
            }
        }

        members[read..].CopyTo(members[kept..]);
        kept += members.Length - read;
        CollectionsMarshal.SetCount(_sorted!, kept + arrivals);
        members = CollectionsMarshal.AsSpan(_sorted);
        while (--arrivals >= 0)
        {
            int place = ~members[..kept].BinarySearch(toggled[arrivals]);
            members[place..kept].CopyTo(members[(place + arrivals + 1)..]);
            (members[place + arrivals], kept) = (toggled[arrivals], place);
        }

        _toggled!.Clear();
        _isBehind = false;
    }
}

namespace Ferrecs.Engine;

internal delegate void KeyListener(WorldAccess access, ulong key);

/// <summary>Gives each link that one world uses a number. The core knows only that, and a string's text.</summary>
/// <remarks>
/// An object's <c>Equals</c> and <c>GetHashCode</c> are user code, so they run under neither this table's lock
/// nor the world's guard. A bucket is therefore never changed, only replaced.
/// </remarks>
internal sealed class LinkTable(WorldCore world)
{
    private readonly Dictionary<int, Entry[]> _byHash = [];
    private readonly Dictionary<ulong, Entry> _byKey = [];
    private readonly List<ulong> _suspects = [];
    private ulong _issued;

    public bool HasSuspects => _suspects.Count > 0;

    /// <summary>Hears of each key that <see cref="Suspect"/> is given.</summary>
    public KeyListener? Released { get; set; }

    /// <summary>How many keys there have been.</summary>
    public ulong Issued => Volatile.Read(ref _issued);

    /// <summary>The link's key, or one that no component has.</summary>
    public ulong Find(Match link) => Search(link, link.GetHashCode(), out _)?.Key ?? KeyBits.Link;

    /// <summary>The link's key, which is kept until <see cref="Unpin"/> whether or not the core mentions it.</summary>
    public ulong Pin(Match link)
    {
        int hash = link.GetHashCode();
        while (true)
        {
            Entry? entry = Search(link, hash, out Entry[]? searched);
            using WorldAccess access = world.Enter();
            lock (_byKey)
            {
                if (_byHash.GetValueOrDefault(hash) != searched)
                {
                    continue;
                }

                if (entry is null)
                {
                    entry = new Entry(link, hash, KeyBits.Link | ++_issued);
                    _byKey[entry.Key] = entry;
                    _byHash[hash] = [.. searched ?? [], entry];
                    access.TagTextSet(entry.Key, link.Linked as string);
                }

                entry.Pins++;
                return entry.Key;
            }
        }
    }

    public void Unpin(ulong key)
    {
        lock (_byKey)
        {
            _byKey[key].Pins--;
            AddSuspect(key);
        }
    }

    public Match MatchOf(ulong key)
    {
        lock (_byKey)
        {
            return _byKey.GetValueOrDefault(key)?.Link ?? new Match(KeyBits.Link);
        }
    }

    /// <summary>The linked object, or null if that would mean waiting for the table.</summary>
    public object? Peek(ulong key)
    {
        if (Monitor.IsEntered(_byKey) || !Monitor.TryEnter(_byKey))
        {
            return null;
        }

        try
        {
            return _byKey.GetValueOrDefault(key)?.Link.Linked;
        }
        finally
        {
            Monitor.Exit(_byKey);
        }
    }

    /// <summary>Takes note that the core may have stopped mentioning a key.</summary>
    public void Suspect(WorldAccess access, ulong key)
    {
        lock (_byKey)
        {
            AddSuspect(key);
        }

        Released?.Invoke(access, key);
    }

    /// <summary>Lets go of the suspects that the core does not mention. The world is unlocked.</summary>
    public void Sweep(WorldAccess access)
    {
        lock (_byKey)
        {
            foreach (ulong key in _suspects)
            {
                if (_byKey.TryGetValue(key, out Entry? entry) && entry.Pins == 0 && !access.Mentions(key))
                {
                    Remove(access, entry);
                }
            }

            _suspects.Clear();
        }
    }

    private static Entry[] Without(Entry[] bucket, Entry entry) => Array.FindAll(bucket, other => other != entry);

    private void AddSuspect(ulong key)
    {
        try
        {
            _suspects.Add(key);
        }
        catch (OutOfMemoryException)
        {
            // This runs between the halves of a change, so keeping the link is the lesser harm.
        }
    }

    private void Remove(WorldAccess access, Entry entry)
    {
        if (_byHash[entry.Hash] is { Length: > 1 } bucket)
        {
            try
            {
                _byHash[entry.Hash] = Without(bucket, entry);
            }
            catch (OutOfMemoryException)
            {
                // As in AddSuspect: the caller of a change that has succeeded may still have its half to do.
                return;
            }
        }
        else
        {
            _byHash.Remove(entry.Hash);
        }

        _byKey.Remove(entry.Key);
        access.TagTextSet(entry.Key, null);
    }

    private Entry? Search(Match link, int hash, out Entry[]? bucket)
    {
        lock (_byKey)
        {
            bucket = _byHash.GetValueOrDefault(hash);
        }

        foreach (Entry entry in bucket ?? [])
        {
            if (entry.Link == link)
            {
                return entry;
            }
        }

        return null;
    }

    private sealed class Entry(Match link, int hash, ulong key)
    {
        public Match Link => link;

        public int Hash => hash;

        public ulong Key => key;

        public int Pins { get; set; }
    }
}

namespace Ferrecs.Engine;

/// <summary>The pictures of one world's archetypes, each taken when it is first needed.</summary>
internal sealed class ArchetypeMirror(WorldCore world)
{
    private Archetype?[] _byId = [];
    private List<ComponentType>? _cachedTypes;
    private ColumnReaders _readers;

    public ref ColumnReaders Readers => ref _readers;

    /// <summary>For callers that do not hold the guard. It takes the guard only to make a picture.</summary>
    public Archetype this[int id]
    {
        get
        {
            Archetype?[] known = _byId;
            if (id < known.Length && known[id] is { } archetype)
            {
                return archetype;
            }

            using WorldAccess access = world.Enter();
            return Get(access, id);
        }
    }

    public Archetype Get(WorldAccess access, int id)
    {
        if (Arrays.Reach(ref _byId, id) is not { } archetype)
        {
            archetype = Describe(access, id, 16);
            // A freed archetype's position is filled again without notice.
            Volatile.Write(ref _byId[id], archetype.Serial == 0 ? null : archetype);
        }

        return archetype;
    }

    /// <summary>Puts an archetype's plain column of a type, or the lack of one, into the type's cache.</summary>
    public void Cache<T>(int id)
    {
        using WorldAccess access = world.Enter();
        ComponentType type = ComponentType<T>.Instance;
        Archetype archetype = Get(access, id);
        if (!world.IsDisposed && archetype.Serial != 0 && world.MayCache(type))
        {
            if (ColumnCache<T>.TablesOf(world.Slot).Columns.Length == 0)
            {
                (_cachedTypes ??= []).Add(type);
            }

            (archetype.CachedBy ??= []).Add(type);
            ColumnCache<T>.Store(world.Slot, id, (T[]?)archetype.Find(type, KeyBits.Plain) ?? []);
            _readers.Refresh();
        }
    }

    /// <summary>The same for a <see cref="SideCache{T}"/>. A sparse type's needs no archetype.</summary>
    public void CacheAside<T>(int id)
    {
        using WorldAccess access = world.Enter();
        ComponentType type = ComponentType<T>.Instance;
        if (world.IsDisposed)
        {
            return;
        }

        if (_cachedTypes?.Contains(type) != true)
        {
            (_cachedTypes ??= []).Add(type);
        }

        SideCache<T>.Open(access);
        if (id != 0 && Get(access, id) is { Serial: not 0 } archetype)
        {
            (archetype.CachedBy ??= []).Add(type);
            SideCache<T>.Store(world.Slot, id, (T[]?)archetype.Find(type, KeyBits.Plain) ?? []);
        }
    }

    public void Invalidate(int id)
    {
        if (id < _byId.Length && _byId[id] is { } archetype)
        {
            (_byId[id], archetype.IsStale) = (null, true);
            if (!world.IsDisposed && archetype.CachedBy is { } types)
            {
                foreach (ComponentType type in types)
                {
                    type.Forget(world.Slot, id);
                }
            }
        }
    }

    /// <summary>Empties this world's part of every type's cache.</summary>
    public void ForgetCaches(WorldAccess _)
    {
        if (!world.IsDisposed && _cachedTypes is not null)
        {
            foreach (ComponentType type in _cachedTypes)
            {
                type.Forget(world.Slot, -1);
            }

            _cachedTypes.Clear();
            _readers.Refresh();
        }
    }

    private Archetype Describe(WorldAccess access, int id, int room)
    {
        Span<ColumnInfo> infos = room <= 128 ? stackalloc ColumnInfo[room] : new ColumnInfo[room];
        int count = access.ArchetypeDescribe(id, out uint serial, infos);
        if (count > room)
        {
            return Describe(access, id, count);
        }

        ColumnHeap heap = world.Heap;
        Entity[] entities = infos[0].handle == 0 ? [] : (Entity[])heap[infos[0].handle];
        var columns = new Column[count - 1];
        for (int n = 0; n < columns.Length; n++)
        {
            ColumnInfo info = infos[n + 1];
            ComponentType type = ComponentType.FromToken(info.token)!;
            columns[n] =
                new Column(type, info.key, info.handle == 0 ? heap.Blanks(type, entities.Length) : heap[info.handle]);
        }

        return new Archetype(id, serial, entities, columns);
    }
}

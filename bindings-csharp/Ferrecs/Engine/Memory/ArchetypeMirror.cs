namespace Ferrecs.Engine;

/// <summary>The pictures of one world's archetypes, each taken when it is first needed.</summary>
internal sealed class ArchetypeMirror(WorldCore world)
{
    /// <summary>Beyond this many columns, the core finds one sooner than a picture is taken or searched.</summary>
    private const int MostScanned = 256;

    private Archetype?[] _byId = [];
    private List<ComponentType>? _cachedTypes;
    private ColumnReaders _readers;

    public ref ColumnReaders Readers => ref _readers;

    /// <summary>For callers that do not hold the guard. It takes the guard only to make a picture.</summary>
    public Archetype this[int id] => Known(id) ?? Take(id);

    /// <summary>The picture of an archetype, unless that has too many columns for one read to be worth it.</summary>
    public Archetype? UnlessWide(int id)
    {
        if (Known(id) is { } known)
        {
            return known.Columns.Length <= MostScanned ? known : null;
        }

        using WorldAccess access = world.Enter();
        return access.ArchetypeDescribe(id, out _, out _, []) <= MostScanned ? Get(access, id) : null;
    }

    public Archetype Get(WorldAccess access, int id)
    {
        if (Arrays.Reach(ref _byId, id) is not { } archetype)
        {
            archetype = Describe(access, id, 16);
            // A freed archetype's position is filled again without notice.
            Volatile.Write(ref _byId[id], archetype.Edition == 0 ? null : archetype);
        }

        return archetype;
    }

    /// <summary>Puts what an archetype of the main aspect has of a type into the type's caches.</summary>
    /// <param name="id">The archetype, or zero for a sparse type.</param>
    /// <param name="withTarget">Whether the target of its relation is wanted too.</param>
    public void Cache<T>(int id, bool withTarget = false)
    {
        using WorldAccess access = world.Enter();
        ComponentType type = ComponentType<T>.Instance;
        if (world.IsDisposed)
        {
            return;
        }

        if (ColumnCache<T>.TablesOf(world.Slot).Columns.Length == 0 && _cachedTypes?.Contains(type) != true)
        {
            (_cachedTypes ??= []).Add(type);
        }

        if (world.Types.IsSparse(type))
        {
            SideCache<T>.Open(access);
        }
        else if (world.Types.AspectOf(type) == 0 && Get(access, id) is { Edition: not 0 } archetype)
        {
            (archetype.CachedBy ??= []).Add(type);
            (Array? values, int first) = archetype.Find(type);
            (var column, bool isStamped) = ((T[]?)values, world.Stamps?.Of(type) is not null);
            if (withTarget || first != 0 || isStamped)
            {
                bool isOnly = archetype.TryTarget(type, out Entity target);
                SideCache<T>.Open(access).Store(id, column ?? [], first, isOnly ? target : null);
            }

            if (!isStamped)
            {
                ColumnCache<T>.Store(world.Slot, id, column, first);
                _readers.Refresh();
            }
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

    private Archetype? Known(int id) => _byId is var known && (uint)id < (uint)known.Length ? known[id] : null;

    private Archetype Take(int id)
    {
        using WorldAccess access = world.Enter();
        return Get(access, id);
    }

    private Archetype Describe(WorldAccess access, int id, int room)
    {
        Span<ColumnInfo> infos = room <= 128 ? stackalloc ColumnInfo[room] : new ColumnInfo[room];
        int count = access.ArchetypeDescribe(id, out uint edition, out int capacity, infos);
        if (count > room)
        {
            return Describe(access, id, count);
        }

        ColumnHeap heap = world.Heap;
        var columns = new Column[count - 1];
        for (int n = 0; n < columns.Length; n++)
        {
            ColumnInfo info = infos[n + 1];
            ComponentType type = ComponentType.FromToken(info.token)!;
            columns[n] = new Column(type, info.key, heap.ValuesOf(info.handle, type, capacity), (int)info.first);
        }

        Entity[] entities = infos[0].handle == 0 ? [] : (Entity[])heap[infos[0].handle];
        return new Archetype(id, edition, new(entities, (int)infos[0].first, capacity), columns);
    }
}

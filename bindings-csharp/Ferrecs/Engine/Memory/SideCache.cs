using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>
/// What one world has of a type beyond its <see cref="ColumnCache{T}"/>: a sparse set, stamped columns, columns that
/// are pieces of an array, and the targets of its relations. Other reads thus pay nothing for those.
/// </summary>
internal sealed class SideCache<T>(SparseSet? set, ChangeLog? log)
{
    private static readonly SideCache<T>?[] s_bySlot = SlotTable.New<SideCache<T>?>(null);
    private static readonly nint s_bySlotAt = SlotTable.AddressOf(s_bySlot);

    /// <summary>By archetype, as in a <see cref="ColumnCache{T}"/>.</summary>
    private Entry[] _entries = [];

    public SparseSet? Set => set;

    public ChangeLog? Log => log;

    /// <summary>The cache of the world in the entity's slot, if that has one.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static SideCache<T>? Of(Entity entity) => SlotTable.Entry<SideCache<T>?>(s_bySlotAt, entity);

    /// <summary>Makes the world's cache, unless it is there.</summary>
    public static SideCache<T> Open(WorldAccess access)
    {
        (WorldCore world, ComponentType type) = (access.World, ComponentType<T>.Instance);
        return s_bySlot[world.Slot] ??= new(world.Types.SetOf(access, type), world.Stamps?.Of(type));
    }

    public static void Forget(int slot, int archetype)
    {
        if (archetype < 0)
        {
            s_bySlot[slot] = null;
        }
        else if (archetype < s_bySlot[slot]?._entries.Length)
        {
            s_bySlot[slot]!._entries[archetype] = default;
        }
    }

    /// <summary>The threads of a job may be reading, so the fields that they test are written last.</summary>
    public void Store(int archetype, T[] column, int first, Entity? onlyTarget)
    {
        ref Entry entry = ref Arrays.Reach(ref _entries, archetype);
        (entry.First, entry.Target) = (first, onlyTarget.GetValueOrDefault());
        Volatile.Write(ref entry.Values, column);
        Volatile.Write(ref entry.HasNoOtherTarget, onlyTarget.HasValue);
    }

    /// <summary>The array of an entity's value, which is empty if it has none. Null if that is not known.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public T[]? Find(Entity entity, out int row)
    {
        CachedPlace place = CachedPlace.Of(entity);
        if (set is null || !place.IsKnown)
        {
            return FindInColumn(place, out row);
        }

        row = set.FindPlain(entity);
        return row < 0 ? [] : Unsafe.As<T[]>(set.Cell(row, out row));
    }

    /// <summary>The same, but it knows nothing of a sparse type.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public T[]? FindInColumn(CachedPlace place, out int row)
    {
        Entry[] entries = _entries;
        if (place.Archetype >= (uint)entries.Length)
        {
            row = 0;
            return null;
        }

        // SAFETY: the archetype was checked against the array.
        ref Entry entry = ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(entries), (nuint)place.Archetype);
        T[]? column = Volatile.Read(ref entry.Values);
        row = entry.First + (int)place.Row;
        return column;
    }

    /// <summary>Gives the target of an entity's only relation, or the default entity, if that is known.</summary>
    /// <param name="entity">The entity.</param>
    /// <param name="lives">Whether it is known to, which spares a sparse type the wait for its record.</param>
    /// <param name="target">The target.</param>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool TryTarget(Entity entity, bool lives, out Entity target)
    {
        target = default;
        if (set is not null)
        {
            return (lives || entity.Alive) && set.TryTarget(entity, WorldSlots.RecordsOf(entity), out target);
        }

        (CachedPlace place, Entry[] entries) = (CachedPlace.Of(entity), _entries);
        if (place.Archetype >= (uint)entries.Length)
        {
            return false;
        }

        ref Entry entry = ref entries[(uint)place.Archetype];
        bool isKnown = Volatile.Read(ref entry.HasNoOtherTarget);
        target = entry.Target;
        return isKnown;
    }

    private struct Entry
    {
        /// <summary>The array of the plain column. Empty if there is none, and null if nobody has asked yet.</summary>
        public T[]? Values;
        public int First;
        public bool HasNoOtherTarget;
        public Entity Target;
    }
}

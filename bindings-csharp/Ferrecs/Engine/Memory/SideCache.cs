using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>
/// Finds the plain components of a type that <see cref="ColumnCache{T}"/> may not have, in one world: a sparse one, or
/// one whose writes are stamped. Reads of other types thus pay nothing for either.
/// </summary>
internal sealed class SideCache<T>(SparseSet? set, ChangeLog? log)
{
    private static readonly SideCache<T>?[] s_bySlot = SlotTable.New<SideCache<T>?>(null);
    private static readonly nint s_bySlotAt = SlotTable.AddressOf(s_bySlot);

    /// <summary>By archetype, as in a <see cref="ColumnCache{T}"/>.</summary>
    private T[]?[] _columns = [];

    public SparseSet? Set => set;

    public ChangeLog? Log => log;

    /// <summary>The cache of a living entity's world, unless there is none or its reads have to be checked.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static SideCache<T>? Of(Entity entity, out Record place)
    {
        Record[] records = WorldSlots.UncheckedRecordsOf(entity);
        place = (uint)entity.Index < (uint)records.Length ? records[entity.Index] : default;
        return place.Archetype != 0 && (uint)place.Check == entity.ToRaw() >> 32
            ? SlotTable.Entry<SideCache<T>?>(s_bySlotAt, entity)
            : null;
    }

    /// <summary>Makes the world's cache, unless it is there.</summary>
    public static void Open(WorldAccess access)
    {
        (WorldCore world, ComponentType type) = (access.World, ComponentType<T>.Instance);
        s_bySlot[world.Slot] ??= new(world.Types.SetOf(access, type), world.Stamps?.Of(type));
    }

    public static void Store(int slot, int archetype, T[] column) =>
        Arrays.Reach(ref s_bySlot[slot]!._columns, archetype) = column;

    public static void Forget(int slot, int archetype)
    {
        if (archetype < 0)
        {
            s_bySlot[slot] = null;
        }
        else if (archetype < s_bySlot[slot]?._columns.Length)
        {
            s_bySlot[slot]!._columns[archetype] = null;
        }
    }

    /// <summary>
    /// The array of a living entity's value, which is empty if it has none. Null if that is not known.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public T[]? Find(Entity entity, Record place, out int row)
    {
        if (set is null)
        {
            row = place.Row;
            return _columns is var columns && (uint)place.Archetype < (uint)columns.Length
                ? columns[place.Archetype]
                : null;
        }

        row = set.FindPlain(entity);
        return row < 0 ? [] : Unsafe.As<T[]>(set.Cell(row, out row));
    }
}

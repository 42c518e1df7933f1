using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>The plain columns of one type in the main aspect, by world slot and archetype.</summary>
/// <remarks>
/// It puts two loads between an entity's record and its value. Null means that nobody has asked yet, and an
/// empty array that the archetype has no such column, or one that only a <see cref="SideCache{T}"/> can have. Entries
/// are written under the world's guard.
/// </remarks>
internal static class ColumnCache<T>
{
    private static readonly T[]?[][] s_bySlot = SlotTable.New<T[]?[]>([]);
    private static readonly nint s_bySlotAt = SlotTable.AddressOf(s_bySlot);

    /// <summary>
    /// The same entries as 0 for null, 1 for no column and 2 for a column, which spares <see cref="Has"/> a load and a
    /// test.
    /// </summary>
    private static readonly byte[][] s_answers = SlotTable.New<byte[]>([]);
    private static readonly nint s_answersAt = SlotTable.AddressOf(s_answers);

    /// <summary>
    /// Whether the entity has the plain component. It searches the archetype if the cache has no answer.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Has(Entity entity) =>
        TryAsk(WorldSlots.UncheckedRecordsOf(entity), (uint)entity.Index, SlotTable.Entry<byte[]>(s_answersAt, entity),
            entity, out bool has) ? has : Reading.Has<T>(entity, default);

    /// <summary>Says whether the entity has the plain component, if the cache has an answer.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool TryAsk(Record[] records, uint index, byte[] answers, Entity entity, out bool has)
    {
        if (index < (uint)records.Length)
        {
            // SAFETY: the index and the archetype are each checked against their array.
            ulong archetype = CachedPlace.ArchetypeOf(
                ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(records), index), entity);
            if (archetype < (uint)answers.Length &&
                Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(answers), (nuint)archetype) - 1 is >= 0 and var bit)
            {
                has = Unsafe.BitCast<byte, bool>((byte)bit);
                return true;
            }
        }

        return has = false;
    }

    /// <summary>The cached column, or null if the entity is dead or the cache has no answer.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static T[]? Find(Entity entity, out int row)
    {
        T[]? column = Find(
            WorldSlots.UncheckedRecordsOf(entity), (uint)entity.Index, SlotTable.Entry<T[]?[]>(s_bySlotAt, entity),
            entity,
            out uint found);
        row = (int)found;
        return column;
    }

    /// <summary>The same, given the arrays of the entity's world.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static T[]? Find(Record[] records, uint index, T[]?[] columns, Entity entity, out uint row)
    {
        if (index < (uint)records.Length)
        {
            // SAFETY: the index and the archetype are each checked against their array.
            ref Record record = ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(records), index);
            ulong archetype = CachedPlace.ArchetypeOf(ref record, entity);
            if (archetype < (uint)columns.Length)
            {
                row = (uint)record.Row;
                return Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(columns), (nuint)archetype);
            }
        }

        row = 0;
        return null;
    }

    /// <summary>The same for an entity whose record has been read.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static T[]? Find(Entity entity, CachedPlace place)
    {
        T[]?[] columns = SlotTable.Entry<T[]?[]>(s_bySlotAt, entity);

        // SAFETY: the archetype is checked against the array.
        return place.Archetype < (uint)columns.Length
            ? Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(columns), (nuint)place.Archetype)
            : null;
    }

    public static (T[]?[] Columns, byte[] Answers) TablesOf(int slot) => (s_bySlot[slot], s_answers[slot]);

    public static void Store(int slot, int archetype, T[]? column, int first)
    {
        T[]?[] columns = s_bySlot[slot];
        Arrays.Reach(ref columns, archetype);
        byte[] answers = s_answers[slot];
        if (answers.Length < columns.Length)
        {
            Array.Resize(ref answers, columns.Length);
        }

        (columns[archetype], answers[archetype]) = (first == 0 ? column ?? [] : [], (byte)(column is null ? 1 : 2));
        (s_bySlot[slot], s_answers[slot]) = (columns, answers);
    }

    public static void Forget(int slot, int archetype)
    {
        if (archetype < 0)
        {
            (s_bySlot[slot], s_answers[slot]) = ([], []);
        }
        else if (archetype < s_bySlot[slot].Length)
        {
            (s_bySlot[slot][archetype], s_answers[slot][archetype]) = (null, 0);
        }
    }
}

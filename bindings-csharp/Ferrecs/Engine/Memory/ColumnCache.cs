using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>The plain columns of one type in the main aspect, by world slot and archetype.</summary>
/// <remarks>
/// It puts two loads between an entity's record and its value. Null means that nobody has asked yet, and an
/// empty array that the archetype has no such column. Entries are written under the world's guard.
/// </remarks>
internal static class ColumnCache<T>
{
    /// <summary>
    /// Bounds the memory per type in a world of very many archetypes, whose later ones are searched instead.
    /// </summary>
    public const int MaxArchetypes = 1 << 14;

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
    public static bool Has(Entity entity)
    {
        Record[] records = WorldSlots.UncheckedRecordsOf(entity);
        if ((uint)entity.Index < (nuint)records.Length)
        {
            ulong archetype = ArchetypeOf(
                ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(records), (uint)entity.Index), entity);
            byte[] answers = SlotTable.Entry<byte[]>(s_answersAt, entity);
            if (archetype < (uint)answers.Length &&
                Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(answers), (nuint)archetype) - 1
                    is >= 0 and int answer)
            {
                return Unsafe.BitCast<byte, bool>((byte)answer);
            }
        }

        return Reading.Has<T>(entity, default);
    }

    /// <summary>The cached column, or null if the entity is dead or the cache has no answer.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static T[]? Find(Entity entity, out int row)
    {
        Record[] records = WorldSlots.UncheckedRecordsOf(entity);
        if ((uint)entity.Index < (nuint)records.Length)
        {
            ref Record record = ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(records), (uint)entity.Index);
            T[]?[] columns = SlotTable.Entry<T[]?[]>(s_bySlotAt, entity);
            ulong archetype = ArchetypeOf(ref record, entity);
            if (archetype < (uint)columns.Length)
            {
                row = record.Row;
                return Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(columns), (nuint)archetype);
            }
        }

        row = 0;
        return null;
    }

    public static void Store(int slot, int archetype, T[] column)
    {
        T[]?[] columns = s_bySlot[slot];
        Arrays.Reach(ref columns, archetype);
        if (s_answers[slot].Length < columns.Length)
        {
            Array.Resize(ref s_answers[slot], columns.Length);
        }

        (columns[archetype], s_answers[slot][archetype]) = (column, (byte)(column.Length == 0 ? 1 : 2));
        s_bySlot[slot] = columns;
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

    /// <summary>
    /// The record's archetype or, if it is not this entity's, a number beyond any array. One bounds check then tests
    /// both.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ulong ArchetypeOf(ref Record record, Entity entity) =>
        BitOperations.RotateRight(
            Unsafe.ReadUnaligned<ulong>(ref Unsafe.As<Record, byte>(ref record)) ^ entity.ToRaw() >> 32, 32);
}

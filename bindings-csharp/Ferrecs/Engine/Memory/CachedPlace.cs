using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>Where an entity is in the main aspect, for use with the caches of columns alone.</summary>
/// <param name="Archetype">Zero or beyond any array, if the entity is not to be found through the caches.</param>
/// <param name="Row">The row in that archetype.</param>
internal readonly record struct CachedPlace(ulong Archetype, uint Row)
{
    /// <summary>Whether the entity lives, and may be read without a check of the access.</summary>
    public bool IsKnown => Archetype - 1 < uint.MaxValue;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static CachedPlace Of(Entity entity)
    {
        Record[] records = WorldSlots.UncheckedRecordsOf(entity);
        if ((uint)entity.Index >= (uint)records.Length)
        {
            return default;
        }

        // SAFETY: the index was checked.
        ref Record record = ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(records), (uint)entity.Index);
        return new CachedPlace(ArchetypeOf(ref record, entity), (uint)record.Row);
    }

    /// <summary>The entity's value in a cached column, which the caller has found to be long enough.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ref T In<T>(T[] column) =>
        // SAFETY: the caller has checked the row, and a cached column's type is exactly `T[]`.
        ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(column), Row);

    /// <summary>
    /// The record's archetype or, if it is not this entity's, a number beyond any array. One bounds check then tests
    /// both.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static ulong ArchetypeOf(ref Record record, Entity entity) =>
        // SAFETY: a record begins with two 32-bit fields.
        BitOperations.RotateRight(
            Unsafe.ReadUnaligned<ulong>(ref Unsafe.As<Record, byte>(ref record)) ^ entity.ToRaw() >> 32, 32);
}

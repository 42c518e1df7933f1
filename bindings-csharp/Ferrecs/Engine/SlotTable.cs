using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>Tables that have an entry for every world slot.</summary>
/// <remarks>
/// A table is pinned, so the JIT makes its address a constant if a static readonly field holds that. Another field must
/// keep the table alive.
/// </remarks>
internal static unsafe class SlotTable
{
    public static T[] New<T>(T initial)
    {
        T[] table = GC.AllocateArray<T>(byte.MaxValue + 1, pinned: true);
        Array.Fill(table, initial);
        return table;
    }

    public static nint AddressOf<T>(T[] table) =>
        (nint)Unsafe.AsPointer(ref MemoryMarshal.GetArrayDataReference(table));

    /// <summary>An entity's entry in the table at an address. Its entries are references.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static T Entry<T>(nint table, Entity entity) where T : class? =>
        // SAFETY: the address is of a pinned table that has an entry for each of the 256 slots.
        Unsafe.Add(ref Unsafe.AsRef<T>((void*)table), (nuint)entity.Slot);
}

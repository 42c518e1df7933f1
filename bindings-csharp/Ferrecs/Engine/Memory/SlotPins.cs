using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>The handles that pin a world's first arrays, which are ordinary ones. Each world slot has a set.</summary>
/// <remarks>
/// Only a full collection frees an array of the pinned heap, so short-lived worlds would cause those all the time. An
/// ordinary array dies young, but each one that is pinned slows every collection, so a world gets only a few. A set
/// serves one world after another, and so needs no lock.
/// </remarks>
internal static class SlotPins
{
    /// <summary>How many a slot has.</summary>
    public const int Count = 32;

    /// <summary>The size of the largest array, which keeps clear of the large object heap.</summary>
    public const int MaxBytes = 64 << 10;

    private static readonly GCHandle[]?[] s_bySlot = new GCHandle[]?[byte.MaxValue + 1];

    /// <summary>A handle would keep the array's type, or this library, from being unloaded.</summary>
    public static bool MayPin(ComponentType type) => !PlugIns.LibraryMayUnload && !type.IsManaged && !type.IsOfPlugIn;

    public static void Pin(int slot, int pin, Array values)
    {
        ref GCHandle handle = ref (s_bySlot[slot] ??= new GCHandle[Count])[pin];
        if (handle.IsAllocated)
        {
            handle.Target = values;
        }
        else
        {
            handle = GCHandle.Alloc(values, GCHandleType.Pinned);
        }
    }

    public static void Unpin(int slot, int pin) => s_bySlot[slot]![pin].Target = null;
}

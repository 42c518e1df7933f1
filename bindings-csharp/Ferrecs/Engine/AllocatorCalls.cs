using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>
/// What the core calls in the middle of a change. Native frames lie above these, so they throw nothing.
/// </summary>
internal static unsafe class AllocatorCalls
{
    /// <summary>
    /// Makes a column, and writes its handle and its first position. The handle stays zero if there is no memory.
    /// </summary>
    [UnmanagedCallersOnly]
    public static byte* Allocate(nint self, uint token, int capacity, Placement placement, uint* named) =>
        // SAFETY: the core passes the address of two numbers of its own.
        GCHandle.FromIntPtr(self).Target is WorldCore world
            ? world.Heap.Allocate(token, capacity, placement, out named[0], out *(int*)(named + 1))
            : null;

    /// <summary>Writes where an unmanaged type has entities. It gives their number, or -1 after a failure.</summary>
    [UnmanagedCallersOnly]
    public static int ListEntityFields(uint token, int* offsets, int room)
    {
        try
        {
            int[] all = Hooks.EntityFieldsOf(ComponentType.FromToken(token)!);

            // SAFETY: the core has room for so many offsets.
            all.AsSpan(0, Math.Min(all.Length, room)).CopyTo(new Span<int>(offsets, room));
            return all.Length;
        }
        catch (Exception)
        {
            return -1;
        }
    }
}

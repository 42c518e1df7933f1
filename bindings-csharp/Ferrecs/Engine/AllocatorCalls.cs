using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>
/// What the core calls in the middle of a change. Native frames lie above these, so they throw nothing.
/// </summary>
internal static unsafe class AllocatorCalls
{
    /// <summary>Makes a column. The handle stays zero if there is no memory.</summary>
    [UnmanagedCallersOnly]
    public static byte* Allocate(nint self, uint token, uint capacity, uint movable, uint* handle) =>
        // SAFETY: the core passes the address of a variable of its own.
        GCHandle.FromIntPtr(self).Target is WorldCore world
            ? world.Heap.Allocate(token, (int)capacity, movable != 0, out *handle)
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

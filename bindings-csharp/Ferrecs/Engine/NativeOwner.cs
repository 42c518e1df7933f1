using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>
/// Frees a native world, and the handles that go with it, once its <see cref="WorldCore"/> is garbage.
/// </summary>
/// <remarks>
/// It has no reference to that, so a dead world and its columns need not outlive a collection to be finalized.
/// </remarks>
/// <param name="native">The native world.</param>
/// <param name="world">The weak handle by which that knows its <see cref="WorldCore"/>.</param>
internal sealed class NativeOwner(nint native, GCHandle world) : IFinalized
{
    private nint _native = native;
    private GCHandle _world = world;
    private GCHandle[]? _pins;

    ~NativeOwner() => Finalizer.Run(this);

    /// <summary>
    /// Pins an array in place of one of <see cref="SlotPins"/>, for as long as the native world lives.
    /// </summary>
    public nint Pin(int pin, Array values)
    {
        ref GCHandle handle = ref (_pins ??= new GCHandle[SlotPins.Count])[pin];
        handle = handle.IsAllocated ? handle : GCHandle.Alloc(values, GCHandleType.Pinned);
        return handle.AddrOfPinnedObject();
    }

    public void Free()
    {
        // Another finalizer may still reach the world. It then gets an exception, and not freed memory.
        if (_world.IsAllocated)
        {
            (_world.Target as WorldCore)?.Abandon();
            _world.Free();
        }

        if (_native != 0)
        {
            Library.WorldFree(_native);
            _native = 0;
        }

        foreach (ref GCHandle pin in _pins.AsSpan())
        {
            if (pin.IsAllocated)
            {
                pin.Free();
            }
        }
    }
}

using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Ferrecs.Api;

/// <summary>Where a struct keeps one of its members, and what that member is made of.</summary>
internal readonly record struct MemberLocation(int Offset, LaneLayout Layout)
{
    /// <summary>Finds a field or auto-property, or returns null if there is none of that name.</summary>
    /// <remarks>The offset is known only if the layout has no problem. Uses reflection, so keep the result.</remarks>
    [UnconditionalSuppressMessage("Trimming", "IL2072", Justification = "A layout reports fields that are missing.")]
    public static MemberLocation? Find<[DynamicallyAccessedMembers(LaneLayout.Fields)] T>(string name)
        where T : unmanaged
    {
        FieldInfo? field = Array.Find(typeof(T).GetFields(Flattener.InstanceFields), f => Flattener.NameOf(f) == name);
        if (field is null)
        {
            return null;
        }

        LaneLayout layout = LaneLayout.Of(field.FieldType);
        return new MemberLocation(layout.Problem is null ? OffsetOf<T>(field) : -1, layout);
    }

    /// <summary>
    /// Fills a value with one base-256 digit of each byte's own offset at a time, and reads the digit that the
    /// field starts with. <see cref="Marshal.OffsetOf{T}"/> would describe the marshalled layout instead.
    /// </summary>
    private static int OffsetOf<T>(FieldInfo field)
        where T : unmanaged
    {
        T probe = default;
        Span<byte> bytes = MemoryMarshal.AsBytes(new Span<T>(ref probe));
        int offset = 0;
        for (int shift = 0; shift < 32 && bytes.Length >> shift > 0; shift += 8)
        {
            for (int index = 0; index < bytes.Length; index++)
            {
                bytes[index] = (byte)(index >> shift);
            }

            offset |= FirstByteOf(field.GetValue(probe)!) << shift;
        }

        return offset;
    }

    private static byte FirstByteOf(object boxed)
    {
        GCHandle pin = GCHandle.Alloc(boxed, GCHandleType.Pinned);
        byte first = Marshal.ReadByte(pin.AddrOfPinnedObject());
        pin.Free();
        return first;
    }
}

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

    /// <summary>Marks the field's first byte. <see cref="Marshal.OffsetOf{T}"/> gives the marshalled layout.</summary>
    private static int OffsetOf<T>(FieldInfo field) where T : unmanaged
    {
        object probe = default(T), member = field.GetValue(probe)!;
        Arrays.DataOf(member) = 1;
        field.SetValue(probe, member);
        return MemoryMarshal.AsBytes([(T)probe]).IndexOf((byte)1);
    }
}

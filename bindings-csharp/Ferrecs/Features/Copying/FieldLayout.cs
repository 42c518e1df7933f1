using System.Diagnostics.CodeAnalysis;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Ferrecs.Copying;

/// <summary>Where a value, or the data of an object, has what a copy must replace.</summary>
/// <param name="references">The offset of each reference that may lead to something other than an asset.</param>
/// <param name="entities">The offset of each <see cref="Entity"/>.</param>
/// <param name="problem">Why a part of the value cannot be looked into, if there is such a part.</param>
internal sealed class FieldLayout(int[] references, int[] entities, string? problem = null)
{
    public static readonly FieldLayout None = new([], []);
    public static readonly FieldLayout Reference = new([0], []);
    public static readonly FieldLayout Entity = new([], [0]);

    public int[] References => references;

    public int[] Entities => entities;

    public string? Problem => problem;

    public bool IsEmpty { get; } = references.Length == 0 && entities.Length == 0 && problem is null;

    /// <summary>The layout of a variable of a type, or null for a struct whose fields decide.</summary>
    public static FieldLayout? OfLeaf(Type type) => type switch
    {
        { IsPrimitive: true } or { IsEnum: true } or { IsPointer: true } or { IsFunctionPointer: true } => None,
        { IsValueType: false } => Assets.Covers(type) ? None : Reference,
        _ => type == typeof(Entity) ? Entity : null,
    };

    /// <summary>The layout of a value that has these parts at these offsets. Parts may overlap.</summary>
    public static FieldLayout Join(IEnumerable<(int Offset, FieldLayout Layout)> parts)
    {
        (int Offset, FieldLayout Layout)[] all = [.. parts];
        return new(
            [.. all.SelectMany(part => part.Layout.References.Select(inner => part.Offset + inner)).Distinct()],
            [.. all.SelectMany(part => part.Layout.Entities.Select(inner => part.Offset + inner)).Distinct()],
            all.Select(part => part.Layout.Problem).FirstOrDefault(found => found is not null));
    }

    /// <summary>The instance fields of a type and of its bases.</summary>
    [UnconditionalSuppressMessage("Trimming", "IL2070", Justification = "The trimmer keeps fields that hold data.")]
    public static IEnumerable<FieldInfo> FieldsOf(Type type) =>
        Assets.Lineage(type).SelectMany(own => own.GetFields(Flattener.InstanceFields | BindingFlags.DeclaredOnly));

    /// <summary>The distance between two elements of an array.</summary>
    public static unsafe int StrideOf(Array array)
    {
        // SAFETY: the array is pinned while the two addresses are taken, and neither is read.
        fixed (byte* first = &MemoryMarshal.GetArrayDataReference(array))
        {
            return (int)((byte*)Marshal.UnsafeAddrOfPinnedArrayElement(array, 1) - first);
        }
    }

    /// <summary>The layout of an inline array of such values.</summary>
    public FieldLayout Repeat(int count, int stride) =>
        IsEmpty ? None : Join(Enumerable.Range(0, count).Select(index => (index * stride, this)));

    /// <summary>The layout of a struct that is an asset, whose entities a copy still replaces.</summary>
    public FieldLayout WithoutReferences() => new([], entities);
}

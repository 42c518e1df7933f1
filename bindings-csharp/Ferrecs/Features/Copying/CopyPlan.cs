using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Copying;

/// <summary>How the objects of exactly one type are copied. This class itself stands for an asset.</summary>
/// <param name="type">The type.</param>
/// <param name="keeps">Whether a copy refers to the object itself.</param>
/// <param name="isLeaf">Whether a clone has nothing in common with its original that a copy replaces.</param>
internal class CopyPlan(Type type, bool keeps = true, bool isLeaf = false)
{
    private static int s_made;

    public Type Type { get; } = type;

    /// <summary>Stands for the type in a set of 64 bits. Several types have each bit.</summary>
    public ulong Bit { get; } = 1UL << Interlocked.Increment(ref s_made);

    public bool Keeps { get; } = keeps;

    public bool IsLeaf { get; } = isLeaf;

    /// <summary>Why objects that may have state are kept, in a build that cannot look into them.</summary>
    public string? Problem { get; init; }

    /// <summary>Makes an object whose fields are those of <paramref name="original"/>. It runs no user code.</summary>
    public virtual object Clone(object original) => original;

    /// <summary>Replaces what a clone still has in common with its original.</summary>
    public virtual void Detach(object original, object clone, Copier copier)
    {
    }
}

/// <summary>A class or a boxed struct, field by field.</summary>
internal sealed class ObjectPlan(
    Type type, FieldLayout layout, Func<object, object>? clone = null, Rehasher? rehasher = null)
    : CopyPlan(type, keeps: false, layout.IsEmpty)
{
    private readonly Func<object, object> _clone = clone ?? CloneMembers;

    public override object Clone(object original) => _clone(original);

    public override void Detach(object original, object clone, Copier copier)
    {
        if (rehasher is not null && copier.Needs(rehasher))
        {
            copier.Postpone(clone, rehasher);
        }

        copier.Detach(ref Arrays.DataOf(clone), layout);
    }

    [UnsafeAccessor(UnsafeAccessorKind.Method, Name = nameof(MemberwiseClone))]
    private static extern object CloneMembers(object original);
}

/// <summary>An array of any rank.</summary>
internal sealed class ArrayPlan(Array sample, FieldLayout element)
    : CopyPlan(sample.GetType(), keeps: false, element.IsEmpty)
{
    private readonly int _stride = FieldLayout.StrideOf(sample);

    public override object Clone(object original) =>
        original is Array { LongLength: > 0 } array ? array.Clone() : original;

    public override void Detach(object original, object clone, Copier copier) =>
        Detach((Array)clone, 0, ((Array)clone).LongLength, copier);

    /// <summary>The same for some elements of an array of the type.</summary>
    public void Detach(Array array, long first, long count, Copier copier)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan(first + count, array.LongLength);
        for (long index = first; index < first + count && !element.IsEmpty; index++)
        {
            // SAFETY: the index is within the array, whose elements have this stride and this layout.
            copier.Detach(
                ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(array), (nint)(index * _stride)), element);
        }
    }
}

/// <summary>A list, whose own array is not looked up, since nothing else can refer to it.</summary>
/// <param name="element">The layout of a <typeparamref name="T"/>.</param>
/// <param name="versionAt">
/// Where a list counts its changes, which a copied enumerator compares with its own count.
/// </param>
internal sealed class ListPlan<T>(FieldLayout element, int? versionAt)
    : CopyPlan(typeof(List<T>), keeps: false, element.IsEmpty)
{
    public override object Clone(object original)
    {
        Span<T> elements = CollectionsMarshal.AsSpan((List<T>)original);
        var clone = new List<T>(elements.Length);
        CollectionsMarshal.SetCount(clone, elements.Length);
        elements.CopyTo(CollectionsMarshal.AsSpan(clone));
        if (versionAt is { } at)
        {
            // SAFETY: both objects are lists of this type, which have an int at that offset.
            Unsafe.As<byte, int>(ref Unsafe.Add(ref Arrays.DataOf(clone), at)) =
                Unsafe.As<byte, int>(ref Unsafe.Add(ref Arrays.DataOf(original), at));
        }

        return clone;
    }

    public override void Detach(object original, object clone, Copier copier) =>
        copier.Detach(CollectionsMarshal.AsSpan((List<T>)clone), element);
}

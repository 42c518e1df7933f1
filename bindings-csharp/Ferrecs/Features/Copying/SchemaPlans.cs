using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.Reflection;
using Ferrecs.Reflection.Codecs;

namespace Ferrecs.Copying;

/// <summary>
/// Makes plans where there is no JIT, from generated schemas. A field that has none is copied by assignment.
/// </summary>
internal static class SchemaPlans
{
    public static CopyPlan Make(object sample)
    {
        Type type = sample.GetType();
        if (sample is Array array)
        {
            return new ArrayPlan(array, LayoutOf(type.GetElementType()!));
        }

        if (type.IsPrimitive || type.IsEnum || type == typeof(object) || Assets.Includes(type))
        {
            return new CopyPlan(type);
        }

        return Catalog.Known(type) switch
        {
            { Kind: ValueKind.Object } codec => new ObjectPlan(type, WithOwner(FieldsOf(codec, sample), sample)),
            { Kind: not ValueKind.Opaque } when type.IsValueType => new ObjectPlan(type, LayoutOf(type)),
            var codec => (CopyPlan?)codec?.Accept(new CollectionPlans())
                ?? new CopyPlan(type) { Problem = ProblemOf(type) },
        };
    }

    /// <summary>The layout of a variable of a type.</summary>
    public static FieldLayout LayoutOf(Type type)
    {
        if (FieldLayout.OfLeaf(type) is { } leaf)
        {
            return leaf;
        }

        ValueCodec? codec = Catalog.Known(type);
        FieldLayout layout = codec?.Kind switch
        {
            ValueKind.Struct => FieldsOf(codec, null),
            ValueKind.Nullable => FieldLayout.Join([(codec.ValueOffset, LayoutOf(codec.Element!.Type))]),
            ValueKind.FixedArray =>
                LayoutOf(codec.Element!.Type).Repeat(codec.Length, FieldLayout.StrideOf(codec.Element.NewArray(1))),
            null or ValueKind.Opaque when codec is not { Size: >= 0 } => new([], [], ProblemOf(type)),
            _ => FieldLayout.None,
        };
        return Assets.Covers(type) ? layout.WithoutReferences() : layout;
    }

    /// <summary>The offsets at which an unmanaged component may have an entity.</summary>
    /// <remarks>
    /// Without a schema, the build knows the types of fields but not their places. Every offset is then tried, which
    /// finds only what equals all 64 bits of an entity that is being copied.
    /// </remarks>
    public static int[] EntityFieldsOf(ComponentType type) =>
        Catalog.Known(type.Type) is null or { Problem: not null } && HasEntity(type.Type)
            ? [.. Enumerable.Range(0, FieldLayout.StrideOf(type.Allocate(1)) - sizeof(ulong) + 1)]
            : LayoutOf(type.Type).Entities;

    private static bool HasEntity(Type type) => type == typeof(Entity) ||
        (type.IsValueType && !type.IsPrimitive && FieldLayout.FieldsOf(type).Any(field => HasEntity(field.FieldType)));

    /// <summary>The layout of a struct, or of the data of <paramref name="instance"/>.</summary>
    private static FieldLayout FieldsOf(ValueCodec codec, object? instance) => FieldLayout.Join(
        from member in codec.Members.Concat(codec.UnsavedMembers.Where(unsaved => IsCopyable(unsaved.Codec, [])))
        where member.Codec is not BufferCodec
        select (OffsetOf(codec, member, instance), LayoutOf(member.Codec.Type)));

    /// <summary>Whether no value can lead to an object without a schema, which a snapshot would refuse.</summary>
    private static bool IsCopyable(ValueCodec? codec, HashSet<ValueCodec> seen) =>
        codec is null || !seen.Add(codec) || Assets.Covers(codec.Type) ||
        (codec.Kind is not (ValueKind.Opaque or ValueKind.Abstract or ValueKind.Surrogate) &&
            codec.Members.Select(member => member.Codec).Append(codec.Element).Append(codec.Key)
                .All(inner => IsCopyable(inner, seen)));

    private static int OffsetOf(ValueCodec codec, Member member, object? instance)
    {
        // SAFETY: a locator takes the place of its struct, or of a reference to an object of its class.
        ref byte start = ref instance is null
            ? ref MemoryMarshal.GetArrayDataReference(codec.NewArray(1))
            : ref Arrays.DataOf(instance);
        ref byte owner = ref instance is null ? ref start : ref Unsafe.As<object, byte>(ref instance);
        return (int)Unsafe.ByteOffset(ref start, ref member.Locate(ref owner));
    }

    /// <summary>Adds a behavior's entity, which its schema leaves out.</summary>
    private static FieldLayout WithOwner(FieldLayout fields, object instance)
    {
        if (instance is not Behavior behavior)
        {
            return fields;
        }

        // SAFETY: both references are into the one object, and are only subtracted.
        ref byte owner = ref Unsafe.As<Entity, byte>(ref EntityOf(behavior));
        int offset = (int)Unsafe.ByteOffset(ref Arrays.DataOf(behavior), ref owner);
        return FieldLayout.Join([(0, fields), (offset, FieldLayout.Entity)]);
    }

    [UnsafeAccessor(UnsafeAccessorKind.Field, Name = $"<{nameof(Behavior.Entity)}>k__BackingField")]
    private static extern ref Entity EntityOf(Behavior behavior);

    private static string ProblemOf(Type type) =>
        $"{Marks.NameOf(type)} has no schema, and a build without a JIT copies only what has one. Put [Reflect] on " +
        "the type, or on one whose fields reach it. To keep its objects by reference, mark it [Asset] or Transient.";
}

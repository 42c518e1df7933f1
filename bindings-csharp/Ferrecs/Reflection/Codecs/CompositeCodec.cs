using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Reflection.Codecs;

/// <summary>A struct or a class, field by field.</summary>
/// <param name="create">Makes a value. It is null for a struct that has no constructor without parameters.</param>
/// <param name="describe">Lists the fields, with those of base classes first.</param>
internal sealed class CompositeCodec<T>(Func<T>? create, Func<IEnumerable<Member>> describe) : ValueCodec<T>
{
    /// <summary>A struct that holds references has a size of -1, and is no tag even if all its fields are left out.</summary>
    public override ValueKind Kind => !typeof(T).IsValueType ? ValueKind.Object : Size >= 0 && Members.Length == 0 ? ValueKind.Tag : ValueKind.Struct;

    public override Member[] Members => field ?? Interlocked.CompareExchange(ref field, Arrange(describe()), null) ?? field;

    protected override int LeastManagedBytes => typeof(T).IsValueType ? Members.Length : 1;

    public static byte[] BytesOfNew(Func<T>? create)
    {
        if (create is null || RuntimeHelpers.IsReferenceOrContainsReferences<T>())
        {
            return [];
        }

        T value = create();
        return MemoryMarshal.CreateReadOnlySpan(ref PlaceOf(in value), Unsafe.SizeOf<T>()).ToArray();
    }

    public override byte[] Initial() => BytesOfNew(create);

    public override int OffsetOf(Member member)
    {
        if (Size < 0)
        {
            return -1;
        }

        ref byte probe = ref PlaceOf(in new StrongBox<T>().Value!);
        return int.CreateSaturating(Unsafe.ByteOffset(ref probe, ref member.Locate(ref probe)));
    }

    protected override void WriteValue(in T value, WireWriter writer)
    {
        if (typeof(T).IsValueType)
        {
            WriteFields(ref PlaceOf(in value), writer);
            return;
        }

        // Another thread may replace the reference meanwhile.
        T instance = value;
        writer.Flag(instance is not null);
        if (instance is not null)
        {
            RefuseSubclass(instance);
            WriteFields(ref PlaceOf(in instance), writer);
        }
    }

    protected override void ReadValue(ref T value, ref WireReader reader)
    {
        if (typeof(T).IsValueType)
        {
            if (create is not null)
            {
                value = create();
            }

            ReadFields(ref PlaceOf(in value), ref reader);
            return;
        }

        T instance = default!;
        if (reader.Flag())
        {
            instance = create!();
            ReadFields(ref PlaceOf(in instance), ref reader);
        }

        value = instance;
    }

    /// <summary>Drops fields of transient types, and tells a field from a later one that hides it.</summary>
    private static Member[] Arrange(IEnumerable<Member> all)
    {
        Member[] members = [.. all.Where(member => !member.Codec.IsTransient)];
        var names = new HashSet<string>();
        for (int index = members.Length - 1; index >= 0; index--)
        {
            while (!names.Add(members[index].Name))
            {
                members[index].Name = $"base.{members[index].Name}";
            }
        }

        return members;
    }

    private void WriteFields(ref byte owner, WireWriter writer)
    {
        writer.Descend(this);
        foreach (Member member in Members)
        {
            writer.Flag(member.Crosses);
            if (member.Crosses)
            {
                member.Codec.WriteAt(ref member.Locate(ref owner), writer);
            }
        }

        writer.Ascend();
    }

    private void ReadFields(ref byte owner, ref WireReader reader)
    {
        reader.Descend(this);
        foreach (Member member in Members)
        {
            if (reader.Flag() && member.Crosses)
            {
                member.Codec.ReadAt(ref member.Locate(ref owner), ref reader);
            }
        }

        reader.Ascend();
    }
}

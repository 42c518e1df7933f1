using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.Generated;

namespace Ferrecs.Reflection.Codecs;

/// <summary>A struct or a class, field by field.</summary>
/// <param name="create">Makes a value. It is null for a struct that has no constructor without parameters.</param>
/// <param name="describe">Lists the fields, with those of base classes first.</param>
internal sealed class CompositeCodec<T>(Func<T>? create, Action<FieldList<T>> describe) : ValueCodec<T>
{
    private Description? _description;
    private StrongBox<T>? _sample;

    /// <summary>A struct that holds references is no tag even if all its fields are left out.</summary>
    public override ValueKind Kind =>
        !typeof(T).IsValueType ? ValueKind.Object : MemorySize >= 0 && Members.Length == 0
            ? ValueKind.Tag
            : ValueKind.Struct;

    public override Member[] Members => Described.Members;

    public override Member[] PrivateMembers => Described.PrivateMembers;

    public override IEnumerable<Member> UnsavedMembers => Described.Unsaved;

    public override int Version => Described.Version;

    public override IReadOnlyDictionary<int, Conversion> Migrations => Described.Migrations;

    protected override bool HoldsSurrogate => Array.Exists(Members, member => member.Codec.Size < 0);

    protected override int LeastManagedBytes => typeof(T).IsValueType ? Math.Min(Members.Length, sizeof(int)) : 1;

    private Description Described =>
        _description ?? Interlocked.CompareExchange(ref _description, Describe(), null) ?? _description;

    public static byte[] BytesOfNew(Func<T>? create)
    {
        if (create is null || RuntimeHelpers.IsReferenceOrContainsReferences<T>())
        {
            return [];
        }

        T value = create();
        return MemoryMarshal.CreateReadOnlySpan(ref PlaceOf(in value), Unsafe.SizeOf<T>()).ToArray();
    }

    public override byte[] Initial() =>
        Size < 0 ? [] : BytesOfNew(Described.Construct is not { } construct ? create : () =>
    {
        var arguments = new ConstructorArguments<T>(Members, default!, new bool[Members.Length]);
        arguments.FillMissing(construct, out _);
        return arguments.Value;
    });

    public override int OffsetOf(Member member)
    {
        if (Size < 0)
        {
            return -1;
        }

        ref byte probe = ref PlaceOf(in new StrongBox<T>().Value!);
        return int.CreateSaturating(Unsafe.ByteOffset(ref probe, ref member.Locate(ref probe)));
    }

    public override Conversion? ConversionOf(int option) => option == 0 ? null : MigrationFrom(option);

    public override int WriteObject(object value, WireWriter writer)
    {
        if (typeof(T).IsValueType)
        {
            return base.WriteObject(value, writer);
        }

        WriteFields((T)value, writer);
        return 0;
    }

    public override object CreateObject(WireReader content, int option, object? initial) =>
        typeof(T).IsValueType ? base.CreateObject(content, option, initial) : create!()!;

    public override void FillObject(object value, ref WireReader content)
    {
        if (typeof(T).IsValueType)
        {
            base.FillObject(value, ref content);
            return;
        }

        var instance = (T)value;
        ReadFields(ref instance, ref content);
    }

    public override void CopyFields(
        (Array Values, int Row) from, (Array Values, int Row) to, ReadOnlySpan<int> positions)
    {
        (T source, T target) = (((T[])from.Values)[from.Row], ((T[])to.Values)[to.Row]);
        foreach (int position in source is null ? [] : positions)
        {
            Member member = Members[position];
            member.Codec.Copy(ref member.Locate(ref PlaceOf(in source)), ref member.Locate(ref PlaceOf(in target)));
        }

        ((T[])to.Values)[to.Row] = target;
    }

    protected override void ForgetInnerTypes() => (_description, _sample) = (null, null);

    protected override void WriteValue(in T value, WireWriter writer)
    {
        if (typeof(T).IsValueType)
        {
            writer.Take(Version > 1 ? sizeof(int) : 0).Clear();
            writer.Descend(this);
            WriteFields(in value, writer);
            writer.Ascend();
        }
        else
        {
            base.WriteValue(value, writer);
        }
    }

    protected override void ReadValue(ref T value, ref WireReader reader)
    {
        if (!typeof(T).IsValueType)
        {
            base.ReadValue(ref value, ref reader);
        }
        else if (Version > 1 && reader.Number() is not 0 and int migrated)
        {
            value = reader.Objects!.Resolve(migrated, null) is T result ? result : throw ObjectReader.Damaged();
        }
        else
        {
            value = create is null ? default! : create();
            reader.Descend(this);
            ReadFields(ref value, ref reader);
            reader.Ascend();
        }
    }

    /// <summary>Drops fields of transient types, and tells a field from a later one that hides it.</summary>
    private Description Describe()
    {
        var fields = new FieldList<T>();
        describe(fields);
        Member[] members = [.. fields.Members.Where(member => !member.Codec.IsTransient)];
        var names = new HashSet<string>();
        for (int index = members.Length - 1; index >= 0; index--)
        {
            while (!names.Add(members[index].Name))
            {
                members[index].Name = $"base.{members[index].Name}";
            }
        }

        Member[]? published = MemorySize >= 0 ? EngineTypes.Publish(Type, members) : null;
        int version = Math.Max(Marks.Of(Type)?.Version ?? 1, 1);
        Member[] hidden = published is null ? [] : members;
        return new(
            published ?? members, hidden, fields.Unsaved, version, fields.Construct, Conversions.MigrationsTo(Type));
    }

    private void WriteFields(in T value, WireWriter writer)
    {
        ref byte owner = ref PlaceOf(in value);
        foreach (Member member in Members)
        {
            writer.Flag(member.Crosses);
            if (member.Crosses)
            {
                ref byte place = ref member.Locate(ref owner);
                member.Codec.WriteAt(ref place, writer);
                if (member.Keyed?.CustomComparerAt(ref place) is var (collection, comparer) &&
                    writer.Objects is { IsForLoad: true } objects && IsInitial(member, comparer))
                {
                    objects.KeepComparer.Add(collection);
                }
            }
        }
    }

    /// <summary>Whether the constructor gives a field a collection with a comparer of the same class.</summary>
    private bool IsInitial(Member member, object comparer)
    {
        _sample ??= new StrongBox<T>(create is null ? default! : create());
        ref byte place = ref member.Locate(ref PlaceOf(in _sample.Value!));
        return member.Keyed!.CustomComparerAt(ref place)?.Comparer.GetType() == comparer.GetType();
    }

    private void ReadFields(ref T value, ref WireReader reader)
    {
        ref byte owner = ref PlaceOf(in value);
        (Member[] members, bool[]? given) = (Members, null);
        for (int index = 0; index < members.Length; index++)
        {
            if (reader.Flag() && members[index].Crosses)
            {
                members[index].Codec.ReadAt(ref members[index].Locate(ref owner), ref reader);
            }
            else if (Described.Construct is not null)
            {
                (given ??= Array.ConvertAll(members, static _ => true))[index] = false;
            }
        }

        if (given is not null)
        {
            var arguments = new ConstructorArguments<T>(members, value, given);
            if (arguments.FillMissing(Described.Construct!, out Exception? failure) is { } unknown)
            {
                throw new WorldFormatException(
                    $"A {Name} lacks its field {unknown.Name}, and the constructor that has the default threw " +
                    $"{failure!.GetType().Name}: {failure.Message} Add the field, or a constructor without " +
                    "parameters.");
            }

            value = arguments.Value;
        }
    }

    private sealed record Description(
        Member[] Members,
        Member[] PrivateMembers,
        IEnumerable<Member> Unsaved,
        int Version,
        Func<ConstructorArguments<T>, T>? Construct,
        IReadOnlyDictionary<int, Conversion> Migrations);
}

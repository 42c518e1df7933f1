using System.Runtime.InteropServices;

namespace Ferrecs.Reflection;

/// <summary>The core's copy of the schemas. Its finalizer runs when an editor unloads the game.</summary>
internal sealed class SchemasHandle : IFinalized
{
    private uint _next;
    private ValueCodec?[] _byId = [];

    public SchemasHandle()
    {
        Library.EnsureLoaded();
        Handle = Library.SchemasNew(out _next);
        Subtypes = new Subtypes(this);
    }

    ~SchemasHandle() => Finalizer.Run(this);

    public nint Handle { get; private set; }

    public Subtypes Subtypes { get; }

    public ValueCodec? CodecWithId(uint id) => Volatile.Read(ref _byId) is var all && id < all.Length ? all[id] : null;

    /// <summary>
    /// Gives ids to those of the codecs that have none. Each part of each must be among them, or have one.
    /// </summary>
    public void Define(IEnumerable<ValueCodec> codecs)
    {
        // Describing runs user code, so it comes before the lock.
        (ValueCodec Codec, byte[] Head)[] described = [.. codecs.Select(codec => (codec, HeadOf(codec)))];
        lock (this)
        {
            described = Array.FindAll(described, type => type.Codec.Id == ValueCodec.NoId);
            var ids = described.Select((type, index) => (type.Codec, _next + (uint)index)).ToDictionary();
            var writer = new WireWriter();
            writer.Count(described.Length);
            foreach ((ValueCodec codec, byte[] head) in described)
            {
                writer.Bytes(head);
                WriteInnerTypes(codec, writer, part => (int)ids.GetValueOrDefault(part, part.Id));
            }

            Library.SchemasDefine(Handle, writer.Written);
            _next += (uint)described.Length;
            foreach ((ValueCodec codec, uint id) in ids)
            {
                Arrays.Reach(ref _byId, (int)id) = codec;
                Subtypes.AddBase(codec);
                PlugIns.OnUnloading(codec.Type, () => Retire(id));
            }

            // A thread that finds a codec with an id takes all its parts for ready.
            foreach ((ValueCodec codec, uint id) in ids.Reverse())
            {
                codec.Id = id;
            }
        }
    }

    public void DropStale()
    {
        lock (this)
        {
            _byId = Array.ConvertAll(_byId, codec => codec?.IsStale == false ? codec : null);
        }
    }

    /// <summary>Binds a type to a codec that has an id, or else to its problem.</summary>
    public void Bind(ComponentType type, ValueCodec codec)
    {
        var writer = new WireWriter();
        writer.Text(codec.Name);
        writer.Text(codec.Problem);
        Library.SchemasBind(Handle, type, codec.Problem is null ? codec.Id : ValueCodec.NoId, writer.Written);
        if (codec.Problem is null)
        {
            Subtypes.AddKnown(codec);
        }
    }

    /// <summary>It waits for a <see cref="Define"/> that is giving the codecs their ids.</summary>
    public void AddSubtype(ValueCodec upper, ValueCodec lower)
    {
        lock (this)
        {
            Library.SchemasAddSubtype(Handle, upper.Id, lower.Id);
        }
    }

    /// <summary>
    /// What <c>read_type</c> in <c>ffi/src/dotnet/schemas.rs</c> reads before the types that it names.
    /// </summary>
    private static byte[] HeadOf(ValueCodec codec)
    {
        var writer = new WireWriter();
        writer.Text(codec.Name);
        WriteNames(Marks.FormerNamesOf(codec.Type), writer);
        writer.Count(codec.Size);
        byte[] initial = codec.Initial();
        writer.Count(initial.Length);
        writer.Bytes(initial);
        writer.Flag(codec.IsTransient);
        writer.Count(PlugIns.NumberOf(codec.Type));
        writer.Count(codec.Version);
        writer.Flag(codec.Kind == ValueKind.Enum && codec.Type.IsDefined(typeof(FlagsAttribute), inherit: false));
        WriteEnumValues(codec.FormerEnumValues, writer);
        return writer.Written.ToArray();
    }

    private static void WriteInnerTypes(ValueCodec codec, WireWriter writer, Func<ValueCodec, int> idOf)
    {
        writer.Count(codec.Migrations.Count);
        foreach ((int version, Conversion migration) in codec.Migrations)
        {
            writer.Count(version);
            writer.Count(idOf(migration.Source));
        }

        WriteFields(codec, codec.Size >= 0 ? codec.PrivateMembers : [], writer, idOf);
        writer.Text(codec.Kind.ToString());
        switch (codec.Kind)
        {
            case ValueKind.Enum:
                writer.Text(codec.Element!.Kind.ToString());
                WriteEnumValues(codec.EnumValues, writer);
                break;
            case ValueKind.Tag or ValueKind.Struct or ValueKind.Object:
                WriteFields(codec, codec.Members, writer, idOf);
                break;
            case ValueKind.Surrogate:
                writer.Count(idOf(codec.Element!));
                writer.Flag(!codec.Type.IsValueType);
                break;
            case ValueKind.Nullable or ValueKind.FixedArray or ValueKind.Array:
                writer.Count(idOf(codec.Element!));
                writer.Count(codec.Kind == ValueKind.Nullable ? codec.ValueOffset : codec.Length);
                break;
            case ValueKind.List:
                writer.Count(idOf(codec.Element!));
                break;
            case ValueKind.Map:
                writer.Count(idOf(codec.Key!));
                writer.Count(idOf(codec.Element!));
                break;
        }
    }

    private static void WriteFields(
        ValueCodec codec, Codecs.Member[] members, WireWriter writer, Func<ValueCodec, int> idOf)
    {
        writer.Count(members.Length);
        foreach (Codecs.Member member in members)
        {
            writer.Text(member.Name);
            WriteNames(member.Formerly, writer);
            writer.Count(idOf(member.Codec));
            writer.Count(codec.OffsetOf(member));
        }
    }

    private static void WriteEnumValues(KeyValuePair<string, long>[] members, WireWriter writer)
    {
        writer.Count(members.Length);
        foreach ((string name, long value) in members)
        {
            writer.Text(name);
            MemoryMarshal.Write(writer.Take(sizeof(long)), in value);
        }
    }

    private static void WriteNames(string[] names, WireWriter writer)
    {
        writer.Count(names.Length);
        Array.ForEach(names, writer.Text);
    }

    /// <summary>Lets go of a plug-in's type, and frees its name for the plug-in's next load.</summary>
    private void Retire(uint id)
    {
        lock (this)
        {
            _byId[id] = null;
            Library.SchemasRetire(Handle, id);
        }
    }

    public void Free()
    {
        if (Handle != 0)
        {
            Library.SchemasFree(Handle);
            Handle = 0;
        }
    }
}

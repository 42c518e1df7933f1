using System.Runtime.InteropServices;
using Ferrecs.Components;
using Ferrecs.Interop;

namespace Ferrecs.Reflection;

/// <summary>The core's copy of the schemas. Its finalizer runs when an editor unloads the game.</summary>
internal sealed unsafe class SchemasHandle
{
    private uint _next;

    public SchemasHandle()
    {
        NativeLibraryCheck.Ensure();
        uint next;
        Handle = Native.ferrecs_schemas_new((nint)(&next));
        _next = next;
    }

    ~SchemasHandle()
    {
        Finalizer.Run(this, &Body);

        static void Body(SchemasHandle self) => self.Release();
    }

    public nint Handle { get; private set; }

    /// <summary>Gives ids to those of the codecs that have none. Each part of each must be among them, or have one.</summary>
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
                WriteKind(codec, writer, part => (int)ids.GetValueOrDefault(part, part.Id));
            }

            fixed (byte* bytes = writer.Written)
            {
                Outcome.Of(Native.ferrecs_schemas_define(Handle, (nint)bytes, (uint)writer.Length))?.Throw();
            }

            _next += (uint)described.Length;
            foreach ((ValueCodec codec, uint id) in ids)
            {
                codec.Id = id;
            }
        }
    }

    /// <summary>Binds a type to a codec that has an id, or else to its problem.</summary>
    public void Bind(ComponentType type, ValueCodec codec)
    {
        var writer = new WireWriter();
        writer.Text(codec.Name);
        writer.Text(codec.Problem);
        fixed (byte* bytes = writer.Written)
        {
            uint id = codec.Problem is null ? codec.Id : ValueCodec.NoId;
            Outcome.Of(Native.ferrecs_schemas_bind(Handle, type.Token, id, (nint)bytes, (uint)writer.Length))?.Throw();
        }
    }

    /// <summary>What <c>read_type</c> in <c>ffi/src/schemas.rs</c> reads before the kind.</summary>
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
        return writer.Written.ToArray();
    }

    private static void WriteKind(ValueCodec codec, WireWriter writer, Func<ValueCodec, int> idOf)
    {
        writer.Text(codec.Kind.ToString());
        switch (codec.Kind)
        {
            case ValueKind.Enum:
                KeyValuePair<string, long>[] members = codec.EnumValues;
                writer.Text(codec.Element!.Kind.ToString());
                writer.Count(members.Length);
                foreach ((string name, long value) in members)
                {
                    writer.Text(name);
                    MemoryMarshal.Write(writer.Take(sizeof(long)), in value);
                }

                break;
            case ValueKind.Tag or ValueKind.Struct or ValueKind.Object:
                writer.Count(codec.Members.Length);
                foreach (Codecs.Member member in codec.Members)
                {
                    writer.Text(member.Name);
                    WriteNames(member.Formerly, writer);
                    writer.Count(idOf(member.Codec));
                    writer.Count(codec.OffsetOf(member));
                }

                break;
            case ValueKind.Nullable or ValueKind.FixedArray:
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

    private static void WriteNames(string[] names, WireWriter writer)
    {
        writer.Count(names.Length);
        Array.ForEach(names, writer.Text);
    }

    private void Release()
    {
        if (Handle != 0)
        {
            Native.ferrecs_schemas_free(Handle);
            Handle = 0;
        }
    }
}

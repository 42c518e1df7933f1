using System.Runtime.InteropServices;
using Ferrecs.Reflection;

namespace Ferrecs.Snapshots;

/// <summary>Takes a snapshot to and from bytes, as far as its values are C#'s.</summary>
internal static unsafe class SnapshotBytes
{
    /// <summary>Has the core check and keep some bytes.</summary>
    public static void Read(SnapshotHandle native, ReadOnlySpan<byte> bytes, LoadOptions? options)
    {
        Library.SnapshotFromBytes(native.Handle, bytes, options is null ? [] : [options.Settings]);
        native.Source = SnapshotHandle.FromBytes;
        native.List();
    }

    /// <summary>Makes the bytes, from the snapshot's own copies. It runs surrogates.</summary>
    public static OwnedBytes Write(SnapshotHandle native)
    {
        native.RefuseIfBroken();
        nint schemas = SchemaTable.Sync();
        Library.SnapshotWanted(native.Handle, schemas, out Span<SnapshotValues> wanted);
        var writer = new WireWriter(new ObjectWriter());
        foreach (SnapshotValues values in wanted)
        {
            ValueCodec codec = SchemaTable.CodecOf(ComponentType.FromToken(values.token)!);
            codec.Write(ArrayOf(native, values, codec), 0, (int)values.count, writer);
        }

        writer.Objects!.Finish(writer);
        Library.SnapshotToBytes(native.Handle, schemas, writer.Written, out OwnedBytes bytes);
        if (bytes.length > (nuint)Array.MaxLength)
        {
            bytes.Dispose();
            throw TooLarge();
        }

        return bytes;
    }

    /// <summary>Stages the values of a snapshot from bytes, which runs their constructors.</summary>
    public static void Stage(SnapshotHandle native)
    {
        var graph = new ObjectReader(native.Graph.Start, native.Graph.Length);
        graph.Migrate();
        for (int n = 0; n < native.Cells.Length; n++)
        {
            ReadCells(native, native.Cells[n], graph, native.Objects.Staged(n, native.Cells[n]));
        }

        for (int n = 0; n < native.Links.Length; n++)
        {
            native.Links[n] = ReadLink(native, native.NativeLinks[n], graph);
        }
    }

    public static string[] WarningsOf(SnapshotHandle native)
    {
        Library.SnapshotWarnings(native.Handle, out OwnedBytes text);
        using (text)
        {
            return text.ToText().Split('\0', StringSplitOptions.RemoveEmptyEntries);
        }
    }

    private static Array ArrayOf(SnapshotHandle native, in SnapshotValues values, ValueCodec codec)
    {
        if (values.cells >= 0)
        {
            return native.Objects.Kept(values.cells);
        }

        Array array = codec.NewArray((int)values.count);
        if (values.link >= 0)
        {
            array.SetValue(native.Links[values.link].Linked, 0);
            return array;
        }

        int length = values.length <= int.MaxValue ? (int)values.length : throw TooLarge();
        // SAFETY: the snapshot keeps these bytes during this call. They are so many values of this unmanaged type.
        new ReadOnlySpan<byte>((void*)values.bytes, length).CopyTo(
            MemoryMarshal.CreateSpan(ref MemoryMarshal.GetArrayDataReference(array), array.Length * codec.MemorySize));
        return array;
    }

    private static void ReadCells(SnapshotHandle native, in SnapshotCells cells, ObjectReader graph, Array values)
    {
        ComponentType type = ComponentType.FromToken(cells.token)!;
        int start = (int)(cells.wire - native.Graph.Start);
        WireReader reader = graph.At(start, start + (int)cells.length);
        (type.Codec ?? SchemaTable.CodecOf(type)).Read(values, 0, (int)cells.count, ref reader);
    }

    private static Match ReadLink(SnapshotHandle native, in SnapshotLink link, ObjectReader graph)
    {
        if (link.linked.count == 0)
        {
            // SAFETY: the core keeps a tag's text until the snapshot is next captured or prepared.
            return Match.Link(new string((char*)link.text, 0, (int)link.length));
        }

        ComponentType type = ComponentType.FromToken(link.linked.token)!;
        Array linked = type.Allocate(1);
        ReadCells(native, link.linked, graph, linked);
        return new Match(KeyBits.Link | (uint)type.Number, linked.GetValue(0));
    }

    private static NotSupportedException TooLarge() =>
        new("The snapshot takes more than 2 GB, which is more than FromBytes could read. Make large data transient.");
}

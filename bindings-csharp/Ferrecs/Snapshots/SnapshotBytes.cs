using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Reflection;

namespace Ferrecs.Snapshots;

/// <summary>Takes a snapshot's values to and from their wire form.</summary>
internal static unsafe class SnapshotBytes
{
    /// <summary>Makes the bytes, from the snapshot's own copies.</summary>
    public static OwnedBytes Write(SnapshotHandle native)
    {
        native.RefuseIfBroken();
        nint schemas = SchemaTable.Sync();
        (WireWriter writer, List<int> lengths) = (new(), []);
        for (int n = 0; n < native.Cells.Length; n++)
        {
            if (native.Cells[n] is { wire: 0 } cells)
            {
                (ComponentType type, int start) = (ComponentType.FromToken(cells.token)!, writer.Length);
                if (cells.is_link == 0 && type.Codec?.IsTransient != true)
                {
                    SchemaTable.CodecOf(type).Write(native.Objects.Kept(n), 0, (int)cells.count, writer);
                }

                lengths.Add(writer.Length - start);
            }
        }

        // SAFETY: both arrays are pinned for the call, and the lengths add up to what has been written.
        OwnedBytes bytes = default;
        fixed (byte* wire = writer.Written)
        fixed (int* each = lengths.ToArray())
        {
            Outcome.Of(Native.ferrecs_snapshot_to_bytes(
                native.Handle, schemas, (nint)wire, (nint)each, (uint)lengths.Count, (nint)(&bytes)))?.Throw();
        }

        if (bytes.length > (nuint)Array.MaxLength)
        {
            bytes.Dispose();
            throw new NotSupportedException(
                "The snapshot takes more than 2 GB, which FromBytes could not read. Make large data transient.");
        }

        return bytes;
    }

    /// <summary>Stages the values that the core has in their wire form, which runs their constructors.</summary>
    public static void Stage(SnapshotHandle native)
    {
        for (int n = 0; n < native.Cells.Length; n++)
        {
            if (native.Cells[n] is { wire: not 0 } cells)
            {
                ComponentType type = ComponentType.FromToken(cells.token)!;
                if (cells.length > int.MaxValue)
                {
                    throw new NotSupportedException(
                        $"The values of {type} in one archetype take more than 2 GB, which is the limit. " +
                        "Keep large data in a transient type.");
                }

                // SAFETY: the core keeps these bytes until the snapshot is next captured or prepared.
                var reader = new WireReader(new((void*)cells.wire, (int)cells.length));
                (type.Codec ?? SchemaTable.CodecOf(type)).Read(
                    native.Objects.Staged(n, cells), 0, (int)cells.count, ref reader);
            }
        }

        for (int n = 0; native.Source == SnapshotHandle.FromBytes && n < native.Links.Length; n++)
        {
            // SAFETY: the same holds for a tag's text.
            SnapshotLink tag = native.NativeLinks[n];
            native.Links[n] = Match.Link(new string((char*)tag.text, 0, (int)tag.length));
        }
    }
}

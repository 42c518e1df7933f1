using System.Buffers.Binary;
using System.Text;

namespace Ferrecs.Tests.Snapshots;

/// <summary>What the tests of snapshots share.</summary>
public abstract class SnapshotTest : WorldTest
{
    private protected static byte[] BytesOf(World world)
    {
        using WorldSnapshot snapshot = world.Snapshot();
        return snapshot.ToBytes();
    }

    private protected static void Restore(World world, WorldSnapshot snapshot, bool notify = false)
    {
        world.Restore(snapshot, notify);
        Invariants.Check(world);
    }

    private protected static void Restore(World world, byte[] bytes)
    {
        using WorldSnapshot snapshot = WorldSnapshot.FromBytes(bytes);
        Restore(world, snapshot);
    }

    /// <summary>
    /// Gives bytes the length and the checksum that a snapshot has, so that the checks behind those are reached.
    /// </summary>
    private protected static byte[] Sealed(byte[] bytes)
    {
        byte[] copy = [.. bytes, .. new byte[Math.Max(0, 20 - bytes.Length)]];
        BinaryPrimitives.WriteInt64LittleEndian(copy.AsSpan(8), copy.Length);
        BinaryPrimitives.WriteUInt32LittleEndian(copy.AsSpan(^4), Crc32(copy.AsSpan(..^4)));
        return copy;
    }

    /// <summary>Replaces a part of some names with one of the same length.</summary>
    private protected static byte[] Renamed(byte[] bytes, string from, string to) =>
        Sealed(Encoding.Latin1.GetBytes(Encoding.Latin1.GetString(bytes).Replace(from, to, StringComparison.Ordinal)));

    private protected static uint Crc32(ReadOnlySpan<byte> bytes)
    {
        uint sum = uint.MaxValue;
        foreach (byte next in bytes)
        {
            sum ^= next;
            for (int bit = 0; bit < 8; bit++)
            {
                sum = sum >> 1 ^ (sum & 1) * 0xEDB88320;
            }
        }

        return ~sum;
    }
}

internal record struct Aim(Entity Target, bool Locked);

/// <summary>Something of the engine's, which no file has.</summary>
[Reflect(Transient = true)]
internal sealed class Sprite
{
    public Action? Draw { get; set; }
}

internal sealed class Squad
{
    public string? Motto { get; set; }

    public List<Entity> Members { get; set; } = [];
}

internal sealed class Counter : Behavior
{
    public int Starts { get; set; }

    public int Updates { get; set; }

    public int Additions { get; set; }

    public override void OnAdded() => Additions++;

    public override void OnStart() => Starts++;

    public override void Update(FrameTime time) => Updates++;
}

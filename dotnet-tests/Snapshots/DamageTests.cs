using System.Buffers.Binary;
using System.Runtime.InteropServices;

namespace Ferrecs.Tests.Snapshots;

/// <summary>Damaged and hostile bytes neither crash nor alter a world.</summary>
/// <remarks>Adding a surrogate or a migration renews the process's schemas, so these tests run alone.</remarks>
[Collection(nameof(RunsAlone))]
public sealed class DamageTests : SnapshotTest
{
    public DamageTests()
    {
        FixtureTests.SetUp(World);
        SecondFixtureTests.SetUpVersion3(World);
        World.AddSystem("slow", Phase.Update, (in SystemContext _) => { }).Every(1);
    }

    public static TheoryData<int> Versions => [1, 2, 3];

    [Theory]
    [MemberData(nameof(Versions))]
    public void Every_truncation_is_refused_with_and_without_a_repaired_checksum(int version)
    {
        byte[] good = FileOf(version);
        for (int length = 0; length < good.Length; length++)
        {
            Assert.Throws<WorldFormatException>(() => WorldSnapshot.FromBytes(good.AsSpan(0, length)));
            Assert.Throws<WorldFormatException>(() => WorldSnapshot.FromBytes(Sealed(good[..length])));
        }
    }

    [Theory]
    [MemberData(nameof(Versions))]
    public void Every_flipped_bit_is_refused(int version)
    {
        byte[] good = FileOf(version);
        for (int bit = 0; bit < 8 * good.Length; bit++)
        {
            byte[] bytes = [.. good];
            bytes[bit / 8] ^= (byte)(1 << bit % 8);
            Assert.Throws<WorldFormatException>(() => WorldSnapshot.FromBytes(bytes));
        }
    }

    [Theory]
    [MemberData(nameof(Versions))]
    public void A_change_to_any_byte_with_a_repaired_checksum_is_refused_or_gives_a_sound_world(int version)
    {
        byte[] good = FileOf(version);
        Restore(World, good);
        (byte[] state, int refused, int accepted) = (BytesOf(World), 0, 0);
        int[] changes = [1, -1, 128];
        foreach ((int at, int change) in Enumerable.Range(0, good.Length).SelectMany(_ => changes, ValueTuple.Create))
        {
            byte[] bytes = [.. good];
            bytes[at] += (byte)change;
            if (Record.Exception(() => Restore(World, Sealed(bytes))) is { } thrown)
            {
                Assert.IsType<WorldFormatException>(thrown);
                Assert.Equal(state, BytesOf(World));
                refused++;
                continue;
            }

            Assert.All(World,
                entity => Assert.NotEmpty(entity.Dump() + string.Concat(entity.Get<FixtureTests.Loot>(Match.Any))));
            WorldSnapshot.FromBytes(BytesOf(World)).Dispose();
            World.Progress(0.1);
            World.DespawnAll();
            Invariants.Check(World);
            Restore(World, good);
            accepted++;
        }

        Assert.True(refused > good.Length && accepted > 100, $"{refused} were refused and {accepted} accepted");
    }

    [Fact]
    public void A_newer_version_and_another_kind_of_file_are_told_apart_from_damage()
    {
        byte[] newer = FileOf(2);
        newer[4] = 4;

        Expect.Throws<WorldFormatException>(() => WorldSnapshot.FromBytes(newer), "version 4", "Update Ferrecs");
        Expect.Throws<WorldFormatException>(
            () => WorldSnapshot.FromBytes("{ \"format\": \"ferrecs.scene\" }"u8), "not a snapshot");
    }

    [Fact]
    public void A_huge_count_in_a_small_file_is_refused()
    {
        const int IndexCount = 57;
        using var empty = new World();
        byte[] bytes = BytesOf(empty);
        BinaryPrimitives.WriteInt32LittleEndian(bytes.AsSpan(IndexCount), 1 << 30);

        Expect.Throws<WorldFormatException>(
            () => WorldSnapshot.FromBytes(Sealed(bytes)), "more items than it has bytes for");
    }

    [Fact]
    public void A_tiny_fixed_step_cannot_stall_a_frame()
    {
        int steps = 0;
        using var source = new World { FixedStep = 1e-12, MaxFixedSteps = int.MaxValue };
        World.AddSystem("count", Phase.FixedUpdate, (in SystemContext _) => steps++);

        Restore(World, BytesOf(source));
        World.Progress(0.01);

        Assert.Equal(8, steps);
    }

    [Fact]
    public void Values_that_the_runtime_could_not_survive_are_refused()
    {
        Refuses(true, 0, 2, "bool");
        Refuses<int?>(5, 0, 2, "Nullable");
        Refuses<int?>(5, 0, 0, "Nullable");
        Refuses(DateTime.MaxValue, 7, 0x3F, "DateTime");
        Refuses(1.5m, 2, 29, "decimal");
        Refuses(1.5m, 0, 1, "decimal");
        Refuses(default(Entity), 4, 1, "Entity");

        void Refuses<T>(T value, int at, byte bad, string what)
        {
            using var source = new World();
            source.SetResource(new Box<T>(value));
            (byte[] bytes, byte[] state) = (BytesOf(source), BytesOf(World));
            byte[] name = System.Text.Encoding.UTF8.GetBytes(TypeSchema.Of<Box<T>>().Name);
            bytes[bytes.AsSpan().IndexOf(name) + name.Length + sizeof(int) + sizeof(long) + at] = bad;

            Expect.Throws<WorldFormatException>(() => Restore(World, Sealed(bytes)), what);
            Assert.Equal(state, BytesOf(World));
        }
    }

    private static byte[] FileOf(int version) => version switch
    {
        1 => FixtureTests.Version1,
        2 => SecondFixtureTests.Version2,
        _ => SecondFixtureTests.Version3,
    };

    [StructLayout(LayoutKind.Sequential)]
    private record struct Box<T>(T Value);
}

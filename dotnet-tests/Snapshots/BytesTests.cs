using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Ferrecs.Tests.Snapshots;

public sealed class BytesTests : SnapshotTest
{
    [Fact]
    public void Entities_in_values_are_rebound_and_those_of_other_worlds_become_default()
    {
        using var other = new World();
        (Entity target, Entity dead) = (World.Spawn(), SpawnDead());
        target.Name = "target";
        World.Spawn().Add(new Aim(target, true)).Add(new Squad { Members = [target, dead, default, other.Spawn()] }).Name = "hunter";
        World.SetResource(new Aim(target, false));

        Restore(other, BytesOf(World));

        (Entity hunter, Entity twin) = (other.GetEntityByName("hunter"), other.GetEntityByName("target"));
        List<Entity> members = hunter.Ref<Squad>().Members;
        Assert.NotEqual(target, twin);
        Assert.Equal((twin, twin), (hunter.Read<Aim>().Target, other.Resource<Aim>().Target));
        Assert.Equal((twin, dead.ToString(), false, default, default), (members[0], members[1].ToString(), members[1].Alive, members[2], members[3]));
    }

    [Fact]
    public void Padding_and_the_value_behind_a_null_do_not_reach_the_bytes()
    {
        using var other = new World();
        Padded dirty = default;
        MemoryMarshal.CreateSpan(ref Unsafe.As<Padded, byte>(ref dirty), Unsafe.SizeOf<Padded>()).Fill(0xAB);
        (dirty.Small, dirty.Large) = (1, 2);
        Unsafe.As<long?, bool>(ref dirty.Maybe) = false;
        Unsafe.CopyBlock(ref Unsafe.As<Padded, byte>(ref World.Spawn().Add(new Padded()).Ref<Padded>()), ref Unsafe.As<Padded, byte>(ref dirty), (uint)Unsafe.SizeOf<Padded>());
        other.Spawn().Add(new Padded { Small = 1, Large = 2 });

        Assert.Equal(BytesOf(other), BytesOf(World));
    }

    [Fact]
    public void Links_and_transient_types_are_left_out_and_transient_resources_stay()
    {
        using var other = new World();
        var screen = new Sprite();
        other.SetResource(screen);
        World.AddAspect("view", typeof(Sprite));
        World.SetResource(new Sprite());
        World.Spawn().Add(1).Add(new Sprite());
        World.Spawn().Add(2).Add(Link.With(Red));
        World.Spawn().Add(3);

        Restore(other, BytesOf(World));

        Expect.InAnyOrder(other.Select(entity => entity.Read<int>()), 1, 2, 3);
        Assert.All(other, entity => Assert.Single(entity.Components));
        Assert.Same(screen, other.Resource<Sprite>());
    }

    [Fact]
    public void One_snapshot_from_bytes_serves_several_worlds_again_and_again()
    {
        using var other = new World();
        World.Spawn().Add(new Squad { Motto = "onward" }).AddTag("tag");
        byte[] bytes = BytesOf(World);
        using WorldSnapshot snapshot = WorldSnapshot.FromBytes(bytes);

        Assert.All([other, other, World, other], world =>
        {
            world.DespawnAll();
            Restore(world, snapshot);
            Assert.Equal(("onward", true), (world.Single().Ref<Squad>().Motto, world.Single().HasTag("tag")));
        });
        Assert.Equal(bytes, snapshot.ToBytes());
    }

    [Fact]
    public void A_former_name_is_followed_and_a_changed_or_unknown_type_is_refused()
    {
        World.Spawn().Add(new Ammo(3, 4));
        byte[] bytes = BytesOf(World);
        TypeSchema.Of<Swapped>();
        TypeSchema.Of<Renamed>();

        Expect.Throws<WorldFormatException>(() => Restore(World, As("Ammo.swap")), "Ammo.swap has changed", "JSON");
        Expect.Throws<WorldFormatException>(() => Restore(World, As("Ammo.none")), "Ammo.none", "[Reflect]");
        Assert.Equal(bytes, BytesOf(World));
        Restore(World, As("Ammo.gone"));
        Assert.Equal(new Renamed(3, 4), World.Single().Read<Renamed>());

        byte[] As(string name) => Sealed(Encoding.Latin1.GetBytes(Encoding.Latin1.GetString(bytes).Replace("Ammo.here", name, StringComparison.Ordinal)));
    }

    [Fact]
    public void A_world_that_is_set_up_differently_is_refused_with_the_remedy()
    {
        World.AddAspect("hot", typeof(Position));
        World.Share<Health>();
        World.Spawn().IsA(World.Spawn().Add<Abstract>().Add(new Health(1))).Add(new Position(1)).Add(new Likes(1), World.Spawn()).Add(new Likes(2), World.Spawn());
        byte[] bytes = BytesOf(World);
        using var other = new World();

        Expect.Throws<WorldFormatException>(() => Restore(other, bytes), "another aspect");
        other.AddAspect("unused");
        other.AddAspect("fast", typeof(Position));
        Expect.Throws<WorldFormatException>(() => Restore(other, bytes), nameof(Health), "share");
        other.Share<Health>();
        other.ConfigureRelation<Likes>(RelationCleanup.Remove, exclusive: true);
        Expect.Throws<WorldFormatException>(() => Restore(other, bytes), nameof(Likes), "relations");
        other.ConfigureRelation<Likes>(RelationCleanup.Remove);
        Restore(other, bytes);

        Assert.Equal(bytes, BytesOf(other));
    }

    [Fact]
    public void A_save_that_fails_leaves_the_old_file_whole()
    {
        DirectoryInfo folder = Directory.CreateTempSubdirectory();
        string path = Path.Combine(folder.FullName, "säve.frcs");
        Entity entity = World.Spawn().Add(1);
        using WorldSnapshot snapshot = World.Snapshot();
        byte[] bytes = snapshot.ToBytes();
        snapshot.Save(path);
        Assert.Throws<IOException>(() => snapshot.Save(Path.Combine(folder.FullName, "missing", "save")));
        entity.Add(new Overlaid());

        Expect.Throws<NotSupportedException>(() => World.Snapshot(snapshot).Save(path), nameof(Overlaid), "shares memory");

        Assert.Equal(bytes, File.ReadAllBytes(Assert.Single(folder.GetFiles()).FullName));
        folder.Delete(recursive: true);
    }

    private struct Padded
    {
        public byte Small;
        public long Large;
#pragma warning disable CS0649 // The test writes it as bytes.
        public long? Maybe;
#pragma warning restore CS0649
    }

    [StructLayout(LayoutKind.Explicit)]
    private struct Overlaid
    {
        [FieldOffset(0)]
        public Entity Target;

        [FieldOffset(0)]
        public double Distance;
    }

    [Reflect("Ammo.here")]
    internal record struct Ammo(int Loaded, int Spare);

    [Reflect("Ammo.swap")]
    internal record struct Swapped(int Spare, int Loaded);

    [Reflect("Ammo.next", Formerly = ["Ammo.gone"])]
    internal record struct Renamed(int Loaded, int Spare);
}

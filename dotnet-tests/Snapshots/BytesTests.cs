using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Tests.Snapshots;

public sealed class BytesTests : SnapshotTest
{
    [Fact]
    public void Entities_in_values_are_rebound_and_those_of_other_worlds_become_default()
    {
        using var other = new World();
        (Entity target, Entity dead) = (World.Spawn(), SpawnDead());
        target.Name = "target";
        World.Spawn().Add(new Aim(target, true))
            .Add(new Squad { Members = [target, dead, default, other.Spawn()] }).Name = "hunter";
        World.SetResource(new Aim(target, false));

        Restore(other, BytesOf(World));

        (Entity hunter, Entity twin) = (other.GetEntityByName("hunter"), other.GetEntityByName("target"));
        List<Entity> members = hunter.Ref<Squad>().Members;
        Assert.NotEqual(target, twin);
        Assert.Equal((twin, twin), (hunter.Read<Aim>().Target, other.Resource<Aim>().Target));
        Assert.Equal((twin, dead.ToString(), false, default, default),
            (members[0], members[1].ToString(), members[1].Alive, members[2], members[3]));
    }

    [Fact]
    public void Padding_and_the_value_behind_a_null_do_not_reach_the_bytes()
    {
        using var other = new World();
        Padded dirty = default;
        MemoryMarshal.CreateSpan(ref Unsafe.As<Padded, byte>(ref dirty), Unsafe.SizeOf<Padded>()).Fill(0xAB);
        (dirty.Small, dirty.Large) = (1, 2);
        Unsafe.As<long?, bool>(ref dirty.Maybe) = false;
        Unsafe.CopyBlock(ref Unsafe.As<Padded, byte>(ref World.Spawn().Add(new Padded()).Ref<Padded>()),
            ref Unsafe.As<Padded, byte>(ref dirty), (uint)Unsafe.SizeOf<Padded>());
        other.Spawn().Add(new Padded { Small = 1, Large = 2 });

        Assert.Equal(BytesOf(other), BytesOf(World));
    }

    [Fact]
    public void Transient_types_are_left_out_and_transient_resources_stay()
    {
        using var other = new World();
        var screen = new Sprite();
        other.SetResource(screen);
        World.AddAspect("view", typeof(Sprite));
        World.SetResource(new Sprite());
        World.Spawn().Add(1).Add(new Sprite());
        World.Spawn().Add(2).Add(Link.With(new Sprite()));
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
    public void A_link_to_an_object_that_cannot_be_saved_is_refused()
    {
        World.Spawn().Add(Link.With(new MemoryStream()));

        Expect.Throws<NotSupportedException>(() => BytesOf(World), nameof(MemoryStream), "Transient");
    }

    [Fact]
    public void A_long_chain_of_objects_crosses_on_a_small_stack()
    {
        FixtureTests.Diary? chain = null;
        for (int n = 0; n < 100_000; n++)
        {
            chain = new() { Next = chain };
        }

        Entity entity = World.SpawnWith(chain!);

        Scenes.SmallStack.Run(() => Restore(World, BytesOf(World)));

        int length = 0;
        for (chain = entity.Read<FixtureTests.Diary>(); chain is not null; chain = chain.Next)
        {
            length++;
        }

        Assert.Equal(100_000, length);
    }

    [Fact]
    public void The_aspects_of_a_world_make_no_difference_to_a_load()
    {
        Type[][][] layouts =
        [
            [],
            [[typeof(int)], [typeof(Squad), typeof(Counter), typeof(Likes)]],
            [[typeof(Likes)], [typeof(int), typeof(Squad)]],
        ];
        foreach ((Type[][] saved, Type[][] loaded) in layouts.SelectMany(_ => layouts, ValueTuple.Create))
        {
            using World source = WorldWith(saved), target = WorldWith(loaded);
            Entity first = source.Spawn();
            for (int n = 0; n < 64; n++)
            {
                Entity entity = (n & 1) == 0 ? source.SpawnWith(n) : source.Spawn().AddTag("odd");
                _ = (n & 2) == 0 ? entity : entity.Add(new Squad { Motto = new('x', n) });
                _ = (n & 4) == 0 ? entity : entity.Add(new Likes(n), first);
                _ = (n & 8) == 0 ? entity : entity.Add(new Counter());
                _ = (n & 17) != 16 ? entity : entity.SetEnabled<int>(false);
                entity.IsActive = n % 5 != 0;
                source.Progress(0);
            }

            source.Spawn().Add(new Counter());
            Restore(target, BytesOf(source));
            source.Progress(0);
            target.Progress(0);

            Assert.Equal(Picture(source), Picture(target));
        }

        static World WorldWith(Type[][] aspects)
        {
            var world = new World();
            Array.ForEach(aspects, types => world.AddAspect(types[0].Name, types));
            return world;
        }

        static IEnumerable<string> Picture(World world) => world.Select(entity => string.Join(' ',
            entity, entity.IsActive, entity.HasTag("odd"), entity.TryRead(out int n) && entity.IsEnabled<int>(), n,
            entity.TryRead(out Squad? squad) ? squad!.Motto : null,
            entity.TryRead(out Counter? counter) ? counter!.Starts : -1,
            string.Concat(entity.Get<Likes>(Match.Any)))).Order();
    }

    [Fact]
    public void The_limits_of_a_load_apply()
    {
        World.Spawn().AddTag("a");
        World.Spawn().AddTag("b");
        byte[] bytes = BytesOf(World);
        var exact = new LoadOptions { MaxBytes = bytes.Length, MaxEntities = 2, MaxArchetypes = 3, MaxTags = 2 };

        Restore(World, WorldSnapshot.FromBytes(bytes, exact));

        Expect.Throws<WorldFormatException>(() => Read(exact with { MaxBytes = bytes.Length - 1 }), "MaxBytes");
        Expect.Throws<WorldFormatException>(() => Read(exact with { MaxEntities = 1 }), "MaxEntities");
        Expect.Throws<WorldFormatException>(() => Read(exact with { MaxArchetypes = 2 }), "MaxArchetypes");
        Expect.Throws<WorldFormatException>(() => Read(exact with { MaxTags = 1 }), "MaxTags");
        Expect.Throws<ArgumentException>(() => Read(exact with { KeepResources = true }), "KeepResources");

        void Read(LoadOptions options) => WorldSnapshot.FromBytes(bytes, options).Dispose();
    }

    [Fact]
    public void A_world_that_is_set_up_differently_is_refused_with_the_remedy()
    {
        World.AddAspect("hot", typeof(Position));
        World.Share<Health>();
        World.Spawn().IsA(World.Spawn().Add<Abstract>().Add(new Health(1))).Add(new Position(1))
            .Add(new Likes(1), World.Spawn()).Add(new Likes(2), World.Spawn());
        byte[] bytes = BytesOf(World);
        using var other = new World();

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

        Expect.Throws<NotSupportedException>(
            () => World.Snapshot(snapshot).Save(path), nameof(Overlaid), "shares memory");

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
}

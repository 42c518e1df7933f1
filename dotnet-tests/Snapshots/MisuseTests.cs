namespace Ferrecs.Tests.Snapshots;

public sealed class MisuseTests : SnapshotTest
{
    [Fact]
    public void A_locked_world_is_refused()
    {
        SpawnRange(1);
        using WorldSnapshot snapshot = World.Snapshot();

        Numbers.For((ref int _) => Expect.Invalid(() => World.Snapshot(), "Snapshot cannot run"));
        Numbers.For((ref int _) => Expect.Invalid(() => World.Restore(snapshot), "Restore cannot run"));
        Numbers.Job((ref int _) => Expect.EachThrows<InvalidOperationException>(
            () => World.Snapshot(snapshot), () => World.Restore(snapshot, notify: true)));

        Restore(World, snapshot);
    }

    [Fact]
    public void Another_worlds_snapshot_is_refused_but_may_be_reused()
    {
        using var other = new World();
        using WorldSnapshot snapshot = other.Snapshot();
        Entity entity = World.Spawn();

        Expect.Throws<ArgumentException>(() => World.Restore(snapshot), "another World", "FromBytes");
        World.Snapshot(snapshot);
        entity.Despawn();
        Restore(World, snapshot);

        Assert.True(entity.Alive);
    }

    [Fact]
    public void Disposed_snapshots_and_worlds_are_refused()
    {
        using var gone = new World();
        gone.Spawn().Add(1);
        (WorldSnapshot disposed, WorldSnapshot orphan) = (World.Snapshot(), gone.Snapshot());
        disposed.Dispose();
        disposed.Dispose();
        gone.Dispose();

        Expect.EachThrows<ObjectDisposedException>(
            () => World.Restore(disposed), () => World.Snapshot(disposed), () => disposed.ToBytes(),
            () => disposed.Save("unwritten"),
            () => gone.Snapshot(), () => gone.Restore(orphan));
        Assert.Throws<ArgumentNullException>(() => World.Restore(null!));
        Restore(World, orphan.ToBytes());
        Assert.Equal(1, World.Count);
    }

    [Fact]
    public void Threads_that_share_a_snapshot_succeed_or_throw()
    {
        SpawnRange(2000);
        byte[] expected = BytesOf(World);
        WorldSnapshot snapshot = World.Snapshot();
        Concurrently.Run(4, thread =>
        {
            for (int round = 0; round < 200; round++)
            {
                Exception? thrown = Record.Exception(thread switch
                {
                    0 => () => World.Snapshot(snapshot),
                    1 => () => World.Restore(snapshot),
                    2 when round == 199 => snapshot.Dispose,
                    _ => (Action)(() => Assert.Equal(expected, snapshot.ToBytes())),
                });
                Assert.True(thrown is null or InvalidOperationException, thrown?.ToString());
            }
        });

        Assert.Equal(expected, BytesOf(World));
    }

    [Fact]
    public void A_type_that_bytes_cannot_hold_is_named_and_the_snapshot_still_restores()
    {
        Entity entity = World.Spawn().Add(new Holder(new Version(1, 2)));
        using WorldSnapshot snapshot = World.Snapshot();
        entity.Despawn();

        Expect.Throws<NotSupportedException>(() => snapshot.ToBytes(), "System.Version", "surrogate");
        Restore(World, snapshot);

        Assert.Equal(new Version(1, 2), entity.Read<Holder>().Target);
    }

    [Fact]
    public void A_constructor_that_throws_leaves_the_world_as_it_was()
    {
        Entity entity = World.Spawn().Add(1).Add(new Fussy());
        using WorldSnapshot snapshot = WorldSnapshot.FromBytes(BytesOf(World));
        entity.Remove<Fussy>().Write(2);
        byte[] before = BytesOf(World);

        Fussy.Refuses = true;
        Assert.Throws<TimeoutException>(() => World.Restore(snapshot));
        Fussy.Refuses = false;

        Assert.Equal(before, BytesOf(World));
        Restore(World, snapshot);
        Assert.True(entity.Has<Fussy>());
    }

    [Fact]
    public void Links_that_have_become_equal_are_refused()
    {
        (Badge first, Badge second) = (new() { Number = 1 }, new() { Number = 2 });
        Entity entity = World.Spawn().Add(Link.With(first)).Add(Link.With(second));
        using WorldSnapshot snapshot = World.Snapshot();
        entity.Despawn();
        second.Number = 1;

        Expect.Throws<NotSupportedException>(() => World.Restore(snapshot), "now equal");

        Assert.Equal(0, World.Count);
    }

    private sealed record Badge
    {
        public int Number { get; set; }
    }

    private sealed class Fussy
    {
        public Fussy() => Made = Refuses ? throw new TimeoutException() : 1;

        public static bool Refuses { get; set; }

        public int Made { get; }
    }
}

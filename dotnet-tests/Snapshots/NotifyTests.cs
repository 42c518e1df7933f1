namespace Ferrecs.Tests.Snapshots;

public sealed class NotifyTests : SnapshotTest
{
    private readonly List<string> _heard = [];
    private readonly WorldSnapshot _snapshot;
    private readonly Entity _child;
    private readonly Entity _parent;

    public NotifyTests()
    {
        (_child, _parent) = (World.Spawn().Add(1), World.Spawn().Add(2));
        _child.ChildOf(_parent);
        _snapshot = World.Snapshot();
        (_child.Ref<int>(), _parent.Ref<int>()) = (3, 4);
        World.OnAdd((Entity _, Entity _, in int value) => _heard.Add($"+{value}"));
        World.OnRemove((Entity _, Entity _, in int value) => _heard.Add($"-{value}"));
    }

    [Fact]
    public void No_observer_fires_by_default()
    {
        Restore(World, _snapshot);

        Assert.Empty(_heard);
    }

    [Fact]
    public void The_old_state_leaves_children_first_and_the_new_arrives_parents_first()
    {
        Restore(World, _snapshot, notify: true);

        Expect.InOrder(_heard, "-3", "-4", "+2", "+1");
    }

    [Fact]
    public void Changes_that_observers_make_to_the_old_state_are_dropped_with_it()
    {
        World.OnRemove((Entity entity, Entity _, in int _) =>
        {
            entity.TryDespawn();
            World.Template().Add(9).Spawn(50);
        });

        Restore(World, _snapshot, notify: true);

        Expect.InOrder(_heard, "-3", "-4", "+2", "+1");
        Assert.Equal((2, false), (World.Count, _child.IsDespawning));
    }

    [Fact]
    public void An_observer_that_throws_does_not_stop_the_restore()
    {
        World.OnRemove((Entity _, Entity _, in int value) => _ = value == 3 ? throw new TimeoutException() : 0);

        Assert.Throws<TimeoutException>(() => World.Restore(_snapshot, notify: true));

        Expect.InOrder(_heard, "-3", "-4", "+2", "+1");
        Expect.Unlocked(World);
    }

    [Fact]
    public void An_observer_that_keeps_a_lock_stops_it_and_hears_of_the_old_state_again()
    {
        List<World.WorldLock> locks = [];
        World.OnRemove((Entity _, Entity _, in int _) => locks.Add(World.Lock()));

        Expect.Invalid(() => World.Restore(_snapshot, notify: true), "locked");
        locks.ForEach(held => held.Dispose());

        Expect.InOrder(_heard, "-3", "-4", "+4", "+3");
    }

    [Fact]
    public void An_observer_may_dispose_the_world_and_the_snapshot()
    {
        World.OnRemove((Entity _, Entity _, in int _) =>
        {
            _snapshot.Dispose();
            World.Dispose();
        });

        World.Restore(_snapshot, notify: true);

        Assert.False(_parent.Alive);
        Expect.Disposed(() => _snapshot.ToBytes());
    }

    [Fact]
    public void A_snapshot_that_is_refused_fires_nothing()
    {
        using var other = new World();
        other.Spawn().Add(1);
        using WorldSnapshot snapshot = WorldSnapshot.FromBytes(Renamed(BytesOf(other), "Int32", "Int33"));

        Assert.Throws<WorldFormatException>(() => World.Restore(snapshot, notify: true));

        Assert.Empty(_heard);
    }
}

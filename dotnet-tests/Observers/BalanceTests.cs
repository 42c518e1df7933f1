namespace Ferrecs.Tests.Observers;

public sealed class BalanceTests : WorldTest
{
    /// <summary>Each ends an entity that holds the number 1.</summary>
    private static readonly Dictionary<string, Action<World, Entity>> Routes = new()
    {
        ["Despawn"] = (_, one) => one.Despawn(),
        ["TryDespawn"] = (_, one) => one.TryDespawn(),
        ["Stream.Despawn"] = (world, _) => world.Stream<int>().Despawn(),
        ["Truncate"] = (world, _) => world.Stream<int>().Truncate(0),
        ["DespawnAllWith"] = (world, _) => world.DespawnAllWith<int>(),
        ["DespawnAll"] = (world, _) => world.DespawnAll(),
        ["parent"] = (world, one) => one.ChildOf(world.Spawn()).Parent.Despawn(),
        ["target"] = (world, one) => one.Add<Likes>(world.Spawn()).Target<Likes>().Despawn(),
        ["restore"] = (world, _) => world.Restore(Empty(), notify: true),
    };

    public static TheoryData<string> Names => new(Routes.Keys);

    [Theory]
    [MemberData(nameof(Names))]
    public void Inside_OnRemove_a_dying_entity_is_despawning_and_changes_to_it_are_skipped(string route)
    {
        World.ConfigureRelation<Likes>(RelationCleanup.Despawn);
        Entity one = World.SpawnWith(1, "companion");
        List<(bool, bool)> seen = [];
        World.OnRemove((Entity self, Entity _, in int _) =>
        {
            seen.Add((self.IsDespawning, self.TryDespawn()));
            self.Remove<string>().Add<Tag>().Write(2).Unparent().Despawn();
        });

        Routes[route](World, one);

        Expect.InOrder(seen, (true, false));
        Assert.False(one.Alive);
    }

    [Fact]
    public void A_survivor_that_loses_a_component_is_not_despawning()
    {
        Entity target = World.Spawn();
        List<bool> seen = [];
        World.OnRemove((Entity self, Entity _, in int _) => seen.Add(self.IsDespawning), match: Match.Any);

        World.Spawn().Add(1).Add(2, target).Remove<int>();
        target.Despawn();

        Expect.InOrder(seen, false, false);
    }

    [Fact]
    public void What_an_observer_spawns_into_a_despawn_is_added_and_removed_once()
    {
        Entity parent = World.SpawnWith("parent");
        World.OnRemove((Entity self, Entity _, in string _) =>
        {
            World.Template().Add(1).ChildOf(self).Spawn();
            World.Template().Add(2, self).Spawn();
        });
        EventLog log = new EventLog().Watch<int>(World, Match.Any);

        parent.Despawn();

        Assert.Equal(("+1 =1 -1 +2 =2 -2", 1), (log.Take(), World.Count));
    }

    [Fact]
    public void A_batch_leaves_alone_what_its_observers_spawn()
    {
        World.SpawnWith(1);
        World.OnRemove((Entity _, Entity _, in int _) => World.SpawnWith(7));
        EventLog log = new EventLog().Watch<int>(World);

        Numbers.Query.Remove<int>();

        Assert.Equal("-1 +7 =7", log.Take());
        Expect.InOrder(Numbers.Visited(), 7);
    }

    [Fact]
    public void The_child_of_a_spawn_that_a_failed_buffer_drops_is_removed_aloud()
    {
        using var buffer = new CommandBuffer();
        buffer.AddComponent(World.SpawnWith("there"), "twice");
        int unborn = buffer.Spawn().PlaceholderId;
        EventLog log = new EventLog().Watch<int>(World);
        World.WorldLock held = World.Lock();
        World.Template().Add(7).ChildOf(buffer.Flush(World)[unborn]).Spawn();

        Expect.Invalid(held.Dispose);

        Assert.Equal("+7 =7 -7", log.Take());
    }

    [Fact]
    public void Nothing_fires_for_a_component_after_its_removal()
    {
        World.OnRemove((Entity _, Entity _, in int _) => Numbers.Blit(7));
        Entity entity = World.SpawnWith(1);
        List<int> set = [];
        World.OnSet((Entity _, Entity _, in int number) => set.Add(number));

        entity.Despawn();

        Assert.Empty(set);
    }

    [Fact]
    public void Observers_without_a_filter_indexes_and_DespawnAllWith_pass_over_bases()
    {
        EventLog log = new EventLog().Watch<int>(World);
        List<int> filtered = [];
        World.OnAdd((Entity _, Entity _, in int n) => filtered.Add(n), World.Query<Abstract>().Compile());
        World.On((Entity _, Entity _, in int n) => filtered.Add(-n));
        using ComponentIndex<int, int> index = World.CreateIndex((int number) => number);

        Entity wall = World.Spawn().Add<Abstract>().Add(1).Write(2).Remove<int>().Add(3).Emit(4);
        World.SpawnWith(new Abstract(), 5).Despawn();
        World.DespawnAllWith<int>();
        index.Rebuild();

        Assert.Equal(("", true, 0), (log.Take(), wall.Alive, index[3].Length));
        Expect.InOrder(filtered, 1, 3, 5);
        World.DespawnAllWith<Abstract>();
        Assert.False(wall.Alive);
    }

    [Fact]
    public void Components_go_when_their_entity_becomes_a_base_and_come_when_it_stops_being_one()
    {
        EventLog log = new EventLog().Watch<int>(World);
        using ComponentIndex<int, int> index = World.CreateIndex((int number) => number);

        Entity entity = World.Spawn().Add(1).Add<Abstract>();
        Assert.Equal(("+1 =1 -1", 0), (log.Take(), index[1].Length));

        entity.Remove<Abstract>();
        Assert.Equal(("+1 =1", 1), (log.Take(), index[1].Length));
    }

    private static WorldSnapshot Empty()
    {
        using var world = new World();
        return WorldSnapshot.FromBytes(world.Snapshot().ToBytes());
    }
}

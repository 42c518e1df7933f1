namespace Ferrecs.Tests.Relations;

public sealed class TargetDeathTests : WorldTest
{
    private static readonly Dictionary<string, Action<World, Entity>> Routes = new()
    {
        ["Entity.Despawn"] = (_, target) => target.Despawn(),
        ["TryDespawn"] = (_, target) => target.TryDespawn(),
        ["World.Despawn"] = (world, target) => world.Despawn(entity: target),
        ["DespawnAllWith"] = (world, _) => world.DespawnAllWith<Tag>(),
        ["DespawnAll"] = (world, target) => world.DespawnAll(keep: entity => entity != target),
        ["Query.Despawn"] = (world, _) => world.Query<Tag>().Compile().Despawn(),
        ["Stream.Despawn"] = (world, _) => world.Stream<Tag>().Despawn(),
        ["FilteredStream.Despawn"] = (world, _) => world.Stream<Tag>().Where((in Tag _) => true).Despawn(),
        ["Truncate"] = (world, _) => world.Stream<Tag>().Truncate(0),
        ["For"] = (world, _) => world.Stream<Tag>().For((in EntityRef self, ref Tag _) => self.Despawn()),
        ["Job"] = (world, target) => world.Stream<Tag>().Job((ref Tag _) => target.Despawn()),
    };

    public static TheoryData<string> RouteNames => new(Routes.Keys);

    [Theory]
    [MemberData(nameof(RouteNames))]
    public void Every_relation_to_a_dead_target_goes_and_its_successor_inherits_nothing(string route)
    {
        using var world = new World(0);
        Aspect hot = world.AddAspect("hot", typeof(Position));
        Entity target = world.Spawn().Add<Tag>().Add<Position>();
        Entity holder = world.Spawn().Add("kept").Add<Likes>(target).Add("gone", target).Add<Position>(target);
        Query admirers = world.Query<Likes>(target).Compile();

        Routes[route](world, target);
        Entity successor = world.Spawn();

        Assert.Equal("kept", Assert.Single(holder.Components).Box.Value);
        Assert.Equal((0, 2), (hot.Count, successor.Generation));
        Assert.Empty(successor.Components);
        holder.Add<Likes>(successor);
        Assert.Equal(0, admirers.Count);
        Assert.False(holder.Has<Likes>(target));
    }

    [Fact]
    public void A_holder_in_the_targets_own_archetype_loses_the_relation()
    {
        Entity[] entities = SpawnNumbers(1, 2);
        Array.ForEach(entities, entity => entity.Add<Likes>(entities[0]));

        entities[0].Despawn();

        Assert.Equal(2, Assert.Single(entities[1].Components).Box.Value);
    }

    [Fact]
    public void A_relation_added_to_a_dead_target_never_matches_a_successor()
    {
        using var world = new World(0);
        Entity holder = world.Spawn();
        Entity dead = world.Spawn();
        dead.Despawn();

        holder.Add<Likes>(dead);
        Entity successor = world.Spawn();

        Assert.False(holder.Has<Likes>(successor));
        Assert.Equal(0, world.Query<Likes>(successor).Compile().Count);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void A_relation_whose_target_dies_in_the_same_flush_is_gone_afterwards(bool despawnFirst)
    {
        Entity target = World.Spawn();
        Entity holder = World.Spawn();
        Entity batched = World.Spawn().Add<Tag>();
        Action[] steps =
        [
            () => holder.Add<Likes>(target),
            () => World.Query<Tag>().Compile().Batch(AddConflict.Replace).Add<Likes>(target).Submit(),
        ];

        using (World.Lock())
        {
            Array.ForEach(
                despawnFirst ? [target.Despawn, .. steps] : [.. steps, target.Despawn], (Action step) => step());
        }

        Assert.False(holder.Has<Likes>(Match.Any) || batched.Has<Likes>(Match.Any));
    }

    [Fact]
    public void Archetypes_of_dead_targets_are_freed_without_a_collection()
    {
        Entity holder = World.Spawn();
        for (int round = 0; round < 100; round++)
        {
            Entity target = World.Spawn();
            holder.Add<Likes>(target);
            using (round % 2 == 0 ? World.Lock() : (IDisposable?)null)
            {
                target.Despawn();
            }
        }

        Assert.False(World.All.Contains<Likes>(Match.Entity));
    }

    [Fact]
    public void A_holder_and_both_its_targets_can_be_despawned_at_once()
    {
        World.Spawn().Add<Likes>(World.Spawn()).Add<Likes>(World.Spawn());

        World.All.Despawn();

        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void Entities_that_relate_to_themselves_survive_a_truncation_and_despawn_singly()
    {
        Entity[] entities = SpawnRange(200);
        Array.ForEach(entities, entity => entity.Add<Likes>(entity));

        Numbers.Truncate(100, Query.TruncateMode.Exact);
        Assert.Equal(100, World.Count);
        World.ToList().ForEach(entity => entity.Despawn());

        Assert.Equal(0, World.Count);
    }
}

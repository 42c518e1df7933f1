namespace Ferrecs.Tests.Hierarchy;

public sealed class RelationCleanupTests : WorldTest
{
    [Theory]
    [InlineData(RelationCleanup.Remove, true)]
    [InlineData(RelationCleanup.Despawn, false)]
    public void The_policy_decides_whether_sources_outlive_their_target(RelationCleanup cleanup, bool survives)
    {
        World.AddAspect("social", typeof(Likes));
        World.ConfigureRelation<Likes>(cleanup);
        Entity target = World.Spawn();
        Entity[] sources = [World.Spawn().Add<Likes>(target), World.Spawn().Add<Likes>(target).Add<Disabled>()];
        Entity bystander = World.Spawn().Add<Likes>().Add(1, target);

        target.Despawn();

        Assert.All(sources, source => Assert.Equal((survives, false), (source.Alive, source.Has<Likes>(Match.Any))));
        Assert.Single(bystander.Components);
    }

    [Fact]
    public void Despawning_goes_round_a_long_cycle_and_takes_each_entity_once()
    {
        World.ConfigureRelation<Likes>(RelationCleanup.Despawn);
        Entity[] ring = SpawnRange(20_000);
        for (int index = 0; index < ring.Length; index++)
        {
            ring[index].Add<Likes>(ring[(index + 1) % ring.Length]);
        }

        List<int> removed = [];
        World.OnRemove((Entity _, Entity _, in int number) => removed.Add(number));

        ring[5].Despawn();

        Assert.Equal(Enumerable.Range(0, ring.Length), removed.Order());
        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void Despawning_alternates_between_children_and_sources()
    {
        World.ConfigureRelation<Likes>(RelationCleanup.Despawn);
        Entity root = World.Spawn().Add<Tag>(), survivor = World.Spawn();
        Entity source = World.Spawn().Add<Likes>(World.Spawn().ChildOf(root)).ChildOf(survivor);
        World.Spawn().ChildOf(source);

        World.DespawnAllWith<Tag>();

        Expect.InOrder(World, survivor);
        Assert.Empty(survivor.Children);
    }

    [Fact]
    public void A_source_of_itself_that_is_despawned_directly_is_not_a_cascades_victim()
    {
        World.ConfigureRelation<Likes>(RelationCleanup.Despawn);
        Entity entity = World.Spawn();
        entity.Add<Likes>(entity);
        World.WorldLock held = World.Lock();
        entity.Despawn();
        entity.Add(1);

        Expect.Disposed(held.Dispose);
    }

    [Fact]
    public void An_exclusive_relation_replaces_the_previous_target_by_any_route()
    {
        World.ConfigureRelation<Likes>(RelationCleanup.Remove, exclusive: true);
        Entity entity = World.Spawn().Add(0).Add(new Likes(0));
        using var buffer = new CommandBuffer();
        Action<Entity>[] routes =
        [
            target => entity.Add(new Likes(1), target),
            target => entity.Add(new Likes(2), target),
            target => entity.Write(new Likes(3), target),
            target => Numbers.For((ref int _) => entity.Add(new Likes(4), target)),
            target => Numbers.Batch(AddConflict.Replace).Add(new Likes(5), target).Submit(),
            target =>
            {
                buffer.AddRelation(entity, new Likes(6), target);
                buffer.Playback(World);
            },
        ];

        Assert.All(routes, (relate, index) =>
        {
            Entity target = World.Spawn();
            relate(target);
            Expect.InOrder(entity.Get<Likes>(Match.Any), new Likes(0), new Likes(index + 1));
            Assert.Equal(target, entity.Target<Likes>());
        });
    }

    [Fact]
    public void Replacing_an_exclusive_target_is_a_removal_and_then_an_addition()
    {
        World.ConfigureRelation<int>(RelationCleanup.Remove, exclusive: true);
        Entity entity = World.Spawn().Add(1, World.Spawn());
        Observers.EventLog log = new Observers.EventLog().Watch<int>(World, Match.Entity);

        entity.Add(2, World.Spawn());

        Assert.Equal("-1 +2 =2", log.Take());
    }

    [Fact]
    public void Target_is_default_for_none_and_refuses_several()
    {
        Entity entity = World.Spawn().Add<Likes>();
        Assert.Equal(default, entity.Target<Likes>());

        entity.Add<Likes>(entity).Add<Likes>(World.Spawn());

        Expect.Invalid(() => entity.Target<Likes>(), nameof(Likes));
    }

    [Fact]
    public void A_policy_must_precede_the_first_relation_of_its_type()
    {
        Entity target = World.Spawn(), source = World.Spawn().Add<Likes>(target).Add(1);
        World.ConfigureRelation<int>(RelationCleanup.Despawn);

        Expect.Invalid(() => World.ConfigureRelation<Likes>(RelationCleanup.Despawn), nameof(Likes));

        target.Despawn();
        Assert.True(source.Alive);
    }
}

namespace Ferrecs.Tests.Relations;

public sealed class RelationTests : WorldTest
{
    [Fact]
    public void A_relation_points_one_way_and_is_separate_from_the_plain_component()
    {
        Entity target = World.Spawn();
        Entity holder = World.Spawn().Add(new Likes(1), target);

        Assert.True(holder.Has<Likes>(relation: target));
        Assert.False(holder.Has<Likes>() || target.Has<Likes>(holder));
        Expect.Invalid(() => holder.Add<Likes>(target));
        Assert.False(holder.Remove<Likes>(target).Has<Likes>(Match.Any));
    }

    [Fact]
    public void The_default_entity_as_a_target_means_plain() =>
        Assert.Equal(new Likes(1), World.Spawn().Add(new Likes(1), default).Ref<Likes>());

    [Fact]
    public void A_target_from_another_world_is_refused_at_the_call()
    {
        using var other = new World();
        Entity foreign = other.Spawn();
        Entity holder = World.Spawn();
        holder.Add<Likes>(holder);

        Expect.Invalid(() => holder.Add<Likes>(foreign), "another World");
        using (World.Lock())
        {
            Expect.Invalid(() => holder.Add(1, foreign), "another World");
        }

        Assert.False(holder.Has<Likes>(foreign));
        Assert.Equal(0, World.Query<Likes>(foreign).Compile().Count);
    }

    [Fact]
    public void One_entity_can_hold_hundreds_of_relations()
    {
        Entity[] targets = SpawnRange(300);
        Entity hub = World.Spawn();
        Array.ForEach(targets, target => hub.Add(new Likes(target.Ref<int>()), target));

        Array.ForEach(targets[..100], target => target.Despawn());

        Assert.Equal(
            Enumerable.Range(100, 200), World.Stream<Likes>(Match.Entity).Visited().Select(likes => likes.Value));
    }

    [Fact]
    public void Thousands_of_targets_each_keep_their_own_holder()
    {
        Entity[] targets = SpawnRange(5000);
        Array.ForEach(targets, target => World.Spawn().Add(new Likes(target.Ref<int>()), target));
        Stream<Likes> stream = World.Stream<Likes>(Match.Entity);
        Assert.Equal(Enumerable.Range(0, 5000), stream.Visited().Select(likes => likes.Value));

        Array.ForEach(targets, target => target.Despawn());

        Assert.Equal((0, 5000), (stream.Count, World.Count));
    }

    [Fact]
    public void Excluding_a_relation_to_any_target_hides_all_its_holders()
    {
        Entity[] entities = SpawnNumbers(1, 2, 3);
        entities[0].Add<Likes>(entities[2]);
        entities[1].Add<Likes>(entities[0]);

        Expect.InOrder(World.Query<int>().Not<Likes>(Entity.Any).Stream().Visited(), 3);
        Expect.InOrder(Numbers.Not(Comp<Likes>.Matching(Entity.Any)).Visited(), 3);
    }
}

namespace Ferrecs.Tests.Entities;

public sealed class DuplicateTests : WorldTest
{
    [Fact]
    public void A_duplicate_gets_a_copy_of_every_component()
    {
        World.AddAspect("hot", typeof(Position));
        Entity friend = World.Spawn();
        Entity original = World.Spawn()
            .Add(1).Add<Tag>().Add<Inventory>().Add(new Position(2)).Add(new Likes(3), friend).Add(Link.With(Red));

        Entity copy = original.Duplicate();
        original.Ref<int>() = 100;

        Assert.Equal(
            (1, new Position(2), new Likes(3)), (copy.Ref<int>(), copy.Ref<Position>(), copy.Ref<Likes>(friend)));
        Assert.NotSame(original.Ref<Inventory>(), copy.Ref<Inventory>());
        Assert.True(copy.Has<Tag>() && copy.Has(Red));
    }

    [Fact]
    public void A_relation_to_the_original_itself_points_at_the_copy()
    {
        Entity original = World.Spawn();
        Entity admirer = World.Spawn().Add<Likes>(original);

        Entity copy = original.Add(new Likes(5), original).Duplicate(descendants: false);

        Assert.Equal(new Likes(5), copy.Ref<Likes>(copy));
        Assert.False(copy.Has<Likes>(original) || admirer.Has<Likes>(copy));
    }

    [Fact]
    public void Duplicating_inside_a_runner_does_not_extend_the_run()
    {
        SpawnRange(100);

        Numbers.For((in EntityRef self, ref int _) => self.Duplicate());

        Expect.InAnyOrder(Numbers.Visited(), [.. Enumerable.Range(0, 100), .. Enumerable.Range(0, 100)]);
    }

    [Fact]
    public void A_world_can_be_copied_through_the_untyped_calls()
    {
        Entity leader = World.Spawn().Add(1);
        Entity follower = World.Spawn().Add("two").Add(new Likes(3), leader);
        using var copy = new World();
        Dictionary<Entity, Entity> twins = World.ToDictionary(entity => entity, _ => copy.Spawn());

        foreach ((Entity original, Entity twin) in twins)
        {
            foreach (Component component in original.Components)
            {
                twin.Set(component.Box.Value!, component.isRelation ? twins[component.targetEntity] : Match.Plain);
            }
        }

        Assert.Equal((1, "two"), (twins[leader].Ref<int>(), twins[follower].Ref<string>()));
        Assert.Equal(new Likes(3), twins[follower].Ref<Likes>(twins[leader]));
    }
}

namespace Ferrecs.Tests.EntityState;

public sealed class StringTagTests : WorldTest
{
    [Fact]
    public void Adding_and_removing_are_idempotent_and_ordinal()
    {
        Entity entity = World.Spawn().Add(1).AddTag("boss").AddTag("boss").AddTag("Boss").AddTag("gone");

        entity.RemoveTag("gone").RemoveTag("gone").RemoveTag("never used");

        Assert.True(entity.Tags.SetEquals(["boss", "Boss"]));
        Assert.Equal((true, false), (entity.HasTag(string.Concat("bo", "ss")), entity.HasTag("BOSS")));
        Assert.Equal(1, entity.Ref<int>());
    }

    [Fact]
    public void A_tag_is_not_a_string_component_or_link()
    {
        (Entity tagged, Entity linked) = (World.Spawn().AddTag("red"), World.Spawn().Add(Link.With("red")));

        Assert.False(tagged.Has<string>(Match.Any) || linked.HasTag("red"));
        Assert.Empty(tagged.Components);
    }

    [Fact]
    public void Each_combination_of_tags_is_an_archetype()
    {
        World.Spawn().Add(1).AddTag("a").AddTag("b");
        World.Spawn().AddTag("b").AddTag("a").Add(2);
        World.Spawn().Add(3).AddTag("a");
        List<int> sizes = [];

        Numbers.Raw(column => sizes.Add(column.Length));

        Expect.InAnyOrder(sizes, 1, 2);
    }

    [Fact]
    public void Tags_change_after_the_runner_in_call_order()
    {
        Entity entity = World.Spawn().Add(1).AddTag("old");

        Numbers.For((in EntityRef self, ref int _) =>
        {
            self.AddTag("new").AddTag("new").RemoveTag("old").AddTag("brief").RemoveTag("brief");
            Assert.Equal((false, "old"), (self.HasTag("new"), Assert.Single(self.Tags)));
        });

        Expect.InOrder(entity.Tags, "new");
    }

    [Fact]
    public void Blank_and_null_tags_and_dead_entities_are_refused()
    {
        (Entity entity, Entity dead) = (World.Spawn(), SpawnDead());

        Expect.EachThrows<ArgumentException>(
            () => entity.AddTag(""), () => entity.RemoveTag(" "), () => entity.HasTag("\t"),
            () => World.Template().AddTag(" "));
        Expect.EachThrows<ArgumentNullException>(
            () => entity.AddTag(null!), () => entity.RemoveTag(null!), () => entity.HasTag(null!));
        Expect.EachThrows<ObjectDisposedException>(() => dead.AddTag("a"), () => dead.RemoveTag("a"));
        Assert.False(dead.HasTag("a"));
    }

    [Fact]
    public void Tags_are_mirrored_into_aspects_without_making_members()
    {
        using var world = new World { StrictAspects = true };
        Aspect hot = world.AddAspect("hot", typeof(int));
        Entity before = world.Spawn().AddTag("a").Add(1), after = world.Spawn().Add(2).AddTag("a");
        Entity plain = world.Spawn().Add(3);
        world.Spawn().AddTag("a");
        world.Spawn().Add(4).AddTag("a").Remove<int>();
        List<int> sizes = [];

        world.Stream<int>().Raw(column => sizes.Add(column.Length));

        Expect.InAnyOrder(hot, before, after, plain);
        Expect.InAnyOrder(sizes, 1, 2);
    }

    [Fact]
    public void A_template_tags_everything_it_spawns()
    {
        World.Template().AddTag("wave").Needs<int>().AddTag("first").Spawn(3, index => index);

        Assert.Equal(3, World.Count(entity => entity.Tags.SetEquals(["wave", "first"])));
    }
}

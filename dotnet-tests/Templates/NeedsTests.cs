namespace Ferrecs.Tests.Templates;

public sealed class NeedsTests : WorldTest
{
    [Fact]
    public void The_factory_runs_in_order_before_anything_is_spawned()
    {
        List<(int, int)> calls = [];
        var entities = new Entity[3];

        World.Template().Needs<int>().Spawn(entities, index =>
        {
            calls.Add((index, World.Count));
            return index * 10;
        });

        Expect.InOrder(calls, (0, 0), (1, 0), (2, 0));
        Expect.InOrder(entities.Select(entity => entity.Ref<int>()), 0, 10, 20);
    }

    [Fact]
    public void A_factory_may_spawn_from_the_same_template()
    {
        using EntityTemplate<int> template = World.Template().Needs<int>();

        template.Spawn(2, outer =>
        {
            template.Spawn(2, inner => 10 + inner);
            return outer;
        });

        Expect.InOrder(Numbers.Visited(), 10, 11, 10, 11, 0, 1);
    }

    [Fact]
    public void Bad_arguments_spawn_nothing()
    {
        using EntityTemplate<int, string> template = World.Template().Needs<int>().Needs<string>();

        Assert.Throws<ArgumentException>(() => template.Spawn(new Entity[2], [1, 2], ["one"]));
        Assert.Throws<FormatException>(
            () => template.Spawn(3, index => index < 2 ? (index, "text") : throw new FormatException()));
        Expect.EachThrows<ArgumentNullException>(
            () => template.Spawn(1, factory: null!),
            () => template.Spawn(new Entity[1], factory: null!),
            () => template.Spawn(c0: 1, c1: null!));

        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void One_type_can_be_needed_under_several_keys()
    {
        Entity target = World.Spawn();

        Entity entity = World.Template().Needs<int>(relation: target).Needs<int>().Spawn(c0: 1, c1: 2);

        Assert.Equal((1, 2), (entity.Ref<int>(target), entity.Ref<int>()));
    }

    [Fact]
    public void Conflicts_with_what_is_needed_leave_the_template_usable()
    {
        using EntityTemplate<int> template = World.Template().Add<Tag>().Add(5, World.Spawn()).Needs<int>();

        Expect.EachThrows<InvalidOperationException>(
            () => template.Needs<Tag>(),
            () => template.Needs<int>(),
            () => template.Add(1),
            () => template.Remove<int>());
        Expect.Invalid(() => template.Remove<int>(Match.Any), "required");

        Expect.InOrder(template.Spawn(2).Get<int>(Match.Any), 2, 5);
    }

    [Fact]
    public void Needs_consumes_its_receiver()
    {
        EntityTemplate bare = World.Template().Add<Tag>();
        EntityTemplate<int> one = bare.Needs<int>();
        using EntityTemplate<int, float> two = one.Needs<float>();

        Array.ForEach<IDisposable>([bare, bare, one, one], template => template.Dispose());

        Expect.EachThrows<ObjectDisposedException>(
            () => bare.Spawn(),
            () => bare.Add(1L),
            () => bare.Needs<long>(),
            () => one.Spawn(1),
            () => one.Remove<Tag>());
        Assert.True(two.Spawn(1, 2f).Has<Tag>());
    }

    [Fact]
    public void A_needed_relation_that_an_exclusive_one_displaces_leaves_the_other_values()
    {
        World.ConfigureRelation<Likes>(RelationCleanup.Remove, exclusive: true);
        (Entity first, Entity second) = (World.Spawn(), World.Spawn());
        EntityTemplate<Likes, Likes, string> template = World.Template().Needs<Likes>(first).Needs<Likes>(second)
            .Needs<string>();

        template.Spawn(new Likes(1), new Likes(2), "text");
        template.Spawn(1, _ => (new Likes(1), new Likes(2), "text"));
        template.Spawn(new Entity[1], [new Likes(1)], [new Likes(2)], ["text"]);

        Assert.Equal(3,
            World.Stream<Likes, string>(second, Match.Plain).Count(row => (row.Item2.Value, row.Item3) == (2, "text")));
        Assert.Equal(0, World.Stream<Likes>(first).Count);
    }
}

namespace Ferrecs.Tests.Commands;

/// <summary>What a flush does, whether it applies at once or joins the queue of a locked world.</summary>
public abstract class FlushTests(bool locked) : WorldTest
{
    private CommandBuffer Buffer { get; } = new();

    [Fact]
    public void A_spawn_gets_its_name_and_the_last_value_given_for_each_type()
    {
        World.AddAspect("hot", typeof(Position));
        EntityCommands hero = Buffer.Spawn("hero").With(1).With("old").With(new Position(2));
        EntityCommands other = Buffer.Spawn().With(Red);
        hero.With(3).With("new").WithTag<Tag>().WithTag("brave").WithTag("brave");

        Dictionary<int, Entity> spawned = Flush();

        Entity entity = spawned[hero.PlaceholderId];
        Assert.Equal(
            ("hero", 3, "new", new Position(2)),
            (entity.Name, entity.Ref<int>(), entity.Ref<string>(), entity.Ref<Position>()));
        Assert.True(entity.Has<Tag>() && entity.HasTag("brave"));
        Assert.Same(Red, Assert.Single(spawned[other.PlaceholderId].Components).Box.Value);
    }

    [Fact]
    public void Commands_run_in_recorded_order_on_entities_and_placeholders()
    {
        Entity entity = World.Spawn().Add(1);
        int id = Buffer.Spawn().With(1).PlaceholderId;
        Buffer.RemoveComponent<int>(entity);
        Buffer.AddComponent(entity, 2);
        Buffer.SetComponent(entity, 3);
        Buffer.RemoveComponent<int>(id);
        Buffer.AddComponent(id, 4);
        Buffer.SetComponent(id, 5);
        Buffer.WriteComponent(id, "added");
        Buffer.WriteComponent(id, "overwritten");

        Entity spawned = Flush()[id];

        Assert.Equal((3, 5, "overwritten"), (entity.Ref<int>(), spawned.Ref<int>(), spawned.Ref<string>()));
    }

    [Fact]
    public void Relations_links_and_tags_come_and_go()
    {
        (Entity entity, Entity friend, Entity foe) = (World.Spawn(), World.Spawn(), World.Spawn());
        Buffer.AddRelation(entity, new Likes(1), friend);
        Buffer.AddRelation(entity, new Likes(2), foe);
        Buffer.RemoveRelation<Likes>(entity, foe);
        Buffer.AddLink(entity, Red);
        Buffer.AddLink(entity, Blue);
        Buffer.RemoveLink(entity, new Team("blue"));
        Buffer.AddTag(entity, "kept");
        Buffer.AddTag(entity, "gone");
        Buffer.RemoveTag(entity, "gone");

        Flush();

        Assert.Equal((new Likes(1), false), (entity.Ref<Likes>(friend), entity.Has<Likes>(foe)));
        Expect.InOrder(entity.Get<Team>(Match.Any), Red);
        Expect.InOrder(entity.Tags, "kept");
    }

    [Fact]
    public void Spawns_relate_to_each_other_and_to_themselves()
    {
        (EntityCommands first, EntityCommands second) = (Buffer.Spawn(), Buffer.Spawn());
        Buffer.AddRelation(first, new Likes(1), second);
        Buffer.AddRelation(second.PlaceholderId, new Likes(2), first.PlaceholderId);
        Buffer.AddRelation(first, new Likes(3), first);

        Dictionary<int, Entity> spawned = Flush();

        (Entity one, Entity two) = (spawned[first.PlaceholderId], spawned[second.PlaceholderId]);
        Assert.Equal((1, 2, 3), (one.Ref<Likes>(two).Value, two.Ref<Likes>(one).Value, one.Ref<Likes>(one).Value));
    }

    [Fact]
    public void The_map_holds_a_spawn_that_the_same_flush_despawns()
    {
        int id = Buffer.Spawn("brief").With(1).PlaceholderId;
        Buffer.Despawn(id);
        Buffer.AddComponent(id, "skipped");

        Entity entity = Flush()[id];

        Assert.NotEqual(default, entity);
        Assert.Equal((false, 0, default), (entity.Alive, World.Count, World.GetEntityByName("brief")));
    }

    [Theory]
    [InlineData("dead")]
    [InlineData("default")]
    [InlineData("foreign")]
    public void Commands_on_an_entity_that_is_not_alive_here_are_skipped(string kind)
    {
        using var other = new World();
        (Entity witness, Entity foreign) = (World.Spawn(), other.Spawn().Add(1));
        Entity entity = kind switch { "dead" => SpawnDead(), "default" => default, _ => foreign };
        Buffer.AddComponent(entity, "text");
        Buffer.SetComponent(entity, 2);
        Buffer.WriteComponent(entity, 3);
        Buffer.RemoveComponent<int>(entity);
        Buffer.AddRelation(entity, new Likes(1), witness);
        Buffer.RemoveRelation<Likes>(entity, witness);
        Buffer.AddLink(entity, Red);
        Buffer.RemoveLink(entity, Red);
        Buffer.AddTag(entity, "tag");
        Buffer.RemoveTag(entity, "tag");
        Buffer.Despawn(entity);
        Buffer.AddComponent(witness, "reached");

        Flush();

        Assert.Equal("reached", Assert.Single(witness.Components).Box.Value);
        Assert.Equal(1, Assert.Single(foreign.Components).Box.Value);
    }

    [Fact]
    public void A_relation_to_a_dead_target_is_skipped()
    {
        (Entity entity, Entity doomed) = (World.Spawn(), World.Spawn());
        Buffer.AddRelation(entity, new Likes(1), SpawnDead());
        Buffer.Despawn(doomed);
        Buffer.Despawn(doomed);
        Buffer.AddRelation(entity, new Likes(2), doomed);

        Flush();

        Assert.Empty(entity.Components);
    }

    [Fact]
    public void Removing_something_absent_and_adding_a_tag_again_are_skipped()
    {
        Entity entity = World.Spawn().AddTag("there");
        Buffer.RemoveComponent<int>(entity);
        Buffer.RemoveRelation<Likes>(entity, entity);
        Buffer.RemoveLink(entity, Red);
        Buffer.RemoveTag(entity, "absent");
        Buffer.AddTag(entity, "there");
        Buffer.AddComponent(entity, 1);

        Flush();

        Assert.Equal((1, "there"), (entity.Ref<int>(), Assert.Single(entity.Tags)));
    }

    [Theory]
    [InlineData("add", nameof(Health))]
    [InlineData("add", nameof(Likes))]
    [InlineData("add", nameof(Team))]
    [InlineData("set", nameof(Position))]
    [InlineData("add", nameof(Velocity))]
    public void A_failing_command_is_named_and_drops_the_later_ones(string kind, string type)
    {
        using var other = new World();
        Entity entity = World.Spawn().Add(0).Add(new Health(1)).Add(Link.With(Red));
        entity.Add(new Likes(1), entity);
        for (int command = 0; command < 37; command++)
        {
            Buffer.SetComponent(entity, 1);
        }

        Action record = type switch
        {
            nameof(Health) => () => Buffer.AddComponent(entity, new Health(2)),
            nameof(Likes) => () => Buffer.AddRelation(entity, new Likes(2), entity),
            nameof(Team) => () => Buffer.AddLink(entity, Red),
            nameof(Position) => () => Buffer.SetComponent(entity, new Position(2)),
            _ => () => Buffer.AddRelation(entity, new Velocity(2), other.Spawn()),
        };
        record();
        Buffer.SetComponent(entity, 2);

        Expect.Invalid(() => Flush(), $"37 ({kind})", type);

        Assert.Equal((1, 1, 1), (entity.Ref<int>(), entity.Ref<Health>().Value, entity.Ref<Likes>(entity).Value));
        Assert.Equal((4, 0), (entity.Components.Count, Buffer.Count));
        Expect.Unlocked(World);
    }

    [Fact]
    public void A_taken_name_leaves_the_earlier_spawns_and_no_stray_entity()
    {
        string[] names = ["a", "b", "a", "d", "e"];
        Array.ForEach(names, name => Buffer.Spawn(name).With(1));

        Expect.Throws<ArgumentException>(() => Flush(), "2 (spawn)");

        Expect.InAnyOrder(World.Select(entity => entity.Name), "a", "b");
        Assert.Equal((2, 0), (Numbers.Count, Buffer.Count));
    }

    [Fact]
    public void A_name_freed_earlier_in_the_flush_can_be_taken()
    {
        Entity old = World.Spawn();
        old.Name = "king";
        Buffer.Despawn(old);
        int heir = Buffer.Spawn("king").PlaceholderId;

        Assert.Equal(Flush()[heir], World.GetEntityByName("king"));
    }

    [Fact]
    public void A_flushed_buffer_is_reusable_on_another_world()
    {
        using var other = new World();
        other.Spawn().Add(2f).Add(Blue).AddTag("other");
        Buffer.Spawn().With(1).With(Red).WithTag("first");
        Flush();
        Buffer.Spawn().With(2).With(Red).WithTag("second");

        Entity entity = Assert.Single(Buffer.FlushInto(other, locked)).Value;

        Assert.Equal((2, Red, "second"), (entity.Ref<int>(), entity.Ref<Team>(), Assert.Single(entity.Tags)));
        Assert.Equal((1, 2), (World.Count, other.Count));
    }

    private Dictionary<int, Entity> Flush() => Buffer.FlushInto(World, locked);

    public sealed class Immediate() : FlushTests(locked: false);

    public sealed class UnderLock() : FlushTests(locked: true);
}

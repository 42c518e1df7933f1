namespace Ferrecs.Tests.Aspects;

public sealed class MembershipTests : WorldTest
{
    private readonly Aspect _hot;

    public MembershipTests() => _hot = World.AddAspect("hot", typeof(Position), typeof(Holder));

    [Fact]
    public void An_entity_is_a_member_exactly_while_it_holds_an_owned_component()
    {
        Entity entity = World.Spawn().Add(1);
        Members();

        Members(entity.Add<Position>().Add(new Holder("text")).Remove<Position>());
        entity.Remove<Holder>();

        Members();
        Assert.Equal((true, 1), (entity.Alive, World.Main.Count));
    }

    [Fact]
    public void Templates_join_and_batches_leave()
    {
        var entities = new Entity[3];
        World.Template().Add(1).Needs<Position>().Spawn(entities, index => new Position(index));
        Members(entities);
        Expect.InOrder(entities.Select(entity => entity.Ref<int>() + entity.Ref<Position>().Value), 1, 2, 3);

        _hot.Query<Position>().Compile().Remove<Position>();

        Members();
        Assert.Equal(3, Numbers.Count);
    }

    [Fact]
    public void A_target_need_not_be_a_member_and_its_death_can_end_a_membership()
    {
        Entity target = World.Spawn();
        Entity holder = World.Spawn().Add<Position>(target);
        Members(holder);

        target.Despawn();

        Members();
        Assert.True(holder.Alive);
    }

    [Fact]
    public void A_bulk_despawn_in_one_aspect_clears_the_others()
    {
        Entity[] entities = [World.SpawnWith(0, new Position(0)), World.SpawnWith(1), World.SpawnWith(new Position(2))];

        World.Stream<Position>().Truncate(1);
        Expect.InAnyOrder(World, entities[0], entities[1]);
        Numbers.Query.Despawn();

        Members();
    }

    [Fact]
    public void A_change_in_one_aspect_moves_no_row_in_another()
    {
        Entity[] entities = [.. Enumerable.Range(0, 3).Select(index => World.SpawnWith(new Position(index)))];

        entities[0].Add<Tag>();

        Members(entities);
    }

    [Fact]
    public void Components_and_Dump_span_all_aspects()
    {
        Entity entity = World.Spawn().Add(Link.With(Red)).Add<Position>();

        Expect.InOrder(entity.Components.Select(component => component.Type), typeof(Position), typeof(Team));
        Assert.Matches("Position.*Team|Team.*Position", entity.Dump().ReplaceLineEndings(" "));
    }

    [Fact]
    public void A_runner_in_one_aspect_defers_changes_in_all()
    {
        Entity entity = World.Spawn().Add<Position>();

        _hot.Stream<Position>().For((ref Position _) => Assert.False(entity.Add<Tag>().Has<Tag>()));

        Assert.True(entity.Has<Tag>());
    }

    private void Members(params Entity[] expected)
    {
        Assert.Equal((expected.Length, expected.Length), (_hot.Count, _hot.All.Count));
        Expect.InOrder(_hot, expected);
        Expect.InOrder(_hot.All, expected);
        Assert.All(World, entity => Assert.Equal(expected.Contains(entity), _hot.All.Contains(entity)));
    }
}

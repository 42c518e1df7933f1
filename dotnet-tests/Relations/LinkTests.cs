namespace Ferrecs.Tests.Relations;

public sealed class LinkTests : WorldTest
{
    [Fact]
    public void Equal_objects_name_one_link_but_each_entity_keeps_its_instance()
    {
        var twin = new Team("red");
        Entity first = World.Spawn().Add(Link.With(Red));
        Entity second = World.Spawn().Add(Link.With(twin));

        Expect.InOrder(World.Query<Team>(Link.With(new Team("red"))).Compile(), first, second);
        Assert.Same(Red, first.Ref(Link.With(twin)));
        Assert.Same(twin, second.Ref(link: Link.With(Red)));
        Expect.Invalid(() => first.Add(Link.With(twin)));
    }

    [Fact]
    public void Unequal_objects_with_one_hash_are_different_links_and_queries()
    {
        Entity first = World.Spawn().Add(Link.With(new Colliding(1)));
        Entity second = World.Spawn().Add(Link.With(new Colliding(2)));

        Expect.InOrder(World.Query().Has(Link.With(new Colliding(1))).Compile(), first);
        Expect.InOrder(World.Query().Has(Link.With(new Colliding(2))).Compile(), second);
    }

    [Fact]
    public void A_stream_finds_a_link_that_was_first_used_while_it_looked_up_its_keys()
    {
        var meddler = new Meddler();
        World.Spawn().Add(Link.With(meddler));
        Stream<Team, Meddler> stream = World.Query().Has(Link.With(meddler)).Compile()
            .Stream<Team, Meddler>(Link.With(Red), Link.With(meddler));
        meddler.OnHash = () => World.Template().Add(Link.With(Red)).Add(Link.With(meddler)).Spawn();
        stream.For((ref Team _, ref Meddler _) => { });

        int rows = 0;
        stream.For((ref Team _, ref Meddler _) => rows++);

        Assert.Equal((1, null), (rows, meddler.OnHash));
    }

    [Fact]
    public void Assigning_through_a_ref_changes_the_value_and_not_the_key()
    {
        Entity entity = World.Spawn().Add(Link.With(Red));

        entity.Ref(Link.With(Red)) = Blue;

        Assert.Equal((true, false), (entity.Has(Red), entity.Has(Blue)));
        Assert.Same(Blue, entity.Ref(Link.With(Red)));
    }

    [Fact]
    public void A_bare_string_adds_a_plain_component_but_tests_and_removes_a_link()
    {
        Entity entity = World.Spawn().Add("name");
        Assert.False(entity.Has("name"));
        Expect.Invalid(() => entity.Remove("name"), "looks for a link");

        Assert.True(entity.Add(Link.With("name")).Has(linkedObject: "name"));

        Assert.False(entity.Remove(linkedObject: "name").Has<string>(Match.Object));
        Assert.True(entity.Has<string>());
    }

    [Fact]
    public void A_query_for_a_link_sees_it_again_after_its_last_holder_has_gone()
    {
        Query reds = World.Query().Has(Link.With(Red)).Compile();
        World.Spawn().Add(Link.With(Red)).Despawn();
        World.GC();

        World.Spawn().Add(Link.With(Blue));
        Entity red = World.Spawn().Add(Link.With(Red));

        Expect.InOrder(reds, red);
    }

    [Fact]
    public void A_template_and_a_filter_keep_their_link_after_its_last_holder_has_gone()
    {
        using EntityTemplate template = World.Template().Add(1).Add(Link.With(Red));
        FilteredStream<int> reds = Numbers.Has(Comp<Team>.Matching(Red));
        Entity first = template.Spawn();
        Assert.Equal(1, reds.Count);
        first.Despawn();

        World.Spawn().Add(2).Add(Link.With(Blue));

        Assert.True(template.Spawn().Has(Red));
        Expect.InOrder(reds.Visited(), 1);
    }

    [Fact]
    public void A_link_whose_hash_throws_leaves_the_world_usable()
    {
        Entity entity = World.Spawn();

        Assert.Throws<FormatException>(() => entity.Add(Link.With(new Unhashable())));

        Assert.Single(entity.Add(Link.With(Red)).Components);
    }

    [Fact]
    public void A_link_can_lose_its_last_holder_and_gain_a_new_one_in_one_flush()
    {
        Entity old = World.Spawn().Add(Link.With(Red));
        Entity[] entities = SpawnNumbers(1, 2);

        using (World.Lock())
        {
            old.Despawn();
            entities[0].Add(Link.With(Blue));
            entities[1].Add(Link.With(Red));
        }

        Expect.InOrder(entities.Select(entity => (entity.Has(Red), entity.Has(Blue))), (false, true), (true, false));
    }

    [Fact]
    public void An_open_batch_and_a_builder_keep_their_link_after_its_last_holder_has_gone()
    {
        Entity old = World.Spawn().Add(Link.With(Red));
        Entity entity = World.Spawn().Add(1);
        Batch batch = Numbers.Batch(AddConflict.Replace).Add(Link.With(Red));
        QueryBuilder reds = World.Query().Has(Link.With(Red));

        old.Despawn();
        World.GC();
        World.Spawn().Add(Link.With(Blue));
        batch.Submit();

        Expect.InOrder(reds.Compile(), entity);
    }

    private sealed record Unhashable
    {
#pragma warning disable CA1065 // A misbehaving key is what is under test.
        public override int GetHashCode() => throw new FormatException();
#pragma warning restore CA1065
    }
}

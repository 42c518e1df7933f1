namespace Ferrecs.Tests.Templates;

public sealed class TemplateTests : WorldTest
{
    [Fact]
    public void An_empty_template_spawns_bare_entities() => Assert.Empty(World.Template().Spawn().Components);

    [Fact]
    public void A_template_returns_itself_and_edits_affect_only_later_spawns()
    {
        using EntityTemplate template = World.Template();

        Assert.Same(
            template,
            template.Add(1).Add<Tag>().Spawn(count: 2).Add(2).Spawn(destination: new Entity[1]).Remove<Tag>().Spawn(1));

        Expect.InAnyOrder(
            Numbers.Select(row => (row.Item2, row.Item1.Has<Tag>())), (1, true), (1, true), (2, true), (2, false));
    }

    [Fact]
    public void Spawned_entities_share_references_and_get_relations_and_links()
    {
        Entity target = World.Spawn();
        var entities = new Entity[3];

        World.Template().Add<Inventory>().Add(new Likes(1), target).Add(Link.With(Red)).Spawn(entities);

        Assert.Single(entities.Select(entity => entity.Ref<Inventory>()).Distinct());
        Expect.InOrder(World.Query<Likes>(target).Has(Link.With(Red)).Compile(), entities);
    }

    [Theory]
    [InlineData(0)]
    [InlineData(-5)]
    public void A_count_below_one_or_an_empty_span_spawns_nothing(int count)
    {
        World.Template().Add<Tag>().Spawn(count).Spawn(Span<Entity>.Empty)
            .Needs<int>().Spawn(count, 1).Spawn(Span<Entity>.Empty, 1).Spawn(count, _ => throw new FormatException());

        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void More_entities_than_a_world_can_hold_are_refused_whole()
    {
        Expect.Invalid(() => World.Template().Spawn((1 << 30) + 1));

        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void Remove_takes_wildcards_and_refuses_what_is_not_there()
    {
        Entity target = World.Spawn();
        using EntityTemplate template = World.Template().Add(1).Add(2, target).Add(Link.With(Red)).Add(Link.With(Blue));

        template.Remove<int>(Match.Any).Remove(linkedObject: Red);

        Expect.Invalid(() => template.Remove<int>(), "no Component matching");
        Expect.Invalid(() => template.Remove<int>(Match.Any), "no Component matching");
        Assert.Same(Blue, Assert.Single(template.Spawn().Components).Box.Value);
    }

    [Fact]
    public void A_foreign_target_is_refused_by_Spawn_and_not_by_Add()
    {
        using var other = new World();
        EntityTemplate template = World.Template().Add<Likes>(other.Spawn());

        Expect.Invalid(() => template.Spawn(), "another World");

        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void A_template_still_spawns_after_its_archetype_was_collected()
    {
        using EntityTemplate template = World.Template().Add(1).Add("text");
        template.Spawn().Despawn();
        World.GC();
        World.SpawnWith(2f, new Tag());

        Entity entity = template.Spawn();

        Assert.Equal((1, "text", 2), (entity.Ref<int>(), entity.Ref<string>(), entity.Components.Count));
    }

    [Fact]
    public void A_disposed_template_refuses_everything()
    {
        EntityTemplate template = World.Template().Add(1);
        EntityTemplate<int> needing = World.Template().Needs<int>();

        template.Dispose();
        needing.Dispose();

        Expect.EachThrows<ObjectDisposedException>(
            template.Dispose,
            () => template.Spawn(),
            () => template.Spawn(1),
            () => template.Add<Tag>(),
            () => template.Remove<int>(),
            () => template.Needs<Tag>(),
            needing.Dispose, () => needing.Spawn(1), () => needing.Add<Tag>(), () => needing.Needs<Tag>());
    }

    [Fact]
    public void A_template_whose_target_died_never_relates_to_the_successor()
    {
        using var world = new World(0);
        Entity target = world.Spawn();
        using EntityTemplate template = world.Template().Add(1).Add<Likes>(target).Spawn(1);
        target.Despawn();
        Entity successor = world.Spawn();

        Entity entity = template.Spawn();

        Assert.Equal((1, false), (entity.Ref<int>(), entity.Has<Likes>(successor)));
    }

    [Fact]
    public void Two_spawns_at_once_each_keep_the_keys_of_their_own_links()
    {
        (Meddler changing, Meddler interrupting) = (new(), new());
        EntityTemplate template = World.Template().Add(Link.With(changing)).Add(Link.With(interrupting)).Add("text");
        interrupting.OnHash = () =>
        {
            changing.Hash++;
            template.Spawn().Despawn();
        };

        Entity entity = template.Spawn();

        Assert.Equal(("text", 2), (entity.Ref<string>(), entity.Get<Meddler>(Match.Object).Length));
        Invariants.Check(World);
    }
}

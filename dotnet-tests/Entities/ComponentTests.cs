namespace Ferrecs.Tests.Entities;

public sealed class ComponentTests : WorldTest
{
    [Fact]
    public void Adding_and_removing_keep_the_handle_and_the_other_values()
    {
        Entity entity = World.Spawn();

        Assert.Equal(entity, entity.Add(1).Add("text").Add<Tag>().Add(2f).Remove<Tag>().Remove<int>());

        Assert.Equal(("text", 2f), (entity.Ref<string>(), entity.Ref<float>()));
        Assert.False(entity.Has<int>() || entity.Has<Tag>());
    }

    [Fact]
    public void Despawning_an_entity_leaves_its_neighbours_values_intact()
    {
        Entity[] entities = [.. SpawnRange(3).Select(entity => entity.Add($"#{entity.Ref<int>()}"))];

        entities[0].Despawn();

        Expect.InOrder(entities[1..].Select(entity => (entity.Ref<int>(), entity.Ref<string>())), (1, "#1"), (2, "#2"));
        Assert.Equal(2, World.Count);
    }

    [Fact]
    public void Adding_a_type_twice_names_the_entity_and_type_and_keeps_the_first_value()
    {
        Entity entity = World.Spawn().Add(new Health(1));

        Expect.Invalid(() => entity.Add(new Health(2)), nameof(Health), entity.ToString());

        Assert.Equal(new Health(1), entity.Ref<Health>());
    }

    [Fact]
    public void A_missing_component_is_reported_with_the_entity_and_type()
    {
        Entity entity = World.Spawn();

        Expect.Invalid(() => entity.Ref<Health>(), nameof(Health), entity.ToString());
        Expect.Invalid(() => entity.Remove<Health>(), nameof(Health), entity.ToString());
        Expect.EachThrows<InvalidOperationException>(
            () => entity.Ref<Tag>(),
            () => entity.Remove<Health>(Match.Any),
            () => entity.Remove<Health>(Match.Plain, RemoveConflict.Strict));
        Assert.Equal(entity, entity.Remove<Health>(Match.Plain, RemoveConflict.Allow));
        Assert.Empty(entity.Get<Health>(Match.Any));
    }

    [Fact]
    public void Null_is_not_a_component()
    {
        Entity entity = World.Spawn();

        Expect.EachThrows<ArgumentNullException>(
            () => entity.Add((string)null!),
            () => entity.Add((string)null!, entity),
            () => entity.Add(Link.With((string)null!)),
            () => entity.AddAll(1, (string)null!),
            () => World.SpawnWith((string)null!));

        Assert.Empty(entity.Components);
        Assert.Equal(1, World.Count);
    }

    [Fact]
    public void Add_without_a_value_runs_the_constructor()
    {
        Entity entity = World.Spawn().Add<Inventory>().Add<Preset>();
        entity.Add<Preset>(entity);

        Assert.Equal(
            (10, 42, 42), (entity.Ref<Inventory>().Gold, entity.Ref<Preset>().Value, entity.Ref<Preset>(entity).Value));
    }

    [Fact]
    public void Only_the_exact_static_type_matches()
    {
        Entity entity = World.Spawn().Add((object)"text");

        Assert.Equal((true, false), (entity.Has<object>(), entity.Has<string>()));
        Assert.Equal(0, World.Stream<string>().Count);
    }

    [Fact]
    public void Entities_can_share_one_instance()
    {
        var shared = new Inventory();
        Entity[] owners = [World.Spawn().Add(shared), World.Spawn().Add(shared).Add<Tag>()];

        Assert.All(owners, owner => Assert.Same(shared, owner.Ref<Inventory>()));
    }

    [Fact]
    public void Ensure_adds_once_and_never_overwrites()
    {
        Entity entity = World.Spawn();

        entity.Ensure(5)++;
        entity.Ensure(100)++;
        entity.Ensure<int>(match: entity)--;
        entity.Ensure(20, Match.Link(Red))++;

        Expect.InOrder(entity.Get<int>(Match.Any), 7, -1, 21);
    }

    [Fact]
    public void Get_returns_copies()
    {
        Entity entity = World.Spawn().Add(1);

        entity.Get<int>(Match.Plain)[0] = 2;

        Assert.Equal(1, entity.Ref<int>());
    }

    [Fact]
    public void A_ref_stays_attached_while_the_archetype_fills_to_32_rows()
    {
        Entity entity = World.Spawn().Add(1);
        ref int value = ref entity.Ref<int>();

        SpawnRange(31);
        value = 99;

        Assert.Equal((99, 99), (entity.Ref<int>(), Numbers.Visited()[0]));
    }

    private readonly struct Preset()
    {
        public int Value { get; } = 42;
    }

    [Fact]
    public void A_kept_reference_to_an_Entity_component_never_reaches_the_handles_of_another_archetype()
    {
        Entity target = World.Spawn();
        ref Entity kept = ref World.Spawn().Add(default(Entity), target).Ref<Entity>(target);
        target.Despawn();
        for (int n = 0; n < 4; n++)
        {
            World.Spawn().Add(n, World.Spawn());
        }

        kept = Entity.FromRaw(ulong.MaxValue);

        Assert.All(World, entity => Assert.True(entity.Alive));
        Invariants.Check(World);
    }
}

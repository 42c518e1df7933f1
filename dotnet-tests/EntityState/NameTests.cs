namespace Ferrecs.Tests.EntityState;

public sealed class NameTests : WorldTest
{
    [Fact]
    public void Names_compare_ordinally_and_may_be_empty()
    {
        string[] names = ["hero", "Hero", "", " ", "\u00e9", "e\u0301", "\ud800", "\ud801"];

        Entity[] entities = Array.ConvertAll(names, Named);

        Assert.Equal(entities, names.Select(World.GetEntityByName));
        Assert.Equal(names, entities.Select(entity => entity.Name), StringComparer.Ordinal);
        Assert.Equal((null, default), (World.Spawn().Name, World.GetEntityByName("HERO")));
    }

    [Fact]
    public void A_taken_name_is_refused_except_by_its_bearer()
    {
        (Entity hero, Entity rival) = (Named("hero"), Named("rival"));

        Expect.Throws<ArgumentException>(() => rival.Name = "hero", "hero");
        hero.Name = "hero";

        Assert.Equal((hero, rival), (World.GetEntityByName("hero"), World.GetEntityByName("rival")));
    }

    [Fact]
    public void Renaming_clearing_and_despawning_free_a_name()
    {
        (Entity renamed, Entity cleared) = (Named("a"), Named("b"));
        renamed.Name = "z";
        cleared.Name = null;
        Named("c").Despawn();
        Named("d").Add(1);
        Numbers.Despawn();

        Assert.All("abcd", name => Assert.Equal(Named($"{name}"), World.GetEntityByName($"{name}")));
        Assert.Equal(("z", null), (renamed.Name, cleared.Name));
    }

    [Fact]
    public void Each_world_has_its_own_names_and_a_reused_index_inherits_none()
    {
        using var other = new World(0);
        Entity here = Named("hero"), there = other.Spawn();
        there.Name = "hero";
        there.Despawn();

        Assert.Equal((here, null), (World.GetEntityByName("hero"), other.Spawn().Name));
    }

    [Fact]
    public void Naming_inside_a_runner_is_immediate_and_moves_nothing()
    {
        SpawnNumbers(1, 2, 3);
        Stream<int> numbers = Numbers;
        string before = World.DebugString();

        numbers.For((in EntityRef self, ref int number) =>
        {
            self.Name = $"#{number}";
            Assert.Equal((self.Entity, $"#{number}"), (World.GetEntityByName($"#{number}"), self.Name));
        });

        Assert.Equal(before, World.DebugString());
    }

    [Fact]
    public void A_dead_entity_has_no_name_and_takes_none()
    {
        Entity entity = Named("hero");
        entity.Despawn();

        Assert.Null(entity.Name);
        Expect.Disposed(() => entity.Name = "ghost");
    }

    [Fact]
    public void Lookup_finds_an_inactive_entity_and_refuses_null()
    {
        Entity entity = Named("sleeper").Add<Disabled>();

        Assert.Equal(entity, World.GetEntityByName("sleeper"));
        Expect.Throws<ArgumentNullException>(() => World.GetEntityByName(null!));
    }

    private Entity Named(string name)
    {
        Entity entity = World.Spawn();
        entity.Name = name;
        return entity;
    }
}

namespace Ferrecs.Tests.Scenes;

public sealed class SaveTests : SceneTest
{
    [Fact]
    public void A_world_is_written_parents_first_with_sorted_components()
    {
        World.SetResource(new Pull(-9.81f));
        Entity cub = World.Spawn();
        Entity wolf = World.Spawn().Add(new Vitals(40)).Add<Abstract>();
        Entity den = World.Spawn().AddTag("Lair").AddTag("Dark");
        (wolf.Name, den.Name) = ("wolf", "den");
        cub.IsA(wolf).ChildOf(den).Write(new Vitals(12, den)).Add(new Spot(1, 2)).Add<Guards>(den)
            .SetEnabled<Spot>(false);

        Assert.Equal(
            """
            {
              "format": "ferrecs.scene",
              "version": 2,
              "clock": { "started": false, "frame": 0, "total": 0, "leftover": 0 },
              "resources": {
                "Pull": { "Y": -9.81 }
              },
              "entities": [
                {
                  "id": "1",
                  "name": "wolf",
                  "components": {
                    "Abstract": {},
                    "Vitals": { "Current": 40, "LastAttacker": null }
                  }
                },
                {
                  "id": "2",
                  "name": "den",
                  "tags": ["Dark", "Lair"]
                },
                {
                  "id": "3",
                  "parent": "2",
                  "isA": "1",
                  "components": {
                    "Spot": { "X": 1, "Y": 2 },
                    "Vitals": { "Current": 12, "LastAttacker": "2" }
                  },
                  "off": ["Spot"],
                  "relations": [
                    { "type": "Guards", "target": "2", "value": {} }
                  ]
                }
              ]
            }

            """,
            World.ToJson());
    }

    [Fact]
    public void An_entity_is_saved_with_its_descendants_and_bases_and_nothing_else()
    {
        World.SetResource(new Pull(1));
        Entity animal = World.Spawn().Add<Abstract>();
        Entity wolf = World.Spawn().Add<Abstract>().IsA(animal);
        Entity stranger = World.Spawn();
        Entity leader = World.Spawn().IsA(wolf).ChildOf(stranger).Add(new Vitals(1, stranger)).Add<Guards>(stranger);
        World.Spawn().ChildOf(leader).Add(new Vitals(2, leader));

        using var other = new World();
        IReadOnlyList<Entity> loaded = other.LoadJson(leader.ToJson()).Entities;

        Assert.Equal(4, loaded.Count);
        Assert.Equal((default, new Vitals(1), false),
            (loaded[0].Parent, loaded[0].Read<Vitals>(), loaded[0].Has<Guards>(Entity.Any)));
        Assert.Equal((loaded[0], new Vitals(2, loaded[0])), (loaded[1].Parent, loaded[1].Read<Vitals>()));
        Assert.Equal((loaded[2], loaded[3]), (loaded[0].Base, loaded[2].Base));
        Assert.False(other.HasResource<Pull>());
    }

    [Fact]
    public void A_query_is_saved_with_each_entity_once()
    {
        Entity parent = World.Spawn().Add(new Spot(1, 0));
        World.Spawn().Add(new Spot(2, 0)).ChildOf(World.Spawn().ChildOf(parent));
        World.Spawn().Add(new Pull(3));

        using var other = new World();
        IReadOnlyList<Entity> loaded = other.LoadJson(World.Query<Spot>().Compile().ToJson()).Entities;

        Expect.InOrder(loaded.Select(entity => entity.Parent), default, loaded[0], loaded[1]);
        Assert.Equal(new Spot(2, 0), loaded[2].Read<Spot>());
    }

    [Fact]
    public void Transient_types_and_dead_entities_are_left_out()
    {
        World.SetResource(new Scratch(() => { }));
        World.Spawn().Add(Link.With(new Sketch())).Add(new Scratch(() => { })).Add(new Vitals(1, SpawnDead()));

        using var plain = new World();
        plain.Spawn().Add(new Vitals(1));
        Assert.Equal(plain.ToJson(), World.ToJson());
    }

    [Fact]
    public void An_opaque_field_is_refused_by_name()
    {
        World.Spawn().Add(new Hooked(() => { }));

        Expect.Throws<NotSupportedException>(() => World.ToJson(), "Hooked", "Callback", "NonSerialized");
    }

    [Fact]
    public void Saving_and_loading_need_an_unlocked_world()
    {
        Entity entity = World.Spawn();
        string json = World.ToJson();
        using World.WorldLock held = World.Lock();

        Expect.EachThrows<InvalidOperationException>(
            () => World.ToJson(), () => entity.ToJson(), () => World.All.ToJson(), () => World.LoadJson(json));
        Expect.Invalid(() => World.ToJson(), "Saving cannot run");
        Expect.Invalid(() => World.LoadJson(json), "Loading cannot run");
    }

    [Fact]
    public void A_dead_entity_or_a_disposed_world_cannot_be_saved()
    {
        string json = World.ToJson();
        Expect.Disposed(() => SpawnDead().ToJson());
        World.Dispose();

        Expect.EachThrows<ObjectDisposedException>(() => World.ToJson(), () => World.LoadJson(json));
    }

    [Fact]
    public void A_chain_of_any_length_is_saved_and_loaded()
    {
        Entity last = World.Spawn();
        for (int depth = 1; depth < 100_000; depth++)
        {
            last = World.Spawn().ChildOf(last);
        }

        using var other = new World();
        Assert.Equal(99_999, other.LoadJson(World.ToJson()).Entities[0].Descendants.Count());
    }

    [Reflect(Transient = true)]
    private sealed class Sketch;

    private record struct Hooked(Action Callback);
}

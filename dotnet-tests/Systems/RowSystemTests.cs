namespace Ferrecs.Tests.Systems;

public sealed class RowSystemTests : WorldTest
{
    [Fact]
    public void A_system_visits_its_streams_rows_with_the_world_the_time_and_the_entity()
    {
        Stream<Position, Velocity> movers = World.Query<Position, Velocity>().Not<Frozen>().Stream();
        List<(World, Entity)> visits = [];
        World.AddSystem("move", Phase.Update, movers).For((in SystemContext c, ref Position p, in Velocity v) =>
        {
            p.Value += v.Value * (int)c.Time.Delta;
            visits.Add((c.World, c.Entity.Entity));
        });
        Entity mover = World.SpawnWith(new Position(1), new Velocity(2));
        Entity frozen = World.SpawnWith(new Position(1), new Velocity(2), new Frozen());

        World.Progress(3);

        Assert.Equal((7, 1), (mover.Ref<Position>().Value, frozen.Ref<Position>().Value));
        Assert.Equal((true, mover), (ReferenceEquals(World, Assert.Single(visits).Item1), visits[0].Item2));
    }

    [Fact]
    public void A_wildcard_slot_is_visited_once_per_relation()
    {
        Entity entity = World.Spawn().Add(0).Add(new Likes(1), World.Spawn()).Add(new Likes(2), World.Spawn());
        World.AddSystem("sum", Phase.Update, World.Stream<int, Likes>(Match.Plain, Match.Entity))
            .For((in SystemContext _, ref int total, in Likes likes) => total += likes.Value);

        World.Progress(0);

        Assert.Equal(3, entity.Ref<int>());
    }

    [Fact]
    public void Optional_components_are_read_through_the_entity_and_declaring_them_filters_nothing()
    {
        World.Spawn().Add(1).Add(new Health(10));
        World.Spawn().Add(2);
        World.AddSystem("optional", Phase.Update, Numbers)
            .For((in SystemContext c, ref int n) => n += c.Entity.TryRead(out Health health) ? health.Value : 100)
            .Reads<Health>().Writes<Position>().Parallel();

        World.Progress(0);

        Expect.InAnyOrder(Numbers.Visited(), 11, 102);
    }

    [Fact]
    public void Deferred_work_runs_unlocked_before_the_next_system()
    {
        SpawnRange(4);
        int seen = -1;
        World.AddSystem("trim", Phase.Update, (in SystemContext c) => c.World.Defer(_ => Numbers.Truncate(2)));
        World.AddSystem("count", Phase.Update, (in SystemContext c) => seen = c.World.Count);

        World.Progress(0);

        Assert.Equal(2, seen);
    }

    [Fact]
    public void A_warm_frame_allocates_nothing()
    {
        World.Template().Add(1).Add(2f).Spawn(1000);
        World.SetResource(0L);
        World.AddSystem("fixed", Phase.FixedUpdate, World.Stream<int, float>())
            .For(static (in SystemContext _, in int a, ref float b) => b += a);
        World.AddSystem("ints", Phase.Update, Numbers).For(static (in SystemContext _, ref int a) => a++).Parallel();
        World.AddSystem("floats", Phase.Update, World.Stream<float>())
            .For(static (in SystemContext _, ref float b) => b++).Changed<float>().Parallel();
        World.AddSystem("slow", Phase.Render, static (in SystemContext c) => c.World.Resource<long>()++).Every(0.1);

        Allocations.None(() => World.Progress(0.05));

        Assert.True(World.Resource<long>() > 0);
    }
}

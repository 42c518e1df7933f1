namespace Ferrecs.Tests.Observers;

public sealed class OrderTests : WorldTest
{
    [Theory]
    [InlineData("lock")]
    [InlineData("system")]
    [InlineData("job")]
    [InlineData("observer")]
    [InlineData("spawns")]
    [InlineData("bulk spawn")]
    [InlineData("bulk despawn")]
    [InlineData("buffer")]
    public void Five_hits_of_ten_take_fifty_health(string route)
    {
        Entity victim = World.SpawnWith(new Health(100));
        SpawnRange(5);
        World.On((Entity _, Entity _, in Likes hit) => Hurt(hit.Value));
        World.OnAdd((Entity _, Entity _, in Likes hit) => Hurt(hit.Value));
        World.OnRemove((Entity _, Entity _, in int _) => Hurt(10));
        World.On((Entity _, Entity _, in Tag _) => Numbers.For((ref int _) => victim.Emit(new Likes(10))));
        World.AddSystem("Attack", Phase.Update, Numbers)
            .For((in SystemContext _, in int _) => victim.Emit(new Likes(10)));
        using var buffer = new CommandBuffer();
        Array.ForEach([.. Numbers.Query], entity => buffer.AddComponent(entity, new Likes(10)));

        Action act = route switch
        {
            "lock" => () => Numbers.For((ref int _) => victim.Emit(new Likes(10))),
            "system" => () => World.Progress(0),
            "job" => () => Numbers.Job((ref int _) => victim.Emit(new Likes(10))),
            "observer" => () => victim.Emit(new Tag()),
            "spawns" => () => Numbers.For((ref int _) => World.SpawnWith(new Likes(10))),
            "bulk spawn" => () => World.Template().Add(new Likes(10)).Spawn(5),
            "bulk despawn" => Numbers.Despawn,
            _ => () => buffer.Playback(World),
        };
        act();

        Assert.Equal(50, victim.Read<Health>().Value);

        void Hurt(int damage) => victim.Write(new Health(victim.Read<Health>().Value - damage));
    }

    [Fact]
    public void Observers_of_one_event_build_on_each_others_writes_and_each_write_is_heard()
    {
        Entity entity = World.SpawnWith("a");
        World.On((Entity self, Entity _, in Tag _) => self.Write(self.Read<string>() + "b"));
        World.On((Entity self, Entity _, in Tag _) => self.Write(self.Read<string>() + "c"));
        EventLog log = new EventLog().Watch<string>(World);

        entity.Emit(new Tag());

        Assert.Equal(("abc", "=ab =abc"), (entity.Read<string>(), log.Take()));
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Write_and_Set_land_in_the_order_of_the_calls(bool observed)
    {
        Entity entity = World.SpawnWith(0, "old"), bare = World.Spawn();
        EventLog log = observed ? new EventLog().Watch<int>(World).Watch<string>(World) : new EventLog();

        using (World.Lock())
        {
            entity.Write(1).Write("written");
            World.Set(entity, 2);
            World.Set(entity, "set");
            Assert.Equal((2, "set"), (entity.Read<int>(), entity.Read<string>()));
            World.Set(entity, 3);
            entity.Ref<int>() += 10;
            World.Set(bare.Add(4), 5);
        }

        Assert.Equal((13, "set", 5), (entity.Read<int>(), entity.Read<string>(), bare.Read<int>()));
        Assert.Equal(observed ? "=1 =written =2 =set =13 +4 =4 =5" : "", log.Take());
    }

    [Fact]
    public void An_event_that_was_queued_before_a_Set_sees_the_value_before_it()
    {
        Entity entity = World.SpawnWith(1);
        List<int> seen = [];
        World.On((Entity self, Entity _, in Tag _) => seen.Add(self.Read<int>()));

        Numbers.Job((in EntityRef self, ref int _) =>
        {
            World.Set(self.Emit(new Tag()), 2);
            self.Emit(new Tag());
        });

        Expect.InOrder(seen, 1, 2);
        Assert.Equal(2, entity.Read<int>());
    }

    [Fact]
    public void A_parallel_system_may_Set_what_it_writes_and_observers_hear_of_it()
    {
        SpawnNumbers(1, 2);
        EventLog log = new EventLog().Watch<int>(World);
        World.AddSystem("Double", Phase.Update, Numbers)
            .For((in SystemContext c, ref int number) => World.Set(c.Entity, 2 * number)).Parallel();

        World.Progress(0);

        Assert.Equal("=2 =4", log.Take());
    }

    [Fact]
    public void The_events_of_a_spawn_under_a_lock_keep_its_place_among_the_changes()
    {
        Entity first = World.Spawn();
        EventLog log = new EventLog().Watch<int>(World);

        using (World.Lock())
        {
            first.Add(1);
            World.SpawnWith(2);
            first.Remove<int>();
        }

        Assert.Equal("+1 =1 +2 =2 -1", log.Take());
    }

    [Theory]
    [InlineData(2, false)]
    [InlineData(1000, false)]
    [InlineData(2, true)]
    public void Observers_that_multiply_are_cut_off_and_the_callers_other_changes_are_applied(int factor, bool spawns)
    {
        Entity entity = World.Spawn();
        World.On((Entity self, Entity _, in int number) =>
        {
            for (int n = 0; n < factor; n++)
            {
                self.Emit(number);
            }
        });
        World.OnAdd((Entity _, Entity _, in int number) => World.Template().Add(number).Spawn(factor));
        World.WorldLock held = World.Lock();
        (spawns ? entity.Add(1) : entity.Emit(1)).Add("applied");

        Expect.Invalid(held.Dispose, "feeding");

        Assert.True(entity.Has<string>());
        Invariants.Check(World);
    }

    [Fact]
    public void An_observer_that_gives_a_dying_entity_ever_more_children_is_cut_off()
    {
        World.OnRemove((Entity self, Entity _, in int _) => World.Template().Add(1).ChildOf(self).Spawn());

        Expect.Invalid(World.SpawnWith(1).Despawn, "feeding");

        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void A_flood_through_a_large_world_is_no_runaway()
    {
        var tiles = new Entity[300_000];
        World.Template().Needs<int>().Spawn(tiles, index => index);
        World.OnAdd((Entity tile, Entity _, in Tag _) =>
        {
            if (tile.Read<int>() + 1 is int next && next < tiles.Length)
            {
                tiles[next].Add<Tag>();
            }
        });

        tiles[0].Add<Tag>();

        Assert.Equal(tiles.Length, World.Query<Tag>().Compile().Count);
    }
}

namespace Ferrecs.Tests.Observers;

public sealed class DeliveryTests : WorldTest
{
    private readonly List<string> _log = [];

    [Fact]
    public void Observers_run_in_registration_order_and_never_retroactively()
    {
        World.Spawn().Add(1);
        World.OnSet(Logging("set"));
        World.OnAdd(Logging("first"));
        World.OnAdd(Logging("second"), match: Match.Any);
        World.OnAdd(Logging("third"));

        World.Spawn().Add(2);

        Expect.InOrder(_log, "first 2", "second 2", "third 2", "set 2");
    }

    [Fact]
    public void A_disabled_or_disposed_observer_is_silent()
    {
        ObserverHandle handle = World.OnAdd(Logging("add"));

        handle.Enabled = false;
        World.Spawn().Add(1);
        handle.Enabled = true;
        World.Spawn().Add(2);
        handle.Dispose();
        handle.Dispose();
        World.Spawn().Add(3);

        Expect.InOrder(_log, "add 2");
        Expect.Disposed(() => handle.Enabled = true);
    }

    [Fact]
    public void An_observer_may_dispose_itself_midway_through_a_bulk_change()
    {
        ObserverHandle? once = null;
        once = World.OnAdd((Entity _, Entity _, in int number) =>
        {
            _log.Add($"once {number}");
            once!.Dispose();
        });
        World.OnAdd(Logging("always"));

        World.Template().Needs<int>().Spawn(2, index => index);

        Expect.InOrder(_log, "once 0", "always 0", "always 1");
    }

    [Fact]
    public void A_filter_is_tested_at_firing_and_only_a_filter_skips_inactive_entities()
    {
        Query tagged = World.Query<Tag>().Compile();
        World.OnAdd(Logging("filtered"), tagged);
        World.OnRemove(Logging("removed"), Numbers.Query);
        World.OnAdd(Logging("all"));

        World.Spawn().Add(1).Add<Tag>().Remove<int>();
        World.Spawn().Add<Tag>().Add(2);
        World.Spawn().Add<Tag>().Add<Disabled>().Add(3).Despawn();

        Expect.InOrder(_log, "all 1", "removed 1", "filtered 2", "all 2", "all 3");
    }

    [Fact]
    public void A_custom_event_reaches_the_observers_of_its_type_whose_filter_matches()
    {
        List<(Entity, Entity, Team)> heard = [];
        World.On((Entity entity, Entity target, in Team team) => heard.Add((entity, target, team)));
        World.On(Logging("tagged"), World.Query<Tag>().Compile());
        World.OnAdd(Logging("add"));

        Entity entity = World.Spawn().Emit(Red).Emit(1).Add<Tag>().Emit(2).Emit(3f);

        Assert.Equal((entity, default, Red), Assert.Single(heard));
        Expect.InOrder(_log, "tagged 2");
        Assert.Single(entity.Components);
        Expect.Disposed(() => SpawnDead().Emit(4));
    }

    [Fact]
    public void Under_a_lock_events_fire_in_queue_order_as_each_change_is_applied()
    {
        Entity entity = World.Spawn();
        World.OnSet(Logging("set"));
        World.OnRemove(Logging("remove"));
        World.On((Entity self, Entity _, in string text) => _log.Add($"{text} with {self.Read<int>()}"));

        using (World.Lock())
        {
            entity.Add(1).Emit("first").Write(2).Emit("second").Remove<int>().Write(3).Despawn();
            entity.Emit("too late");
            Assert.Empty(_log);
        }

        Expect.InOrder(_log, "set 1", "first with 1", "set 2", "second with 2", "remove 2", "set 3", "remove 3");
    }

    [Fact]
    public void Changes_from_a_job_fire_on_the_worlds_thread()
    {
        using var world = new World { ThreadCount = 4 };
        world.Template().Needs<int>().Spawn(30_000, index => index);
        List<(int, long)> heard = [];
        world.On((Entity _, Entity _, in long number) => heard.Add((Environment.CurrentManagedThreadId, number)));

        world.Stream<int>().Job((in EntityRef self, ref int number) => self.Emit((long)number));

        Assert.Equal(Enumerable.Range(0, 30_000).Select(n => (Environment.CurrentManagedThreadId, (long)n)), heard);
    }

    [Fact]
    public void An_observers_changes_are_applied_before_the_next_queued_change()
    {
        World.OnAdd((Entity entity, Entity _, in int number) =>
            _log.Add($"{number} sees {entity.Add($"text {number}").Has<string>()}"));
        World.OnAdd((Entity _, Entity _, in string text) => _log.Add(text));

        using (World.Lock())
        {
            SpawnNumbers(1, 2);
        }

        SpawnNumbers(3);

        Expect.InOrder(_log, "1 sees False", "text 1", "2 sees False", "text 2", "3 sees False", "text 3");
    }

    [Fact]
    public void A_spawn_inside_an_observer_does_not_nest_its_events()
    {
        World.OnAdd((Entity _, Entity _, in int number) =>
        {
            _log.Add($"enter {number}");
            if (number == 1)
            {
                World.SpawnWith(2);
            }

            _log.Add($"leave {number}");
        });

        World.SpawnWith(1);

        Expect.InOrder(_log, "enter 1", "leave 1", "enter 2", "leave 2");
    }

    [Fact]
    public void A_long_chain_of_observers_finishes_and_an_endless_one_is_cut_off()
    {
        int limit = 90_000;
        World.OnSet((Entity entity, Entity _, in int number) => _ = number < limit ? entity.Write(number + 1) : entity);
        Entity entity = World.Spawn().Add(0);
        Assert.Equal(90_000, entity.Ref<int>());

        limit = int.MaxValue;
        Expect.Invalid(() => entity.Write(0));

        Assert.InRange(entity.Ref<int>(), 99_998, 100_002);
        Expect.Unlocked(World);
    }

    [Fact]
    public void A_throwing_observer_stops_neither_the_change_nor_the_others_nor_the_drain()
    {
        Entity entity = World.Spawn().Add(1), other = World.Spawn();
        var failure = new FormatException();
        World.OnRemove((Entity _, Entity _, in int _) =>
        {
            other.Add<Tag>();
            throw failure;
        });
        World.OnRemove(Logging("next"));

        Assert.Same(failure, Record.Exception(entity.Despawn));

        Assert.Equal((false, true, "next 1"), (entity.Alive, other.Has<Tag>(), Assert.Single(_log)));
        Expect.Unlocked(World);
    }

    [Fact]
    public void Several_exceptions_come_out_together()
    {
        World.OnAdd((Entity _, Entity _, in int number) => throw new FormatException($"{number}"));

        var failure = Assert.Throws<AggregateException>(() => World.Template().Needs<int>().Spawn(3, index => index));

        Expect.InOrder(failure.InnerExceptions.Select(inner => inner.Message), "0", "1", "2");
        Assert.Equal(3, Numbers.Count);
    }

    [Fact]
    public void A_failed_change_wins_over_an_observers_exception()
    {
        World.OnAdd((Entity _, Entity _, in int _) => throw new FormatException());
        World.WorldLock held = World.Lock();
        World.Spawn().Add(1).Remove<Health>();

        Expect.Invalid(held.Dispose, nameof(Health));

        World.Spawn().Add<Tag>();
        Expect.Unlocked(World);
    }

    [Fact]
    public void Changes_that_no_enabled_observer_watches_allocate_nothing()
    {
        Entity entity = World.Spawn();
        World.OnAdd(Logging("off")).Enabled = false;
        World.OnAdd((Entity _, Entity _, in string text) => _log.Add(text));

        Allocations.None(() => entity.Add(1).Write(2).Emit(3).Remove<int>());

        Assert.Empty(_log);
    }

    private ObserverAction<int> Logging(string name) =>
        (Entity _, Entity _, in int number) => _log.Add($"{name} {number}");
}

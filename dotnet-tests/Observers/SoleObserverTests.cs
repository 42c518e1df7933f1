namespace Ferrecs.Tests.Observers;

/// <summary>A type's only observer is called by a shorter route, once the change has been made before.</summary>
public sealed class SoleObserverTests : WorldTest
{
    private readonly Entity _entity;
    private readonly List<string> _log = [];

    public SoleObserverTests() =>
        _entity = World.SpawnWith(new Position(1), "text").Add(new Health(0)).Remove<Health>();

    [Fact]
    public void It_sees_the_value_after_an_addition_and_before_a_removal()
    {
        World.OnAdd((Entity entity, Entity _, in Health health) => _log.Add($"+{health.Value} {entity.Ref<string>()}"));
        World.OnRemove(
            (Entity entity, Entity _, in Health health) => _log.Add($"-{health.Value} {entity.Has<Health>()}"));

        _entity.Add(new Health(5)).Remove<Health>().Add(new Health(6)).Remove<Health>();

        Assert.Equal(["+5 text", "-5 True", "+6 text", "-6 True"], _log);
        Assert.Equal((false, "text"), (_entity.Has<Health>(), _entity.Ref<string>()));
        Invariants.Check(World);
    }

    [Fact]
    public void What_it_changes_and_defers_follows_the_removal()
    {
        World.OnRemove((Entity entity, Entity _, in Health _) =>
        {
            entity.Add(new Velocity(2));
            World.Defer(_ => _log.Add($"deferred {entity.Has<Health>()} {entity.Has<Velocity>()}"));
            _log.Add($"called {entity.Has<Velocity>()}");
        });

        _entity.Add(new Health(5)).Remove<Health>();

        Assert.Equal(["called False", "deferred False True"], _log);
    }

    [Fact]
    public void Its_exception_reaches_the_caller_once_the_change_is_made()
    {
        World.OnAdd((Entity _, Entity _, in Health _) => throw new FormatException());
        World.OnRemove((Entity _, Entity _, in Health _) => throw new FormatException());

        Assert.Throws<FormatException>(() => _entity.Add(new Health(5)));
        Assert.Equal(new Health(5), _entity.Ref<Health>());
        Assert.Throws<FormatException>(() => _entity.Remove<Health>());
        Assert.False(_entity.Has<Health>());
        Assert.True(_entity.Add<Tag>().Has<Tag>());
    }

    [Fact]
    public void A_lock_that_it_keeps_holds_the_removal_back()
    {
        World.WorldLock kept = default;
        World.OnRemove((Entity _, Entity _, in Health _) => kept = World.Lock());

        Assert.True(_entity.Add(new Health(5)).Remove<Health>().Has<Health>());
        kept.Dispose();

        Assert.False(_entity.Has<Health>());
    }

    [Fact]
    public void Disposing_the_world_inside_it_waits_until_it_returns()
    {
        World.OnAdd((Entity entity, Entity _, in Health _) =>
        {
            World.Dispose();
            _log.Add($"{entity.Alive}");
        });

        _entity.Add(new Health(5));

        Assert.Equal(["True"], _log);
        Assert.False(_entity.Alive);
    }

    [Fact]
    public void A_second_observer_hears_of_changes_from_its_registration_until_its_disposal()
    {
        World.OnAdd((Entity _, Entity _, in Health health) => _log.Add($"+{health.Value}"));
        _entity.Add(new Health(1)).Remove<Health>();
        using (World.OnSet((Entity _, Entity _, in Health health) => _log.Add($"={health.Value}")))
        {
            _entity.Add(new Health(2)).Remove<Health>();
        }

        _entity.Add(new Health(3));

        Assert.Equal(["+1", "+2", "=2", "+3"], _log);
    }

    [Fact]
    public void One_that_never_touches_the_world_leaves_it_unlocked_and_whole()
    {
        Entity last = World.SpawnWith(new Position(2), "last").Add(new Health(0));
        World.OnAdd((Entity _, Entity _, in Health health) => _log.Add($"+{health.Value}"));
        World.OnRemove((Entity _, Entity _, in Health health) => _log.Add($"-{health.Value}"));

        _entity.Add(new Health(5));
        last.Remove<Health>();
        _entity.Remove<Health>().Add(new Health(6));

        Assert.Equal(["+5", "-0", "-5", "+6"], _log);
        Assert.Equal((false, "last", 6, "text"),
            (last.Has<Health>(), last.Ref<string>(), _entity.Ref<Health>().Value, _entity.Ref<string>()));
        Invariants.Check(World);
    }

    [Fact]
    public void Another_threads_change_waits_for_it_to_return()
    {
        World.OnRemove((Entity entity, Entity _, in Health _) =>
        {
            Concurrently.Run(1, _ => entity.Despawn());
            _log.Add($"{entity.Alive}");
        });

        _entity.Add(new Health(5)).Remove<Health>();

        Assert.Equal(["True"], _log);
        Assert.False(_entity.Alive);
        Invariants.Check(World);
    }

    [Fact]
    public void A_burst_of_spawns_inside_it_does_not_end_its_lock()
    {
        World.OnAdd((Entity entity, Entity _, in Health _) =>
        {
            for (int n = 0; n < 100; n++)
            {
                World.SpawnWith(n);
            }

            _log.Add($"{entity.Add(new Velocity(1)).Has<Velocity>()}");
        });

        _entity.Add(new Health(5));

        Assert.Equal(["False"], _log);
        Assert.Equal((true, 101), (_entity.Has<Velocity>(), World.Count));
        Invariants.Check(World);
    }
}

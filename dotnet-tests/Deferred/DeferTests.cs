namespace Ferrecs.Tests.Deferred;

public sealed class DeferTests : WorldTest
{
    [Fact]
    public void Defer_runs_at_once_on_an_unlocked_world()
    {
        World? given = null;

        World.Defer(action: world => given = world);

        Assert.Same(World, given);
    }

    [Fact]
    public void Deferred_actions_run_in_order_unlocked_and_after_the_queue()
    {
        Entity[] entities = SpawnRange(4);
        List<int> counts = [];

        using (World.Lock())
        {
            World.Defer(world => counts.Add(world.Count));
            World.Defer(world => world.All.Truncate(1, Query.TruncateMode.Exact));
            World.Defer(world => world.Stream<int>().For((ref int _) => world.Defer(inner => counts.Add(inner.Count))));
            entities[0].Despawn();
            Assert.Empty(counts);
        }

        Expect.InOrder(counts, 3, 1);
    }

    [Fact]
    public void An_exception_from_a_deferred_action_comes_out_of_the_unlock()
    {
        World.WorldLock held = World.Lock();
        World.Defer(_ => throw new FormatException());

        Assert.Throws<FormatException>(held.Dispose);

        Expect.Unlocked(World);
        Assert.Null(Record.Exception(World.Lock().Dispose));
    }

    [Fact]
    public void A_null_action_is_refused() => Assert.Throws<ArgumentNullException>(() => World.Defer(null!));
}

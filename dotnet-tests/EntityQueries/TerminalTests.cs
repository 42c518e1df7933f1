namespace Ferrecs.Tests.EntityQueries;

public sealed class TerminalTests : WorldTest
{
    [Fact]
    public void Unsorted_results_come_in_storage_order()
    {
        Entity[] numbers = SpawnRange(9);
        numbers[2].Add<Frozen>();
        numbers[5].Add(1f);

        Assert.Equal(Numbers.Query.ToList(), World.Query().With<int>().Execute());
    }

    [Fact]
    public void An_empty_result_gives_null_zero_and_false()
    {
        EntityQuery query = World.Query().With<int>();

        Assert.Equal((null, null, 0, false), (query.First(), query.Random(), query.Count(), query.Any()));
        Assert.Empty(query.Random(3));
    }

    [Fact]
    public void Execute_is_a_snapshot_and_a_stored_query_evaluates_afresh()
    {
        SpawnRange(3);
        EntityQuery query = World.Query().With<int>();
        List<Entity> results = [World.Spawn()];

        foreach (Entity entity in query.Execute())
        {
            entity.Despawn();
        }

        Entity later = World.Spawn().Add(1).Add<Tag>();
        query.Execute(results);
        Expect.InOrder(results, later);
    }

    [Fact]
    public void First_and_Any_stop_at_the_first_match()
    {
        Entity[] numbers = SpawnRange(100);
        int calls = 0;
        EntityQuery query = World.Query().With<int>(n => ++calls > 0 && n >= 2);

        Assert.Equal(numbers[2], query.First());
        Assert.True(query.OrderBy(e => -e.Ref<int>()).Any());
        Assert.Equal(6, calls);
    }

    [Fact]
    public void ForEach_visits_each_match_once_and_defers_its_changes()
    {
        Entity[] numbers = SpawnRange(5);
        List<Entity> visited = [];

        World.Query().With<int>().ForEach(e =>
        {
            visited.Add(e.AddTag("Seen"));
            Assert.False(e.HasTag("Seen"));
        });

        Expect.InOrder(visited, numbers);
        Assert.All(numbers, entity => Assert.True(entity.HasTag("Seen")));
    }

    [Fact]
    public void ForEach_fixes_its_matches_before_the_first_call()
    {
        Entity[] numbers = SpawnRange(3);
        int visits = 0;

        World.Query().With<int>(n => n < 2).ForEach(_ =>
        {
            (numbers[1].Ref<int>(), numbers[2].Ref<int>()) = (9, 9);
            World.Template().Add(0).Spawn(1);
            visits++;
        });

        Assert.Equal(2, visits);
    }

    [Fact]
    public void The_types_of_ForEach_are_required_for_that_call_alone()
    {
        Entity both = World.Spawn().Add(1).Add(new Health(10));
        World.Spawn().Add(2);
        EntityQuery query = World.Query().With<int>().OrderByDescending(e => e.Ref<int>()).Take(1);

        query.ForEach((Entity _, ref Health health) => health.Value -= 5);
        query.ForEach((Entity _, ref int number) => number = 7);

        Assert.Equal((5, 1, 7), (both.Ref<Health>().Value, both.Ref<int>(), query.First()!.Value.Ref<int>()));
    }

    [Fact]
    public void A_delegate_that_throws_leaves_the_world_unlocked_and_its_changes_applied()
    {
        Entity entity = SpawnRange(1)[0];

        Assert.Throws<FormatException>(() => World.Query().Where(e => Fail(e.AddTag("a"))).Count());
        Assert.Throws<FormatException>(() => World.Query().OrderBy(e => Fail(e.AddTag("b"))).First());
        Assert.Throws<FormatException>(() => World.Query().ForEach(e => Fail(e.AddTag("c"))));

        Expect.InAnyOrder(entity.Tags, "a", "b", "c");
        Expect.Unlocked(World);

        static bool Fail(Entity entity) => throw new FormatException(entity.ToString());
    }

    [Fact]
    public void A_query_may_run_inside_itself()
    {
        SpawnRange(4);
        EntityQuery query = World.Query().With<int>(n => n > 0).OrderByDescending(e => e.Ref<int>());
        List<int> pairs = [];

        query.ForEach(outer => query.ForEach(inner => pairs.Add(outer.Ref<int>() * 10 + inner.Ref<int>())));

        Expect.InOrder(pairs, 33, 32, 31, 23, 22, 21, 13, 12, 11);
    }

    [Fact]
    public void A_job_may_run_neither_kind_of_query()
    {
        SpawnRange(1);
        EntityQuery query = World.Query();
        CachedEntityQuery<int> cached = World.CreateCachedQuery<int>().Build();
        Action[] runs = [() => query.Count(), () => cached.Count(), () => cached.ForEach((Entity _, ref int _) => { })];

        Assert.All(runs, run => Assert.IsType<InvalidOperationException>(
            Assert.Throws<AggregateException>(() => Numbers.Job((ref int _) => run())).InnerException));
    }

    [Fact]
    public void Random_is_uniform_across_archetypes_and_repeats_with_its_seed()
    {
        Entity[] numbers = SpawnRange(10);
        numbers[0].Add<Frozen>();
        EntityQuery query = World.Query().With<int>();
        var random = new Random(1);
        int[] picked = new int[10], sampled = new int[10];

        for (int round = 0; round < 10_000; round++)
        {
            picked[query.Random(random)!.Value.Ref<int>()]++;
            List<Entity> sample = query.Random(3, random);
            Assert.Equal(3, sample.Distinct().Count());
            sample.ForEach(entity => sampled[entity.Ref<int>()]++);
        }

        Assert.All(picked, count => Assert.InRange(count, 880, 1120));
        Assert.All(sampled, count => Assert.InRange(count, 2800, 3200));
        Assert.Equal(query.Random(4, new Random(7)), query.Random(4, new Random(7)));
    }

    [Fact]
    public void Random_gives_at_most_what_matches()
    {
        Entity[] numbers = SpawnRange(5);
        EntityQuery query = World.Query().With<int>();

        Expect.InAnyOrder(query.Random(int.MaxValue), numbers);
        Assert.Empty(query.Random(0));
        Assert.Throws<ArgumentOutOfRangeException>(() => query.Random(-1));
        Expect.InAnyOrder(query.OrderByDescending(e => e.Ref<int>()).Take(2).Random(3), numbers[3], numbers[4]);
        Assert.Equal(numbers[4], query.Take(1).Random());
    }
}

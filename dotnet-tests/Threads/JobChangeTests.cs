namespace Ferrecs.Tests.Threads;

public sealed class JobChangeTests
{
    private const int Count = 60_000;

    [Theory]
    [InlineData(2)]
    [InlineData(8)]
    public void Queued_changes_give_the_same_world_on_any_number_of_threads(int threads) =>
        Assert.Equal(Outcome(threads: 1), Outcome(threads));

    [Fact]
    public void Each_workers_changes_keep_their_order()
    {
        using World world = Populated(threads: 8);

        world.Stream<int>().Job(
            (in EntityRef self, ref int number) => self.Add("first").Remove<string>().Add($"#{number}"));

        Assert.Equal(Count, world.Stream<int, string>().Count(row => row.Item3 == $"#{row.Item2}"));
    }

    [Fact]
    public void Workers_add_types_and_links_that_the_world_has_never_seen()
    {
        using World world = Populated(threads: 8);

        world.Stream<int>().Job(
            (in EntityRef self, ref int number) =>
                self.Add(new Holder("new", number)).Add(Link.With($"#{number % 10}")));

        Assert.Equal(Count, world.Stream<int, Holder>().Count(row => row.Item2 == row.Item3.Value));
        Assert.Equal(Count / 10, world.Stream<string>(Link.With("#3")).Count);
    }

    [Fact]
    public void Exactly_one_worker_wins_a_TryDespawn()
    {
        using World world = Populated(threads: 8);
        Entity enemy = world.Spawn();
        int wins = 0;

        world.Stream<int>().Job((ref int _) => Interlocked.Add(ref wins, enemy.TryDespawn() ? 1 : 0));

        Assert.Equal((1, false), (wins, enemy.Alive));
    }

    [Fact]
    public void Changes_queued_around_a_job_stay_on_their_side_of_it()
    {
        using World world = Populated(threads: 8);
        Entity entity = world.All[Count / 2];

        using (world.Lock())
        {
            entity.Add("before");
            world.Stream<int>().Job(
                (in EntityRef self, ref int _) => self.Remove<string>(Match.Plain, RemoveConflict.Allow));
            entity.Add("after");
        }

        Assert.Equal("after", entity.Ref<string>());
    }

    [Fact]
    public void A_chunk_whose_changes_are_refused_leaves_those_of_the_others()
    {
        using World world = Populated(threads: 2);
        var link = new Meddler { OnHash = () => throw new FormatException() };
        Entity last = world.All[Count - 1];

        Assert.Throws<FormatException>(() => world.Stream<int>().Job((in EntityRef self, ref int number) =>
        {
            if (number == 0)
            {
                self.Add(Link.With(link));
            }
            else if (number == Count - 1)
            {
                self.Despawn();
            }
        }));

        Assert.False(last.Alive);
    }

    private static World Populated(int threads)
    {
        var world = new World(0) { ThreadCount = threads };
        world.Template().Needs<int>().Spawn(Count, index => index);
        return world;
    }

    /// <summary>Every row in storage order, including new entities, whose ids show the order of the despawns.</summary>
    private static List<string> Outcome(int threads)
    {
        using World world = Populated(threads);
        Entity[] targets = [world.Spawn(), world.Spawn()];

        world.Stream<int>().Job(targets, static (Entity[] targets, in EntityRef self, ref int number) =>
        {
            if (number % 3 == 0)
            {
                self.Despawn();
            }
            else if (number % 5 == 0)
            {
                self.Add($"#{number}").Add<Likes>(targets[number % 2]);
            }
        });
        world.Template().Add(-1).Spawn(Count / 3);

        return [.. world.Stream<int>().Select(row => $"{row} {string.Concat(row.Item1.Get<string>(Match.Plain))}")];
    }
}

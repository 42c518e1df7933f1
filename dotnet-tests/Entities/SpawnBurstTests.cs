namespace Ferrecs.Tests.Entities;

/// <summary>Like spawns in a row take rows that the core has reserved. Nothing but the speed may show that.</summary>
public sealed class SpawnBurstTests : WorldTest
{
    /// <summary>Ends in the middle of a reservation, in a column that has room for more.</summary>
    private const int Burst = 150;

    [Theory]
    [InlineData(1, 0)]
    [InlineData(2, 100)]
    [InlineData(3, 700)]
    [InlineData(4, 4096)]
    public void Bursts_leave_the_world_that_lone_spawns_leave(int seed, int initialCapacity) =>
        Assert.Equal(Play(seed, initialCapacity, apart: true), Play(seed, initialCapacity, apart: false));

    [Fact]
    public void Each_entity_can_be_read_at_once()
    {
        for (int n = 0; n < 1000; n++)
        {
            Entity entity = World.SpawnWith(new Position(n), $"#{n}", (byte)n, default(Tag));

            Assert.Equal((true, n, $"#{n}", (byte)n),
                (entity.Alive, entity.Ref<Position>().Value, entity.Ref<string>(), entity.Ref<byte>()));
        }
    }

    [Fact]
    public void Spawns_that_differ_only_in_their_fifth_type_are_told_apart()
    {
        World.SpawnWith(0, 0L, 0f, 0d, new Velocity(0));
        for (int n = 0; n < Burst; n++)
        {
            World.SpawnWith(n, 0L, 0f, 0d, new Position(n));
        }

        Entity other = World.SpawnWith(0, 0L, 0f, 0d, new Velocity(7));
        Entity shorter = World.SpawnWith(0, 0L, 0f, 0d);

        Assert.Equal((false, 7, false), (other.Has<Position>(), other.Ref<Velocity>().Value, shorter.Has<Position>()));
    }

    [Fact]
    public void A_handle_that_a_restore_took_back_lives_again_only_from_its_own_spawn()
    {
        WorldSnapshot empty = World.Snapshot();
        Entity[] before = SpawnPositions(2 * Burst);
        World.Restore(empty);

        Entity[] again = SpawnPositions(Burst);

        Assert.Equal(before[..Burst], again);
        Assert.DoesNotContain(before[Burst..], entity => entity.Alive);
    }

    [Fact]
    public void A_foreach_does_not_visit_a_burst_into_an_archetype_that_it_has_yet_to_reach()
    {
        SpawnPositions(1);
        World.SpawnWith(new Position(0), default(Tag));
        int visits = 0;

        foreach ((Entity entity, Position _) in World.Stream<Position>())
        {
            for (int left = visits++ == 0 ? Burst : 0; left > 0; left--)
            {
                Assert.False(entity.Has<Tag>());
                World.SpawnWith(new Position(left), default(Tag));
            }
        }

        Assert.Equal((2, 2 + Burst), (visits, World.Count));
    }

    [Fact]
    public void An_observer_hears_of_the_very_next_spawn()
    {
        int heard = 0;
        SpawnPositions(Burst);
        World.OnAdd((Entity _, Entity _, in Position _) => heard++);

        SpawnPositions(Burst);

        Assert.Equal(Burst, heard);
    }

    [Fact]
    public void A_job_still_refuses_the_very_next_spawn()
    {
        SpawnNumbers(1);
        Stream<int> numbers = Numbers;
        SpawnPositions(Burst);

        Assert.Throws<AggregateException>(() => numbers.Job((ref int _) => World.SpawnWith(new Position(0))));
        Assert.Equal(1 + Burst, World.Count);
    }

    [Fact]
    public void Another_thread_finds_all_of_a_burst()
    {
        SpawnPositions(Burst);
        int counted = 0;

        Concurrently.Run(1, _ => counted = World.Count);

        Assert.Equal(Burst, counted);
    }

    [Fact]
    public void Threads_that_take_over_from_one_another_lose_no_entity()
    {
        Concurrently.Run(4, _ =>
        {
            for (int round = 0; round < 40; round++)
            {
                SpawnPositions(1000);
                Thread.Yield();
            }
        });

        Assert.Equal(160_000, World.Distinct().Count());
        Assert.Equal(160L * 999 * 500, World.Stream<Position>().Sum(row => (long)row.Item2.Value));
        Invariants.Check(World);
    }

    [Fact]
    public void A_world_that_is_disposed_during_a_burst_keeps_it_for_its_streams_and_spawns_no_more()
    {
        Stream<Position> positions = World.Stream<Position>();
        SpawnPositions(Burst);

        World.Dispose();

        Assert.Throws<ObjectDisposedException>(() => SpawnPositions(1));
        Assert.Equal(Burst, positions.Count);
    }

    /// <summary>
    /// With <paramref name="apart"/>, a call between any two spawns keeps them from taking reserved rows.
    /// </summary>
    private static string[] Play(int seed, int initialCapacity, bool apart)
    {
        using var world = new World(initialCapacity);
        var random = new Random(seed);
        List<Entity> living = [];
        for (int step = 0, number = 0; step < 80; step++)
        {
            for (int left = random.Next(300), kind = random.Next(3); left > 0; left--, number++)
            {
                living.Add(kind == 0 ? world.Spawn() : kind == 1 ? world.SpawnWith(number)
                    : world.SpawnWith(number, $"#{number}", default(Tag)));
                Assert.True(!apart || world.Count == living.Count);
            }

            for (int left = random.Next(Math.Min(living.Count, 300)), scatter = random.Next(2); left > 0; left--)
            {
                int victim = scatter * random.Next(living.Count);
                living[victim].Despawn();
                living.RemoveAt(victim);
            }

            Invariants.Check(world);
        }

        return [.. world.Select(
            entity => $"{entity} {string.Join(' ', entity.Components.Select(component => component.Box.Value))}")];
    }

    private Entity[] SpawnPositions(int count) =>
        [.. Enumerable.Range(0, count).Select(n => World.SpawnWith(new Position(n)))];
}

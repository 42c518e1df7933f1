namespace Ferrecs.Tests.Commands;

public sealed class PoolTests : WorldTest
{
    private CommandBufferPool Pool { get; } = new();

    [Theory]
    [InlineData(1)]
    [InlineData(2)]
    [InlineData(8)]
    public void A_job_that_spawns_and_despawns_gives_the_world_that_For_gives(int threads) =>
        Assert.Equal(Outcome(threads: 1, job: false), Outcome(threads, job: true));

    [Fact]
    public void Local_buffers_flush_in_program_order_and_then_rented_ones_by_id()
    {
        World.Spawn().Add("row");
        Pool.Rent(9).Spawn().With(5);
        Pool.Local.Spawn().With(1);
        Pool.Rent(-2).Spawn().With(4);
        World.Stream<string>().Job((in EntityRef _, ref string _) => Pool.Local.Spawn().With(2));
        Pool.Local.Spawn().With(3);

        Dictionary<int, Entity> spawned = Pool.FlushAll(World);

        Expect.InOrder(Numbers.Visited(), 1, 2, 3, 4, 5);
        Expect.InAnyOrder(spawned.Values, [.. Numbers.Query]);
    }

    [Fact]
    public void Threads_rent_and_record_at_the_same_time()
    {
        Concurrently.Run(8, thread =>
        {
            for (int id = thread; id < 400; id += 8)
            {
                Pool.Rent(id).Spawn().With(id);
            }
        });

        Pool.PlaybackAll(World);

        Assert.Equal(Enumerable.Range(0, 400), Numbers.Visited());
    }

    [Fact]
    public void An_id_is_rented_once_until_Return_discards_its_commands()
    {
        Pool.Rent(1).Spawn().With(1);
        Expect.Invalid(() => Pool.Rent(1));

        Pool.Return(1);
        Pool.Rent(1).Spawn().With(2);
        Pool.PlaybackAll(World);

        Expect.InOrder(Numbers.Visited(), 2);
    }

    [Fact]
    public void Clear_discards_every_buffer()
    {
        Pool.Local.Spawn();
        Pool.Rent(1).Spawn();

        Pool.Clear();

        Assert.Empty(Pool.FlushAll(World));
        Assert.Equal(0, World.Count);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void A_failure_drops_the_later_buffers_and_returns_them_all(bool locked)
    {
        Entity entity = World.Spawn().Add("text");
        Pool.Local.Spawn().With(1);
        Pool.Rent(1).AddComponent(entity, "again");
        Pool.Rent(2).Spawn().With(2);

        Expect.Invalid(() =>
        {
            using World.WorldLock held = locked ? World.Lock() : default;
            Pool.PlaybackAll(World);
        });

        Assert.Equal((2, 0, 0, 0), (World.Count, Pool.Local.Count, Pool.Rent(1).Count, Pool.Rent(2).Count));
        Expect.InOrder(Numbers.Visited(), 1);
    }

    [Fact]
    public void A_pools_buffer_cannot_be_flushed_or_disposed_alone()
    {
        CommandBuffer rented = Pool.Rent(1);
        rented.Spawn();

        Expect.EachThrows<InvalidOperationException>(
            () => rented.Flush(World), () => rented.Playback(World), rented.Dispose,
            () => Pool.Local.Flush(World), Pool.Local.Dispose);

        Assert.Single(Pool.FlushAll(World));
    }

    [Fact]
    public void The_pool_cannot_be_flushed_from_a_job()
    {
        SpawnNumbers(1);
        Pool.Local.Spawn();

        Numbers.Job((ref int _) => Expect.Invalid(() => Pool.PlaybackAll(World)));

        Assert.Single(Pool.FlushAll(World));
    }

    [Fact]
    public void A_disposed_pool_refuses_use()
    {
        Pool.Dispose();

        Expect.EachThrows<ObjectDisposedException>(
            () => _ = Pool.Local, () => Pool.Rent(1), () => Pool.FlushAll(World));
    }

    /// <summary>Every row in storage order, with its id, after three frames over two archetypes.</summary>
    private static List<string> Outcome(int threads, bool job)
    {
        using var world = new World(0) { ThreadCount = threads };
        using var pool = new CommandBufferPool();
        world.Template().Needs<int>().Spawn(30_000, index => index).Add<Tag>().Spawn(10_000, index => -index);
        for (int frame = 0; frame < 3; frame++)
        {
            if (job)
            {
                world.Stream<int>().Job(pool, Split);
            }
            else
            {
                world.Stream<int>().For(pool, Split);
            }

            pool.PlaybackAll(world);
        }

        return [.. world.Stream<int>().Select(row => $"{row} {string.Concat(row.Item1.Get<string>(Match.Plain))}")];

        static void Split(CommandBufferPool pool, in EntityRef self, ref int number)
        {
            if (++number % 5 == 0)
            {
                pool.Local.Despawn(self);
                pool.Local.AddComponent(pool.Local.Spawn().With(number / 5).PlaceholderId, $"from {number}");
                pool.Local.Spawn().With(number + 2);
            }
        }
    }
}

namespace Ferrecs.Tests.Storage;

/// <summary>A world's first columns are ordinary arrays, which may move once it is disposed.</summary>
public sealed class PinningTests : WorldTest
{
    [Fact]
    public void A_small_worlds_columns_stay_in_place_while_it_lives()
    {
        GC.KeepAlive(new byte[1000]);
        Entity[] entities = SpawnRange(10);
        Heap.Compact();

        entities[0].Add(1L);
        entities[1].Despawn();

        Expect.InAnyOrder(Numbers.Visited(), 0, 2, 3, 4, 5, 6, 7, 8, 9);
        Assert.Equal(0, entities[0].Ref<int>());
    }

    [Fact]
    public void A_disposed_world_finds_its_columns_again_after_the_collector_has_moved_them()
    {
        World.AddAspect("other", typeof(float));
        Entity[] entities = SpawnRange(20);
        Array.ForEach(entities[10..], entity => entity.Add(0.5f).Add(1L).Remove<long>());
        // A keyed archetype's columns stay in place, among those that move.
        entities[0].Add(default(byte), entities[1]);
        Stream<int> numbers = Numbers;
        Stream<int, long> wide = World.Stream<int, long>();
        Stream<float> halves = World.Stream<float>();
        Query narrow = World.Query<int>().Not<long>().Compile();

        World.Dispose();
        FillOtherWorlds();
        Heap.Compact();
        numbers.For(static (ref int number) => number *= 2);
        Heap.Compact();
        narrow.Add(5L);
        FillOtherWorlds();

        Expect.InAnyOrder(
            wide.Select(row => row.Item2 + row.Item3), [.. Enumerable.Range(0, 20).Select(n => 2 * n + 5L)]);
        Assert.Equal(5f, halves.Sum());
        wide.Query.Despawn();
        Assert.Equal((0, 0), (numbers.Count, halves.Count));
    }

    [Fact]
    public void A_reference_into_a_disposed_world_reaches_no_later_one()
    {
        ref int stale = ref World.SpawnWith(1).Ref<int>();
        World.Dispose();

        for (int n = 0; n < 300; n++)
        {
            using var later = new World();
            Entity entity = later.SpawnWith(n);
            stale = -1;
            Assert.Equal(n, entity.Ref<int>());
        }
    }

    [Fact]
    public void A_disposed_world_that_had_no_query_keeps_its_count_and_refuses_new_streams()
    {
        SpawnRange(3);

        World.Dispose();
        World.Dispose();

        Assert.Equal((3, "World: disposed"), (World.Count, World.ToString()));
        Expect.Disposed(() => World.Stream<int>(), "made before");
    }

    [Fact]
    public void Locks_and_observers_can_be_disposed_after_their_world()
    {
        using var observed = new World();
        IDisposable observer = observed.OnAdd(static (Entity _, Entity _, in int _) => { });
        World.WorldLock held = World.Lock();

        World.Dispose();
        observed.Dispose();

        Assert.Null(Record.Exception(held.Dispose) ?? Record.Exception(observer.Dispose));
    }

    /// <summary>Takes every slot in turn, and with it the pins that the disposed world had.</summary>
    private static void FillOtherWorlds()
    {
        for (int n = 0; n < 255; n++)
        {
            using var other = new World();
            other.SpawnWith(-1, -1L, -1f);
        }
    }
}

namespace Ferrecs.Tests.Threads;

public sealed class SharedWorldTests : WorldTest
{
    [Fact]
    public void Two_threads_that_change_one_world_take_turns()
    {
        List<Entity>[] kept = [[], []];

        Concurrently.Run(2, thread =>
        {
            for (int index = 0; index < 5000; index++)
            {
                World.Spawn().Add(index).Add("doomed").Despawn();
                kept[thread].Add(World.Spawn().Add(index).Add<Tag>().Add($"{thread}/{index}").Remove<Tag>());
            }
        });

        Assert.Equal(10_000, World.Count);
        Assert.All(kept, (entities, thread) => Assert.All(entities, (entity, index) =>
            Assert.Equal((index, $"{thread}/{index}"), (entity.Ref<int>(), entity.Ref<string>()))));
    }

    [Fact]
    public void Threads_queue_changes_under_one_lock()
    {
        Entity[] entities = SpawnRange(4000);

        using (World.Lock())
        {
            Concurrently.Run(4, thread =>
                Array.ForEach(
                    entities[(thread * 1000)..((thread + 1) * 1000)], entity => entity.Add($"#{entity.Ref<int>()}")));
        }

        Assert.Equal(4000, World.Stream<int, string>().Count(row => row.Item3 == $"#{row.Item2}"));
    }

    [Fact]
    public void A_lock_can_be_released_on_another_thread()
    {
        World.WorldLock held = World.Lock();
        Entity entity = World.Spawn().Add(1);

        Concurrently.Run(1, _ => held.Dispose());

        Assert.Equal(1, entity.Ref<int>());
    }

    [Fact]
    public void Worlds_on_sixteen_threads_do_not_affect_each_other() => Concurrently.Run(16, thread =>
    {
        for (int round = 0; round < 20; round++)
        {
            using var world = new World(0);
            Entity target = world.Spawn();
            world.Template().Add(thread).Add(Link.With(Red)).Add<Likes>(target).Spawn(200);
            world.Stream<int>().Job((in EntityRef self, ref int number) => self.Add(new Holder(Blue, number)));
            target.Despawn();

            Assert.Equal(
                200, world.Query<Holder>().Has(Link.With(Red)).Stream().Count(row => row.Item2.Value == thread));
        }
    });
}

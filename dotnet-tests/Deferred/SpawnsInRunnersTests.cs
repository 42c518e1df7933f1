namespace Ferrecs.Tests.Deferred;

public sealed class SpawnsInRunnersTests : WorldTest
{
    [Fact]
    public void Spawning_into_the_running_archetype_loses_no_write_and_adds_no_visit()
    {
        using EntityTemplate template = World.Template().Add(0).Add("new");
        Entity[] originals = [World.SpawnWith(1, "old"), World.SpawnWith(2, "old")];

        World.Stream<int, string>().For((ref int number, ref string text) =>
        {
            template.Spawn(5000);
            (number, text) = (number + 10, "written");
        });

        Expect.InOrder(
            originals.Select(entity => (entity.Ref<int>(), entity.Ref<string>())), (11, "written"), (12, "written"));
        Assert.Equal(10_000, World.Stream<int, string>().Visited().Count(row => row == (0, "new")));
    }

    [Fact]
    public void The_memory_of_a_Raw_callback_stays_valid_and_the_column_is_whole_afterwards()
    {
        SpawnNumbers(1);
        List<int> lengths = [];

        Numbers.Raw(column =>
        {
            World.Template().Needs<int>().Spawn(5000, index => index);
            column.Span[0] = -1;
        });
        Numbers.Raw(column => lengths.Add(column.Length));

        Expect.InOrder(lengths, 5001);
        Assert.Equal(Enumerable.Range(-1, 5001), Numbers.Visited());
    }

    [Fact]
    public void Rows_spawned_in_a_runner_can_be_read_written_and_changed_at_once()
    {
        World.SpawnWith(-1, "first");
        var spawned = new Entity[3000];

        Numbers.For((ref int _) =>
        {
            for (int index = 0; index < spawned.Length; index++)
            {
                spawned[index] = World.SpawnWith(index, $"#{index}");
            }

            spawned[^1].Ref<int>() = 7;
            spawned[^1].Add<Tag>();
            spawned[^2].Despawn();
            Assert.Equal((3001, 3001, 3001), (Numbers.Count, Numbers.Visited().Count, Numbers.ToList().Count));
            Assert.Equal(spawned[^1], Numbers.Query[3000]);
        });

        Assert.Equal((7, "#2999", true), (spawned[^1].Ref<int>(), spawned[^1].Ref<string>(), spawned[^1].Has<Tag>()));
        Assert.All(
            spawned[..^2],
            (entity, index) => Assert.Equal((index, $"#{index}"), (entity.Ref<int>(), entity.Ref<string>())));
    }

    [Fact]
    public void A_new_matching_archetype_does_not_disturb_the_run_even_after_a_nested_one()
    {
        SpawnNumbers(1, 2, 3)[2].Add<Frozen>();
        Stream<int> stream = Numbers;
        List<int> visited = [];

        stream.For((in EntityRef self, ref int number) =>
        {
            visited.Add(number);
            if (number > 0)
            {
                World.Template().Add(0).Add<Likes>(self.Entity).Spawn();
                stream.Visited();
            }
        });

        Expect.InOrder(visited.Where(number => number > 0), 1, 2, 3);
        Assert.Equal(6, stream.Count);
    }

    [Fact]
    public void Spawning_past_the_worlds_capacity_keeps_the_running_entity_reachable()
    {
        using var world = new World(0);
        Entity entity = world.SpawnWith(1, 2f);

        world.Stream<int>().For((in EntityRef self, ref int _) =>
        {
            world.Template().Spawn(10_000);
            self.Ref<float>()++;
            Assert.Equal(entity, self.Entity);
        });

        Assert.Equal(3f, entity.Ref<float>());
    }
}

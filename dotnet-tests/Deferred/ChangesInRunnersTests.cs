namespace Ferrecs.Tests.Deferred;

public sealed class ChangesInRunnersTests : WorldTest
{
    [Fact]
    public void Alternating_spawns_and_queued_despawns_leave_only_the_survivor()
    {
        SpawnNumbers(1, 2);
        DespawnInFor(1);
        SpawnNumbers(3);
        DespawnInFor(2);

        Expect.InOrder(Numbers.Visited(), 3);

        void DespawnInFor(int doomed) =>
            Numbers.Where((in int number) => number == doomed).For((in EntityRef self, ref int _) => self.Despawn());
    }

    [Fact]
    public void Removing_then_despawning_leaves_the_other_changes_applied()
    {
        Entity[] entities = SpawnNumbers(1, 2);

        Numbers.For((in EntityRef self, ref int number) =>
        {
            self.Remove<int>().Add<Tag>();
            if (number == 1)
            {
                self.Despawn();
            }
        });

        Expect.InOrder(World.Query<Tag>().Not<int>().Compile(), entities[1]);
    }

    [Fact]
    public void A_write_after_a_queued_remove_lands_on_the_same_entity()
    {
        Entity[] entities = [.. SpawnNumbers(1, 2, 3).Select(entity => entity.Add<Tag>())];

        World.Stream<int, Tag>().For((in EntityRef self, ref int number, ref Tag _) =>
        {
            self.Remove<Tag>();
            number *= 10;
        });

        Expect.InOrder(entities.Select(entity => entity.Ref<int>()), 10, 20, 30);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Stream_Despawn_in_a_runner_is_queued_and_skips_the_dead(bool filtered)
    {
        SpawnRange(5);
        List<int> counts = [];

        Numbers.For((in EntityRef self, ref int number) =>
        {
            if (number == 0)
            {
                self.Despawn();
            }

            DespawnNumbers(filtered);
            counts.Add(World.Count);
        });

        Expect.InOrder(counts, 5, 5, 5, 5, 5);
        Assert.Equal(0, World.Count);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Stream_Despawn_under_a_bare_lock_is_immediate(bool filtered)
    {
        SpawnRange(5);
        using World.WorldLock held = World.Lock();

        DespawnNumbers(filtered);

        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void Stream_Despawn_under_a_bare_lock_reaches_rows_spawned_under_it()
    {
        Entity first = World.SpawnWith(0, "0");
        Entity holder = World.Spawn().Add<Likes>(first);

        using (World.Lock())
        {
            World.Template().Needs<int>().Needs<string>().Spawn(3000, index => (index + 1, $"{index + 1}"));
            Numbers.Where((in int number) => number % 2 == 0).Despawn();
            Assert.Equal((1500, false), (Numbers.Count, holder.Has<Likes>(Match.Any)));
        }

        Assert.Equal(1500, World.Stream<int, string>().Count(row => row.Item2 % 2 == 1 && row.Item3 == $"{row.Item2}"));
    }

    private void DespawnNumbers(bool filtered)
    {
        Action despawn = filtered ? Numbers.Where((in int _) => true).Despawn : Numbers.Despawn;
        despawn();
    }
}

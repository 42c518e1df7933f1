namespace Ferrecs.Tests.Deferred;

public sealed class TryDespawnTests : WorldTest
{
    [Fact]
    public void TryDespawn_is_true_once()
    {
        Entity entity = World.Spawn();

        Expect.InOrder(
            [entity.TryDespawn(), entity.Alive, entity.TryDespawn(), entity.IsDespawning], true, false, false, false);
    }

    [Fact]
    public void TryDespawn_is_false_for_a_handle_without_a_world()
    {
        Entity entity = World.Spawn();

        World.Dispose();

        Assert.False(entity.TryDespawn() || default(Entity).TryDespawn());
    }

    [Fact]
    public void Only_the_first_of_two_hits_in_a_runner_counts_and_later_changes_are_skipped()
    {
        Entity enemy = World.Spawn().Add<Health>();
        SpawnNumbers(1, 2);
        List<(bool, bool, bool)> hits = [];

        Numbers.For((ref int _) =>
        {
            hits.Add((enemy.IsDespawning, enemy.TryDespawn(), enemy.Alive));
            enemy.Add("hit").Remove<Tag>();
        });

        Expect.InOrder(hits, (false, true, true), (true, false, true));
        Assert.False(enemy.Alive);
    }

    [Fact]
    public void TryDespawn_after_a_queued_Despawn_is_false()
    {
        SpawnNumbers(1);

        Numbers.For((in EntityRef self, ref int _) =>
        {
            self.Despawn();
            Assert.False(self.TryDespawn());
        });

        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void TryDespawn_does_not_fail_the_flush_when_a_bulk_despawn_gets_there_first()
    {
        Entity entity = World.Spawn().Add(1);

        using (World.Lock())
        {
            World.DespawnAllWith<int>();
            entity.TryDespawn();
        }

        Assert.False(entity.Alive);
    }

    [Fact]
    public void A_successor_is_not_marked_as_despawning()
    {
        using var world = new World(0);
        using (world.Lock())
        {
            world.Spawn().TryDespawn();
        }

        Entity successor = world.Spawn();

        Assert.Equal((false, true), (successor.IsDespawning, successor.TryDespawn()));
    }
}

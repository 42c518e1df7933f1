namespace Ferrecs.Tests.Hierarchy;

public sealed class SubtreeActivityTests : WorldTest
{
    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void A_subtree_is_what_the_earlier_changes_have_made_it_and_observers_hear_of_each(bool locked)
    {
        Entity[] all = SpawnRange(5);
        all[2].ChildOf(all[1].ChildOf(all[0])).IsActive = false;
        List<string> heard = [];
        World.OnAdd((Entity entity, Entity _, in Disabled _) => heard.Add($"off{entity.Read<int>()}"));
        World.OnRemove((Entity entity, Entity _, in Disabled _) => heard.Add($"on{entity.Read<int>()}"));

        using (locked ? World.Lock() : default)
        {
            all[3].ChildOf(all[1]);
            all[0].SetSubtreeActive(false);
            all[4].ChildOf(all[0]);
            all[1].SetSubtreeActive(true);
        }

        Assert.Equal("off0 off1 off3 on1 on2 on3", string.Join(' ', heard));
        Assert.Equal([false, true, true, true, true], all.Select(entity => entity.IsActive));
    }

    [Fact]
    public void A_dead_root_is_refused_and_still_knows_its_world()
    {
        Entity dead = SpawnDead();

        Assert.Throws<ObjectDisposedException>(() => dead.SetSubtreeActive(false));
        Assert.Same(World, dead.World);
        Assert.Throws<InvalidOperationException>(() => default(Entity).World);
    }
}

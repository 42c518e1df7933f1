namespace Ferrecs.Tests.Relations;

public sealed class SourceTests : WorldTest
{
    [Fact]
    public void Sources_have_that_relation_to_that_target_and_come_by_index()
    {
        Entity[] all = SpawnRange(6);
        Entity target = all[0];
        all[3].Add<Tag>().Add<Likes>(target).IsActive = false;
        all[1].Add<Likes>(target).Add<Likes>(all[2]);
        all[2].Add<Health>(target).Add<Likes>();
        all[4].Add<Likes>(target).Add<Abstract>();

        Assert.Equal([all[1], all[3]], target.Sources<Likes>());
        Assert.Empty(all[5].Sources<Likes>());
        Allocations.None(() =>
        {
            foreach (Entity source in target.Sources<Likes>())
            {
                source.Ref<int>()++;
            }
        });
        target.Add<Abstract>();
        Assert.Equal([all[1], all[3], all[4]], target.Sources<Likes>());
    }

    [Fact]
    public void A_loop_over_sources_may_despawn_them_and_a_restore_brings_them_back()
    {
        Entity target = World.Spawn();
        Entity[] sources = [.. SpawnRange(5).Select(source => source.Add<Likes>(target))];
        using WorldSnapshot snapshot = World.Snapshot();

        foreach (Entity source in target.Sources<Likes>())
        {
            source.Despawn();
        }

        Assert.Empty(target.Sources<Likes>());
        World.Restore(snapshot);
        Assert.Equal(sources, target.Sources<Likes>());
        Assert.Throws<ObjectDisposedException>(() => SpawnDead().Sources<Likes>());
    }
}

namespace Ferrecs.Tests.Worlds;

[Collection(nameof(RunsAlone))]
public sealed class WorldLimitTests
{
    [Fact]
    public void The_256th_world_is_refused_until_one_is_disposed()
    {
        List<World> worlds = [];
        try
        {
            while (worlds.Count < 255)
            {
                worlds.Add(new World(0));
            }

            Expect.Invalid(() => worlds.Add(new World(0)), "255");
            Entity stale = worlds[100].Spawn();
            worlds[100].Dispose();
            worlds.Add(new World(0));
            Entity fresh = worlds[^1].Spawn();

            Assert.Equal((false, true), (stale.Alive, fresh.Alive));
            Assert.NotEqual(stale, fresh);
        }
        finally
        {
            worlds.ForEach(world => world.Dispose());
        }
    }

    [Fact]
    public void A_handle_stays_dead_while_its_world_slot_is_reused()
    {
        Entity stale;
        using (var first = new World(0))
        {
            stale = first.Spawn();
        }

        for (int round = 0; round < 1000; round++)
        {
            using var world = new World(0);
            world.Spawn();
            Assert.False(stale.Alive);
        }
    }

    [Fact]
    public void A_refused_constructor_call_takes_no_slot()
    {
        for (int round = 0; round < 300; round++)
        {
            Assert.Throws<ArgumentOutOfRangeException>(() => new World(-1));
        }
    }
}

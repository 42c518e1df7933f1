namespace Ferrecs.Tests.Worlds;

/// <summary>
/// A new thread often gets the stack of one that has ended, and with it the bias of that one's worlds.
/// </summary>
public sealed class ThreadSuccessionTests
{
    [Fact]
    public void Threads_that_outlive_a_worlds_first_thread_still_take_turns()
    {
        World? world = null;
        Concurrently.Run(1, _ => (world = new World()).SpawnWith(new Position(0)));
        using (world)
        {
            for (int round = 0; round < 20; round++)
            {
                Concurrently.Run(1 + round % 3, _ =>
                {
                    for (int n = 0; n < 1_000; n++)
                    {
                        world!.SpawnWith(new Position(n), "text").Add(new Health(n)).Despawn();
                    }
                });
            }

            Assert.Equal(1, world!.Count);
            Invariants.Check(world);
        }
    }
}

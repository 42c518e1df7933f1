namespace Ferrecs.Tests.Hierarchy;

public sealed class HierarchyScaleTests : WorldTest
{
    [Fact]
    public void A_hundred_thousand_parents_add_no_archetype_and_move_no_row()
    {
        var entities = new Entity[200_000];
        World.Template().Add(1).Spawn(entities);
        string archetypes = World.DebugString();

        for (int index = 0; index < entities.Length; index += 2)
        {
            entities[index].ChildOf(entities[index + 1]);
        }

        Assert.Equal(archetypes, World.DebugString());
        Assert.True(entities.SequenceEqual(World));
    }

    /// <summary>Recursion would overflow the stack here, and a quadratic step would take hours.</summary>
    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public void A_chain_a_million_deep_builds_cascades_and_despawns_on_a_small_stack(bool fromTheRoot)
    {
        var chain = new Entity[1_000_000];
        World.Template().Add(1).Add(0L).Spawn(chain);
        Exception? failure = null;
        var thread = new Thread(() => failure = Record.Exception(Exercise), maxStackSize: 256 * 1024);

        thread.Start();
        thread.Join();

        Assert.Null(failure);
        Assert.Equal(0, World.Count);

        void Exercise()
        {
            for (int step = 1; step < chain.Length; step++)
            {
                int depth = fromTheRoot ? step : chain.Length - step;
                chain[depth].ChildOf(chain[depth - 1]);
            }

            World.Stream<int, long>().Cascade(0, (in long parent, in int local, ref long sum) => sum = parent + local);
            Assert.Equal((1_000_000, 999_999), (chain[^1].Read<long>(), chain[0].Descendants.Count()));
            chain[0].Despawn();
        }
    }
}

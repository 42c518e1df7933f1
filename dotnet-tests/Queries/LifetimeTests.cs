namespace Ferrecs.Tests.Queries;

public sealed class LifetimeTests : WorldTest
{
    [Fact]
    public void A_disposed_query_that_a_finalizer_hands_on_still_names_its_own_entities()
    {
        (Entity number, Entity bystander) = (World.SpawnWith(1), World.SpawnWith(1f));
        Query? inherited = null;
        Heap.Isolated(() =>
        {
            using Query query = World.Query<int>().Compile();
            _ = new Will(() => inherited = query);
        });
        Heap.Compact();
        World.GC();
        World.Query<float>().Compile();

        inherited!.Despawn();

        Assert.Equal((false, true), (number.Alive, bystander.Alive));
    }

    private sealed class Will(Action execute)
    {
        ~Will() => execute();
    }
}

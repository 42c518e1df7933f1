namespace Ferrecs.Tests.Bulk;

public sealed class BulkDespawnTests : WorldTest
{
    [Fact]
    public void Query_Despawn_catches_entities_that_enter_it_when_their_target_dies()
    {
        Entity[] chain = SpawnRange(4);
        Entity outsider = World.Spawn().Add<Likes>(chain[0]);
        for (int index = 1; index < chain.Length; index++)
        {
            chain[index].Add<Likes>(chain[index - 1]);
        }

        World.Query<int>().Not<Likes>(Match.Entity).Compile().Despawn();

        Expect.InOrder(World, outsider);
    }

    [Fact]
    public void Query_Despawn_catches_entities_that_move_between_its_archetypes()
    {
        Entity[] ring = SpawnRange(10);
        Array.ForEach(ring, entity => entity.Add<Likes>(entity).Add<Likes>(ring[(entity.Ref<int>() + 3) % 10]));

        Numbers.Query.Despawn();

        Assert.Equal(0, World.Count);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void DespawnAllWith_takes_each_holder_once(bool deferred)
    {
        Entity target = World.Spawn().Add(1);
        World.Spawn().Add(2, target).Add(3, World.Spawn().Add(4, target));

        using (deferred ? World.Lock() : (IDisposable?)null)
        {
            World.DespawnAllWith<int>(match: Match.Entity);
            World.DespawnAllWith<Health>();
        }

        Expect.InOrder(World, target);
    }

    [Fact]
    public void DespawnAll_spares_what_the_predicate_keeps()
    {
        Entity[] entities = SpawnRange(4);
        World.Spawn();

        World.DespawnAll(entity => entity.Has<int>() && entity.Ref<int>() >= 2);
        Expect.InAnyOrder(World, entities[2], entities[3]);
        World.DespawnAll();

        Assert.Equal(0, World.Count);
    }
}

namespace Ferrecs.Tests.Deferred;

public sealed class FailedChangeTests : WorldTest
{
    [Theory]
    [InlineData("add twice", typeof(InvalidOperationException))]
    [InlineData("add what is there, then remove it", typeof(InvalidOperationException))]
    [InlineData("remove what is absent", typeof(InvalidOperationException))]
    [InlineData("despawn twice", typeof(ObjectDisposedException))]
    [InlineData("add after despawn", typeof(ObjectDisposedException))]
    [InlineData("remove after despawn", typeof(ObjectDisposedException))]
    public void The_unlock_applies_the_rest_and_then_throws_the_failure(string mistake, Type expected)
    {
        Entity[] entities = SpawnNumbers(1, 2);
        Entity entity = entities[0];
        World.WorldLock held = World.Lock();
        _ = mistake switch
        {
            "add twice" => entity.Add("one").Add("two"),
            "add what is there, then remove it" => entity.Add(5).Remove<int>(),
            "remove what is absent" => entity.Remove<Tag>(),
            "despawn twice" => Despawned(Despawned(entity)),
            "add after despawn" => Despawned(entity).Add("late"),
            _ => Despawned(entity).Remove<int>(),
        };
        entities[1].Add("applied");

        Exception failure = Assert.Throws(expected, held.Dispose);

        Assert.Contains(entity.ToString(), failure.Message, StringComparison.Ordinal);
        Assert.Equal("applied", entities[1].Ref<string>());
        Expect.Unlocked(World);
    }

    [Fact]
    public void The_first_of_several_failures_comes_out_of_the_runner()
    {
        SpawnNumbers(1);

        Expect.Invalid(
            () => Numbers.For((in EntityRef self, ref int _) => Despawned(self.Remove<Health>()).Add<Tag>()),
            nameof(Health));

        Assert.Equal(0, World.Count);
    }

    [Fact]
    public void The_callbacks_own_exception_wins_over_a_failed_change()
    {
        Entity entity = World.Spawn().Add(1);

        Assert.Throws<FormatException>(() => Numbers.For((ref int _) =>
        {
            entity.Remove<Health>().Add<Tag>();
            throw new FormatException();
        }));

        Assert.True(entity.Has<Tag>());
        Assert.Null(Record.Exception(World.Lock().Dispose));
    }

    [Fact]
    public void A_failed_AddAll_adds_none_of_its_components()
    {
        Entity entity = World.Spawn().Add(1);
        World.WorldLock held = World.Lock();
        entity.AddAll("dropped", 2).Add(Red);

        Expect.Invalid(held.Dispose);

        Assert.Equal((false, 1, Red), (entity.Has<string>(), entity.Ref<int>(), entity.Ref<Team>()));
    }

    private static Entity Despawned(Entity entity)
    {
        entity.Despawn();
        return entity;
    }
}

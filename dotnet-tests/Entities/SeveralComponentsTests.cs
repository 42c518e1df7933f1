namespace Ferrecs.Tests.Entities;

public sealed class SeveralComponentsTests : WorldTest
{
    private static readonly object[] Values = [1, 2f, "3", 4L, new Tag(), 6d, '7', new Holder("8")];

    [Fact]
    public void SpawnWith_takes_one_to_eight_components()
    {
        Entity[] entities =
        [
            World.SpawnWith(1),
            World.SpawnWith(1, 2f),
            World.SpawnWith(1, 2f, "3"),
            World.SpawnWith(1, 2f, "3", 4L),
            World.SpawnWith(1, 2f, "3", 4L, new Tag()),
            World.SpawnWith(1, 2f, "3", 4L, new Tag(), 6d),
            World.SpawnWith(1, 2f, "3", 4L, new Tag(), 6d, '7'),
            World.SpawnWith(1, 2f, "3", 4L, new Tag(), 6d, '7', new Holder("8")),
        ];

        Assert.All(entities, (entity, index) => HoldsFirst(index + 1, entity));
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void AddAll_and_RemoveAll_take_two_to_eight_components(bool deferred)
    {
        Entity[] entities = [.. Enumerable.Range(0, 7).Select(_ => World.Spawn())];

        using (deferred ? World.Lock() : (IDisposable?)null)
        {
            entities[0].AddAll(1, 2f);
            entities[1].AddAll(1, 2f, "3");
            entities[2].AddAll(1, 2f, "3", 4L);
            entities[3].AddAll(1, 2f, "3", 4L, new Tag());
            entities[4].AddAll(1, 2f, "3", 4L, new Tag(), 6d);
            entities[5].AddAll(1, 2f, "3", 4L, new Tag(), 6d, '7');
            entities[6].AddAll(1, 2f, "3", 4L, new Tag(), 6d, '7', new Holder("8"));
        }

        Assert.All(entities, (entity, index) => HoldsFirst(index + 2, entity));

        using (deferred ? World.Lock() : (IDisposable?)null)
        {
            entities[0].RemoveAll<int, float>();
            entities[1].RemoveAll<int, float, string>();
            entities[2].RemoveAll<int, float, string, long>();
            entities[3].RemoveAll<int, float, string, long, Tag>();
            entities[4].RemoveAll<int, float, string, long, Tag, double>();
            entities[5].RemoveAll<int, float, string, long, Tag, double, char>();
            entities[6].RemoveAll<int, float, string, long, Tag, double, char, Holder>();
        }

        Assert.All(entities, entity => Assert.Empty(entity.Components));
    }

    [Fact]
    public void A_conflict_anywhere_changes_nothing_even_across_aspects()
    {
        World.AddAspect("hot", typeof(Position));
        Entity entity = World.Spawn().Add(1);

        Expect.Invalid(() => entity.AddAll(new Position(2), 2f, 3), nameof(Int32));
        Expect.Invalid(() => entity.AddAll(2f, 3f), nameof(Single));
        Expect.Invalid(() => entity.RemoveAll<int, Position>(), nameof(Position));
        Expect.Invalid(() => World.SpawnWith(1, 2), nameof(Int32));

        HoldsFirst(1, entity);
        Assert.Equal(1, World.Count);
    }

    [Fact]
    public void RemoveAll_can_allow_missing_components() =>
        HoldsFirst(1, World.SpawnWith(1, 2f).RemoveAll<float, Tag>(mode: RemoveConflict.Allow));

    [Fact]
    public void One_move_creates_no_archetype_in_between()
    {
        World.SpawnWith(1, 2f).AddAll(3L, 4d);

        Assert.False(World.Query<int>().Not<float>().Compile().Contains<int>());
        Assert.False(World.Query<long>().Not<double>().Compile().Contains<long>());
    }

    [Fact]
    public void SpawnWith_is_immediate_under_a_lock()
    {
        using World.WorldLock held = World.Lock();

        HoldsFirst(3, World.SpawnWith(1, 2f, "3"));
    }

    private static void HoldsFirst(int count, Entity entity)
    {
        Assert.Equal(count, entity.Components.Count);
        Assert.All(Values[..count], value => Assert.Equal(value, entity.Get(value.GetType())));
    }
}

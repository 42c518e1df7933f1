namespace Ferrecs.Tests.Bulk;

public sealed class TruncateTests : WorldTest
{
    [Theory]
    [InlineData(Query.TruncateMode.Proportional, 40, new[] { 10, 30 }, new[] { 10, 30 })]
    [InlineData(Query.TruncateMode.Proportional, 20, new[] { 10, 30 }, new[] { 5, 15 })]
    [InlineData(Query.TruncateMode.Proportional, 8, new[] { 1, 3, 5, 7 }, new[] { 1, 1, 3, 3 })]
    [InlineData(Query.TruncateMode.Proportional, 2, new[] { 1, 1, 1, 1 }, new[] { 1, 0, 1, 0 })]
    [InlineData(Query.TruncateMode.Proportional, 3, new[] { 3, 3 }, new[] { 2, 1 })]
    [InlineData(Query.TruncateMode.PerArchetype, 12, new[] { 10, 30 }, new[] { 10, 12 })]
    [InlineData(Query.TruncateMode.PerArchetype, 0, new[] { 10, 30 }, new[] { 0, 0 })]
    public void Each_archetype_keeps_its_first_rows(Query.TruncateMode mode, int limit, int[] sizes, int[] kept)
    {
        Entity[][] groups = SpawnArchetypes(sizes);

        Numbers.Truncate(limit, mode);

        Assert.All(groups, (group, index) => Expect.InOrder(group.Where(entity => entity.Alive), group[..kept[index]]));
    }

    [Theory]
    [InlineData(2, new[] { 1, 1, 1, 1 })]
    [InlineData(3, new[] { 3, 3 })]
    [InlineData(17, new[] { 1, 50, 2, 7 })]
    [InlineData(0, new[] { 4 })]
    public void Exactly_the_limit_is_left(int limit, int[] sizes)
    {
        SpawnArchetypes(sizes);

        Numbers.Truncate(limit);

        Assert.Equal(limit, Numbers.Count);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public void Descendants_and_holders_that_go_along_count_towards_the_limit(bool observed)
    {
        for (int seed = 0; seed < 200; seed++)
        {
            var random = new Random(seed);
            using var world = new World();
            world.ConfigureRelation<Likes>(RelationCleanup.Despawn);
            List<Entity> spawned = [];
            for (int n = 0; n < 40; n++)
            {
                Entity entity = random.Next(4) == 0 ? world.Spawn() : world.SpawnWith(n);
                _ = random.Next(2) == 0 ? entity.Add<Tag>() : entity;
                _ = n > 0 && random.Next(2) == 0 ? entity.ChildOf(spawned[random.Next(n)]) : entity;
                spawned.Add(n > 0 && random.Next(2) == 0 ? entity.Add<Likes>(spawned[random.Next(n)]) : entity);
            }

            Stream<int> numbers = world.Stream<int>();
            (int before, int limit, int removals) = (numbers.Count, random.Next(numbers.Count), 0);
            _ = observed ? world.OnRemove((Entity _, Entity _, in int _) => removals++) : null;

            numbers.Truncate(limit);

            Assert.Equal((seed, limit, observed ? before - limit : 0), (seed, numbers.Count, removals));
        }
    }

    [Fact]
    public void Families_go_whole_where_that_keeps_the_shares()
    {
        Entity[] parents = SpawnRange(10);
        Array.ForEach([.. parents, .. parents, .. parents], parent => World.SpawnWith(0, new Tag()).ChildOf(parent));

        Numbers.Truncate(20);

        Expect.InOrder(parents.Where(parent => parent.Alive).Select(parent => parent.Children.Count()), 3, 3, 3, 3, 3);
    }

    [Theory]
    [InlineData(0, 3, 2)]
    [InlineData(1, 4, 4)]
    [InlineData(1, 3, 3)]
    public void Entities_that_can_only_go_together_do_so(int singles, int limit, int left)
    {
        World.ConfigureRelation<Likes>(RelationCleanup.Despawn);
        SpawnRange(singles);
        foreach (Entity[] pair in SpawnRange(6).Chunk(2))
        {
            pair[0].Add<Likes>(pair[1].Add<Likes>(pair[0]));
        }

        Numbers.Truncate(limit);

        Assert.Equal(left, Numbers.Count);
    }

    [Fact]
    public void A_holder_that_would_stop_matching_counts_too()
    {
        Entity last = World.Spawn();
        for (int n = 0; n < 10; n++)
        {
            last = World.Spawn().Add<Likes>(last);
        }

        Query holders = World.Query<Likes>(Match.Entity).Compile();
        holders.Truncate(6);

        Assert.Equal(6, holders.Count);
    }

    [Fact]
    public void A_long_chain_of_children_is_cut_from_its_end()
    {
        Entity[] chain = SpawnRange(50_000);
        for (int n = chain.Length - 1; n > 0; n--)
        {
            chain[n - 1].ChildOf(chain[n]);
        }

        Numbers.Truncate(10);

        Expect.InOrder(chain.Where(entity => entity.Alive), chain[^10..]);
    }

    private Entity[][] SpawnArchetypes(int[] sizes) =>
    [
        .. sizes.Select(size =>
        {
            var group = new Entity[size];
            World.Template().Add(0).Add<Likes>(World.Spawn()).Spawn(group);
            return group;
        }),
    ];
}

namespace Ferrecs.Tests.Bulk;

public sealed class TruncateTests : WorldTest
{
    [Theory]
    [InlineData(Query.TruncateMode.Proportional, 40, new[] { 10, 30 }, new[] { 10, 30 })]
    [InlineData(Query.TruncateMode.Proportional, 20, new[] { 10, 30 }, new[] { 5, 15 })]
    [InlineData(Query.TruncateMode.Proportional, 8, new[] { 1, 3, 5, 7 }, new[] { 0, 2, 2, 4 })]
    [InlineData(Query.TruncateMode.Proportional, 2, new[] { 1, 1, 1, 1 }, new[] { 0, 0, 0, 0 })]
    [InlineData(Query.TruncateMode.Proportional, 3, new[] { 3, 3 }, new[] { 2, 2 })]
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
    public void Exact_leaves_exactly_the_limit(int limit, int[] sizes)
    {
        SpawnArchetypes(sizes);

        Numbers.Truncate(limit, Query.TruncateMode.Exact);

        Assert.Equal(limit, Numbers.Count);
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

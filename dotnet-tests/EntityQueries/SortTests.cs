namespace Ferrecs.Tests.EntityQueries;

public sealed class SortTests : WorldTest
{
    [Fact]
    public void Every_sorted_page_equals_that_of_LINQ_ties_included()
    {
        var random = new Random(3);
        for (int n = 0; n < 200; n++)
        {
            World.Spawn().Add(random.Next(6)).Add($"{random.Next(4)}").Add(random.Next(9) == 0 ? float.NaN : n % 3)
                .AddTag($"{n % 3}");
        }

        IReadOnlyList<Entity> all = World.Query().Execute();
        int[] sizes = [-1, 0, 1, 2, 7, 199, 200, 201, int.MaxValue];
        (Func<EntityQuery, EntityQuery> Sort, IEnumerable<Entity> Expected)[] sorts =
        [
            (q => q, all),
            (q => q.Where(_ => true), all),
            (q => q.OrderBy(Number), all.OrderBy(Number)),
            (q => q.OrderByDescending(Real), all.OrderByDescending(Real)),
            (q => q.OrderBy(Number).ThenByDescending(Text), all.OrderBy(Number).ThenByDescending(Text)),
            (q => q.OrderByDescending(Text).ThenBy(Real).ThenBy(Number),
                all.OrderByDescending(Text).ThenBy(Real).ThenBy(Number)),
        ];

        foreach (var (sort, sorted) in sorts)
        {
            EntityQuery query = sort(World.Query());
            foreach ((int skip, int take) in sizes.SelectMany(skip => sizes.Select(take => (skip, take))))
            {
                List<Entity> expected = [.. sorted.Skip(skip).Take(take)];
                Assert.Equal(expected, query.Skip(skip).Take(take).Execute());
                Assert.Equal((expected.Count, expected.Count > 0), (query.Count(), query.Any()));
                Assert.Equal(expected.Count > 0 ? expected[0] : (Entity?)null, query.First());
            }
        }

        static int Number(Entity entity) => entity.Ref<int>();
        static float Real(Entity entity) => entity.Ref<float>();
        static string Text(Entity entity) => entity.Ref<string>();
    }

    [Theory]
    [InlineData(3)]
    [InlineData(int.MaxValue)]
    public void Each_selector_is_called_at_most_once_for_an_entity(int take)
    {
        SpawnRange(100);
        List<Entity> first = [], second = [];

        World.Query().OrderBy(e => Note(first, e) % 5).ThenByDescending(e => Note(second, e)).Take(take).Execute();

        Assert.Equal((100, 100), (first.Count, first.Distinct().Count()));
        Assert.Equal(second.Count, second.Distinct().Count());

        static int Note(List<Entity> log, Entity entity)
        {
            log.Add(entity);
            return entity.Ref<int>();
        }
    }

    [Fact]
    public void The_top_few_take_memory_for_only_those()
    {
        World.Template().Add(1).Spawn(100_000);
        World.Query().OrderBy(e => e).Take(10).Execute();

        long before = GC.GetAllocatedBytesForCurrentThread();
        World.Query().OrderByDescending(e => e).Take(10).Execute();

        Assert.InRange(GC.GetAllocatedBytesForCurrentThread() - before, 0, 20_000);
    }

    [Fact]
    public void OrderBy_discards_earlier_keys_and_ThenBy_needs_one()
    {
        Entity[] numbers = SpawnRange(3);

        Expect.InOrder(World.Query().OrderByDescending(e => e.Ref<int>()).OrderBy(_ => 0).Execute(), numbers);
        Expect.Invalid(() => World.Query().ThenBy(e => e), "OrderBy");
        Expect.Invalid(() => World.Query().ThenByDescending(e => e), "OrderBy");
    }
}

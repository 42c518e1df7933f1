using System.Numerics;
using Ferrecs.Spatial;

namespace Ferrecs.Tests.EntityQueries;

public sealed class CachedQueryTests : WorldTest
{
    [Fact]
    public void It_follows_archetypes_that_are_created_and_collected()
    {
        CachedEntityQuery<int> query = World.CreateCachedQuery<int>().WithoutBehavior<Legs>().Build();
        Assert.Null(query.First());

        Entity first = World.Spawn().Add(1).Add<Tag>();
        Assert.Equal(first, query.First());
        first.Despawn();
        World.GC();
        World.Spawn().Add(2).AddBehavior<Legs>();
        Entity last = World.Spawn().Add(3).Add<Frozen>();

        Expect.InOrder(query.Execute(), last);
        Assert.Equal((1, true), (query.Count(), query.Any()));
    }

    [Fact]
    public void It_follows_its_type_into_an_aspect_as_a_stored_query_does()
    {
        CachedEntityQuery<Health> cached = World.CreateCachedQuery<Health>().Build();
        EntityQuery stored = World.Query().With<Health>();
        Assert.False(cached.Any() || stored.Any());

        World.AddAspect("body", typeof(Health));
        Entity entity = World.Spawn().Add(new Health(1));

        Assert.Equal((entity, entity), (cached.First(), stored.First()));
    }

    [Fact]
    public void Build_copies_the_filters()
    {
        SpawnRange(5);
        CachedEntityQueryBuilder<int> builder = World.CreateCachedQuery<int>();
        CachedEntityQuery<int> before = builder.Build();

        CachedEntityQuery<int> after = builder.WithComponentFilter<int>(n => n < 2).Build();

        Assert.Equal((5, 2), (before.Count(), after.Count()));
    }

    [Fact]
    public void A_component_filter_requires_its_type_and_is_tested_on_every_run()
    {
        Entity entity = SpawnRange(2)[0].Add(new Health(0));
        CachedEntityQuery<int> query = World.CreateCachedQuery<int>().WithComponentFilter<Health>(h => h.Value > 0)
            .Build();
        Assert.False(query.Any());

        entity.Ref<Health>().Value = 1;

        Expect.InOrder(query.Execute(), entity);
    }

    [Fact]
    public void ForEach_skips_entities_that_its_action_spawns_or_makes_match()
    {
        Entity[] numbers = SpawnNumbers(0, 0, 5);
        numbers[1].Add<Tag>();
        (int all, int small) = (0, 0);

        World.CreateCachedQuery<int>().WithComponentFilter<int>(n => n == 0).Build()
            .ForEach((Entity _, ref int _) => numbers[2].Ref<int>() = 0 * small++);
        World.CreateCachedQuery<int>().Build().ForEach((Entity _, ref int _) =>
        {
            World.Template().Add(0).Spawn(1).Add<Tag>().Spawn(1);
            all++;
        });

        Assert.Equal((3, 2), (all, small));
    }

    [Theory]
    [InlineData(1)]
    [InlineData(4)]
    public void ForEachParallel_visits_each_match_once_and_defers_its_changes(int threads)
    {
        using var world = new World { ThreadCount = threads };
        world.Template().Add(0).Spawn(50_000).Add<Tag>().Spawn(30_000);
        int next = 0;
        world.Stream<int>().For((ref int n) => n = next++);

        world.CreateCachedQuery<int>().WithComponentFilter<int>(Chosen).Build()
            .ForEachParallel((Entity e, ref int n) => e.Add(new Health(n)));

        Assert.Equal(
            Enumerable.Range(0, 80_000).Where(Chosen), world.Stream<Health>().Select(row => row.Item2.Value).Order());
        Assert.All(world.Stream<int, Health>(), row => Assert.Equal(row.Item2, row.Item3.Value));

        static bool Chosen(int n) => n < 9_000 || n % 7 == 0;
    }

    [Fact]
    public void ForEachParallel_wraps_what_its_action_throws()
    {
        SpawnRange(1);
        CachedEntityQuery<int> query = World.CreateCachedQuery<int>().Build();

        Assert.Throws<AggregateException>(() => query.ForEachParallel((Entity _, ref int _) => World.Spawn()));
        Expect.Unlocked(World);
    }

    [Fact]
    public void Its_spatial_filters_can_be_aimed_anew_but_not_added()
    {
        Entity far = World.Spawn().Add(new TransformComponent { Position = new(10, 0) });
        var round = World.CreateCachedQuery<TransformComponent>().WithinRadius(new(0, 0), 1).Build();
        var square = World.CreateCachedQuery<TransformComponent>().WithinBounds(new Rectangle(0, 0, 1, 1)).Build();
        Assert.False(round.Any() || square.Any());

        round.SetRadius(new Vector2(9, 0), 1);
        square.SetBounds(Vector2.Zero, new Vector2(10, 0));

        Expect.Invalid(() => round.SetBounds(Vector2.Zero, Vector2.One), "WithinBounds");
        Expect.Invalid(() => square.SetRadius(Vector2.Zero, 1), "WithinRadius");
        Expect.Invalid(() => round.SetRadius(Vector3.Zero, 1), "3D");
        Assert.Throws<ArgumentOutOfRangeException>(() => round.SetRadius(Vector2.Zero, -1));
        Assert.Equal((far, far), (round.First(), square.First()));
    }

    [Fact]
    public void It_is_unusable_once_it_or_its_world_is_disposed()
    {
        CachedEntityQuery<int> disposed = World.CreateCachedQuery<int>().Build(),
        twin = World.CreateCachedQuery<int>().Build();

        disposed.Dispose();
        disposed.Dispose();

        Expect.Disposed(() => disposed.Count());
        Assert.Equal(0, twin.Count());
        World.Dispose();
        Expect.EachThrows<ObjectDisposedException>(
            () => twin.Count(), () => twin.ForEach((Entity _, ref int _) => { }), () => World.Query().Count());
    }

    [Fact]
    public void Null_delegates_are_refused() => Expect.EachThrows<ArgumentNullException>(
        () => World.CreateCachedQuery<int>().WithComponentFilter<int>(null!),
        () => World.CreateCachedQuery<int>().Build().ForEach(null!),
        () => World.CreateCachedQuery<int>().Build().ForEachParallel(null!),
        () => World.CreateCachedQuery<string>().Build().ForEach((Action<Entity, string>)null!));
}

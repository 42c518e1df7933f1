using System.Numerics;
using Ferrecs.Spatial;

namespace Ferrecs.Tests.EntityQueries;

[Collection(nameof(RunsAlone))]
public sealed class MemoryTests : WorldTest
{
    public MemoryTests()
    {
        for (int n = 0; n < 3000; n++)
        {
            World.Spawn().Add(n).Add(new Lamp(n % 7 > 0)).Add(new TransformComponent { Position = new(n % 60, n / 60) })
                .AddTag($"{n % 3}");
        }
    }

    [Fact]
    public void A_warm_cached_query_allocates_nothing()
    {
        World.Query().First()!.Value.SetEnabled<int>(false);
        var plain = World.CreateCachedQuery<TransformComponent>().WithoutTag("0").Build();
        var filtered = World.CreateCachedQuery<int, Lamp>().OnlyEnabled().WithoutBehavior<Legs>()
            .WithinRadius(new(0, 0), 1)
            .WithComponentFilter<int>(n => n % 2 == 0).Where(e => e.Alive).Build();
        List<Entity> results = [];

        Allocations.None(() =>
        {
            plain.ForEach(static (_, transform) => transform.Rotation++);
            filtered.SetRadius(new Vector2(30, 30), 20);
            filtered.ForEach(static (Entity _, ref int n, ref Lamp _) => n += 2);
            filtered.ForEachParallel(static (Entity _, ref int n, ref Lamp _) => n += 2);
            filtered.Execute(results);
            _ = (plain.Count(), filtered.Count(), filtered.First(), filtered.Any());
        });
        Assert.NotEmpty(results);
    }

    [Fact]
    public void A_stored_query_and_an_index_allocate_nothing_when_aimed_anew()
    {
        using SpatialIndex index = World.CreateSpatialIndex(5);
        EntityQuery scanned = World.Query().With<int>().OrderBy(e => e.Ref<int>() % 9).ThenBy(e => e.Ref<int>());
        EntityQuery indexed = scanned.Clone().UseIndex(index);
        List<Entity> results = [];

        Allocations.None(() =>
        {
            index.Rebuild();
            _ = (index.WithinRadius(new Vector2(9, 9), 5, stackalloc Entity[8]), index.Nearest(new Vector2(9, 9), 5));
            scanned.WithinRadius(new(30, 30), 20).Take(5)
                .ForEach(static (Entity _, ref Lamp lamp) => lamp.IsEnabled ^= true);
            indexed.WithinRadius(new(30, 30), 20).Execute(results);
        });
        Assert.NotEmpty(results);
    }

    [Fact]
    public void A_forgotten_cached_query_is_collected_with_its_closures()
    {
        WeakReference captured = Heap.Track(inventory =>
            World.CreateCachedQuery<int>().Where(_ => inventory.Gold > 0).Build()
                .ForEach((Entity _, ref int _) => inventory.Gold++));

        Assert.False(Heap.Survives(captured));
    }

    [Fact]
    public void A_forgotten_cached_query_lets_go_of_its_native_state()
    {
        // The world keeps a link's object for as long as the core has a query that names it.
        WeakReference linked = Heap.Track(
            inventory => World.CreateCachedQuery<int>().Not(Link.With(inventory)).Build().Count());

        Heap.Compact();
        World.GC();

        Assert.False(Heap.Survives(linked));
    }

    [Fact]
    public void A_hundred_thousand_undisposed_cached_queries_leave_no_memory_behind()
    {
        long before = GC.GetTotalMemory(forceFullCollection: true);

        Heap.Isolated(() =>
        {
            for (int n = 0; n < 100_000; n++)
            {
                Assert.Equal(1000, World.CreateCachedQuery<int>().WithTag($"{n % 3}").Build().Count());
            }
        });
        Heap.Compact();

        Assert.InRange(GC.GetTotalMemory(forceFullCollection: true) - before, long.MinValue, 400_000);
    }
}

using System.Numerics;
using Ferrecs.Spatial;

namespace Ferrecs.Tests.Spatial;

public sealed class NeighbourTests : WorldTest
{
    private readonly Entity[] _line;
    private readonly SpatialIndex _index;

    public NeighbourTests()
    {
        World.UsePosition<Vector2>();
        _line = [.. Enumerable.Range(0, 1000).Select(n => World.SpawnWith(new Vector2(n, 0), n))];
        _index = World.CreateSpatialIndex(1);
    }

    [Fact]
    public void The_k_nearest_come_in_order_with_their_positions()
    {
        (Entity[] found, Vector2[] places) = (new Entity[3], new Vector2[3]);
        _line[4].IsActive = false;

        Assert.Equal(3, _index.KNearest<Vector2>(new(5, 0), 9, found, places, except: _line[5]));

        Assert.Equal([_line[6], _line[3], _line[7]], found);
        Assert.Equal([new(6, 0), new(3, 0), new(7, 0)], places);
        Assert.Equal(2, _index.KNearest(Vector2.Zero, 1, found));
        Assert.Equal(_line[1], _index.Nearest(Vector2.Zero, 9, except: _line[0]));
        Assert.Throws<ArgumentException>(() => _index.KNearest<Vector2>(default, 1, found, new Vector2[2]));
    }

    [Fact]
    public void A_filter_reaches_past_any_number_of_refused_entities()
    {
        (Entity[] found, Vector2[] places) = (new Entity[2], new Vector2[2]);
        Func<Entity, bool> far = static entity => entity.Read<int>() >= 997;

        Assert.Equal(_line[997], _index.Nearest(Vector2.Zero, 5000, filter: far));
        Assert.Equal(default, _index.Nearest(Vector2.Zero, 996, filter: far));
        Assert.Equal(3, _index.WithinRadius<Vector2>(default, 5000, found, places, filter: far));
        Assert.Equal(found.Select(entity => entity.Read<Vector2>()), places);
        Assert.Equal(2, _index.WithinRadius<Vector2>(default, 5000, found, except: _line[998], filter: far));
        Assert.Equal([_line[997], _line[999]], found.Order());
        Allocations.None(() => _index.KNearest<Vector2>(new(990, 0), 20, found, places, filter: far));
    }

    [Fact]
    public void Each_pair_of_active_entities_comes_once()
    {
        Array.ForEach(_line[4..], entity => entity.Despawn());
        _line[0].IsActive = false;
        var pairs = new EntityPair[2];

        Assert.Equal(2, _index.PairsWithin(1, pairs));
        Assert.Equal([new(_line[1], _line[2]), new(_line[2], _line[3])], pairs.OrderBy(pair => pair.First));
        Assert.Equal(3, _index.PairsWithin(2, pairs));
        Assert.Throws<ArgumentOutOfRangeException>(() => _index.PairsWithin(float.NaN, pairs));
    }
}

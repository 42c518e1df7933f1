using System.Numerics;
using Ferrecs.Spatial;

namespace Ferrecs.Tests.Spatial;

public sealed class PositionTests : WorldTest
{
    [Fact]
    public void The_default_position_is_a_transforms()
    {
        Entity near = World.Spawn().Add(new TransformComponent { Position = new(3, 4) });
        World.Spawn().Add(new TransformComponent { Position = new(3, 4.001f) });
        World.Spawn().Add(new TransformComponent()).Ref<TransformComponent>() = null!;
        World.Spawn();

        Expect.InOrder(World.Query().WithinRadius(new(0, 0), 5).Execute(), near);
        Expect.InOrder(World.Query().WithinBounds(new Rectangle(1, 1, 2, 3)).Execute(), near);
        Assert.Equal(Vector2.One, new TransformComponent().Scale);
    }

    [Fact]
    public void A_position_may_be_a_whole_component_or_one_member()
    {
        Entity entity = World.Spawn().Add(new Place(new(1, 2, 3))).Add(new Body(7, new(4, 5), 8));

        World.UsePosition<Place>();
        Assert.Equal(entity, World.Query().WithinRadius(new Vector3(1, 2, 3), 0).First());
        World.UsePosition<Body>(nameof(Body.Centre));
        Assert.Equal(entity, World.Query().WithinRadius(new Pair(4, 5), 0).First());
    }

    [Fact]
    public void Cached_queries_and_indexes_keep_their_position_and_a_stored_query_follows_the_worlds()
    {
        World.Spawn().Add(1).Add(new TransformComponent()).Add(new Pair(9, 9));
        EntityQuery stored = World.Query().WithinRadius(Vector2.Zero, 1);
        CachedEntityQuery<int> cached = World.CreateCachedQuery<int>().WithinRadius(Vector2.Zero, 1).Build();
        using SpatialIndex index = World.CreateSpatialIndex(1);
        Assert.Equal(1, stored.Count());

        World.UsePosition<Pair>();
        index.Rebuild();

        Assert.Equal((0, 1), (stored.Count(), cached.Count()));
        Assert.Equal(1, stored.UseIndex(index).Count());
    }

    [Fact]
    public void A_repeated_spatial_filter_replaces_the_earlier_one_and_the_two_kinds_combine()
    {
        World.UsePosition<Pair>();
        Entity[] row = [.. Enumerable.Range(0, 6).Select(x => World.Spawn().Add(new Pair(x, 0)))];
        EntityQuery query = World.Query().WithinRadius(new(9, 9), 0).WithinBounds(new Rectangle(9, 9, 0, 0));

        query.WithinRadius(new(2, 0), 1).WithinBounds(new Rectangle(2, 0, 9, 0));

        Expect.InOrder(query.Execute(), row[2], row[3]);
    }

    [Fact]
    public void Anything_but_two_or_three_floats_is_refused()
    {
        Expect.Throws<ArgumentException>(() => World.UsePosition<Body>(), "Body", "two or three floats");
        Expect.Throws<ArgumentException>(() => World.UsePosition<Body>("Center"), "no field");
        Expect.EachThrows<ArgumentException>(
            () => World.UsePosition<float>(),
            () => World.UsePosition<Vector4>(),
            () => World.UsePosition<Body>(nameof(Body.Mass)),
            () => World.Query().WithinRadius((1, 2), 1),
            () => World.Query().WithinRadius((1d, 2d), 1),
            () => World.Query().WithinBounds(Vector4.Zero, Vector4.One));
    }

    [Fact]
    public void Mixing_2D_and_3D_fails_at_the_terminal_or_at_Build()
    {
        EntityQuery query = World.Query().WithinRadius(Vector3.Zero, 1);
        CachedEntityQueryBuilder<int> builder = World.CreateCachedQuery<int>().WithinBounds(Vector3.Zero, Vector3.One);

        Expect.Invalid(() => query.Count(), "TransformComponent.Position", "2D", "3D");
        Expect.Invalid(() => builder.Build(), "UsePosition");
        World.UsePosition<Place>();
        Assert.Equal(0, query.Count());
        Expect.Invalid(() => query.WithinBounds(default).Count(), "Place");
    }

    [Theory]
    [InlineData(-0.001f)]
    [InlineData(float.NaN)]
    [InlineData(float.NegativeInfinity)]
    public void A_negative_or_NaN_radius_is_refused(float radius)
    {
        using SpatialIndex index = World.CreateSpatialIndex(1);

        Expect.EachThrows<ArgumentOutOfRangeException>(
            () => World.Query().WithinRadius(Vector2.Zero, radius),
            () => World.CreateCachedQuery<int>().WithinRadius(Vector2.Zero, radius),
            () => index.WithinRadius(Vector2.Zero, radius, []),
            () => index.Nearest(Vector2.Zero, radius));
    }

    private record struct Place(Vector3 Value);

    private record struct Pair(float A, float B);

    private record struct Body(byte Kind, Vector2 Centre, double Mass);
}

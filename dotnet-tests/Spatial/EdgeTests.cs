using System.Numerics;
using Ferrecs.Spatial;

namespace Ferrecs.Tests.Spatial;

/// <summary>The SIMD scan and a fresh index against the rules, written out in scalar code.</summary>
public sealed class EdgeTests : WorldTest
{
    private static readonly float[] Coordinates =
        [0, -0f, 1, -1, 3, 4, 5, -12, 0.1f, 1e-30f, 2e19f, -float.MaxValue, float.PositiveInfinity,
            float.NegativeInfinity, float.NaN];

    private static readonly float[] Radii = [0, 1e-30f, 0.1f, 1, 5, 13, 2e19f, float.MaxValue, float.PositiveInfinity];

    private readonly Random _random = new(5);

    [Fact]
    public void Transforms_agree() =>
        Compare(2, at => new Vector2(at[0], at[1]), at => World.Spawn().Add(new TransformComponent { Position = at }));

    [Fact]
    public void Positions_in_a_plane_agree()
    {
        World.UsePosition<Vector2>();
        Compare(2, at => new Vector2(at[0], at[1]), at => World.Spawn().Add(at));
    }

    [Fact]
    public void Positions_in_space_inside_a_larger_component_agree()
    {
        World.UsePosition<Body>(nameof(Body.Centre));
        Compare(3, at => new Vector3(at[0], at[1], at[2]), at => World.Spawn().Add(new Body(1, at)));
    }

    private static bool InBall(float[] at, float[] center, float radius)
    {
        float squared = at.Zip(center, (a, b) => (a - b) * (a - b)).Aggregate((sum, square) => sum + square);
        return float.IsFinite(squared) && squared <= radius * radius;
    }

    private void Compare<TVector>(int axes, Func<float[], TVector> vector, Func<TVector, Entity> spawn)
        where TVector : unmanaged
    {
        // More rows than one window of the scan, and not a whole number of words.
        (float[] At, Entity Entity)[] all =
            [.. Enumerable.Range(0, 1100).Select(_ => Point()).Select(at => (at, spawn(vector(at))))];
        using SpatialIndex index = World.CreateSpatialIndex(2);
        var found = new Entity[all.Length];

        for (int round = 0; round < 300; round++)
        {
            (float[] center, float[] min, float[] max, float radius) =
                (Point(), Point(), Point(), Radii[round % Radii.Length]);
            Entity[] inBall = Check(
                World.Query().WithinRadius(vector(center), radius), at => InBall(at, center, radius));
            Expect.InAnyOrder(found.Take(index.WithinRadius(vector(center), radius, found)), inBall);
            Check(World.Query().WithinBounds(vector(min), vector(max)), InBounds);
            Check(World.Query().WithinBounds(vector(min), vector(max)).WithinRadius(vector(center), radius),
                at => InBounds(at) && InBall(at, center, radius));

            bool InBounds(float[] at) =>
                Enumerable.Range(0, axes).All(axis => min[axis] <= at[axis] && at[axis] <= max[axis]);
        }

        float[] Point() => _random.GetItems(Coordinates, axes);

        Entity[] Check(EntityQuery query, Func<float[], bool> rule)
        {
            Entity[] expected = [.. all.Where(point => rule(point.At)).Select(point => point.Entity)];
            Expect.InOrder(query.Execute(), expected);
            Assert.Equal(expected.Length, query.Count());
            Expect.InAnyOrder(query.UseIndex(index).Execute(), expected);
            return expected;
        }
    }

    private record struct Body(short Kind, Vector3 Centre);
}

using Asteroids;
using Stride.Core.Mathematics;
using Stride.Engine;

namespace Engines.Tests;

public sealed class StrideTests
{
    [Fact]
    public void Every_asteroid_is_gathered_once_whatever_its_archetype()
    {
        using var belt = new Belt(1000);
        belt.World.All[0].AddTag("Ore");
        belt.World.All[1].Despawn();
        belt.Move(0.1f);

        Matrix[] matrices = belt.GatherMatrices(out int count);

        Assert.Equal(999, count);
        Assert.Equal(belt.World.Select(asteroid => asteroid.Read<Matrix>()).ToHashSet(), [.. matrices[..count]]);
        Assert.Same(matrices, belt.GatherMatrices(out _));
    }

    [Fact]
    public void Asteroids_move_along_their_orbits_and_keep_their_size()
    {
        using var belt = new Belt(1);
        belt.Move(0);
        Assert.True(belt.GatherMatrices(out _)[0].Decompose(out Vector3 size, out Quaternion _, out Vector3 start));

        belt.Move(1);

        Assert.True(belt.GatherMatrices(out _)[0].Decompose(out Vector3 laterSize, out Quaternion _, out Vector3 end));
        Assert.InRange(Vector3.Distance(start, end), 3, 5);
        Assert.Equal(start.Length(), end.Length(), tolerance: 1e-3);
        Assert.Equal(size.X, laterSize.X, tolerance: 1e-5);
    }

    [Fact]
    public void The_script_hands_over_its_matrices_and_carries_its_rider()
    {
        var script = new BeltScript { Count = 50, Rider = new Entity() };
        script.Start();
        script.Update();
        script.Cancel();

        var instances = Assert.IsType<InstancingUserArray>(script.Entity.GetOrCreate<InstancingComponent>().Type);
        Assert.Equal(50, instances.InstanceCount);
        Assert.Single(instances.WorldMatrices, matrix => matrix.TranslationVector == script.Rider.Transform.Position);
    }
}

using System.Numerics;
using System.Runtime.InteropServices;

namespace Ferrecs.Benchmarks;

/// <summary>The SIMD kernels, against what C# can do by itself.</summary>
internal sealed class KernelRows : IRowGroup
{
    private const string AddScaled = "kernel/add-scaled";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(AddScaled, "position += velocity * dt on whole columns",
            Row.IterationCounts,
            new Target(1 / 5.0, Contestant.Arrays, Count: 1_000),
            new Target(1 / 2.5, Contestant.Arrays, Count: 100_000),
            new Target(1, Contestant.Vectors)),
    ];

    [Entry(AddScaled, Contestant.Ferrecs)]
    private static Trial FerrecsAddScaled(int count)
    {
        var scene = new FerrecsScene(count);
        var stream = scene.World.Stream<Position, Velocity>();
        return new Trial(scene, () => stream.AddScaled(Motion.Dt));
    }

    [Entry(AddScaled, Contestant.Arrays)]
    private static Trial ArraysAddScaled(int count)
    {
        var scene = new ArrayScene(count);
        return new Trial(scene, () => Motion.DriftAll(scene.Positions, scene.Velocities, Motion.Dt));
    }

    [Entry(AddScaled, Contestant.Vectors)]
    private static Trial VectorsAddScaled(int count)
    {
        var scene = new ArrayScene(count);
        return new Trial(scene, () => DriftByVector(scene.Positions, scene.Velocities));
    }

    private static void DriftByVector(Span<Position> positions, Span<Velocity> velocities)
    {
        Span<float> targets = MemoryMarshal.Cast<Position, float>(positions);
        Span<float> sources = MemoryMarshal.Cast<Velocity, float>(velocities);
        Span<Vector<float>> wideTargets = MemoryMarshal.Cast<float, Vector<float>>(targets);
        Span<Vector<float>> wideSources = MemoryMarshal.Cast<float, Vector<float>>(sources)[..wideTargets.Length];
        for (int index = 0; index < wideTargets.Length; index++)
        {
            wideTargets[index] += wideSources[index] * Motion.Dt;
        }

        for (int lane = wideTargets.Length * Vector<float>.Count; lane < targets.Length; lane++)
        {
            targets[lane] += sources[lane] * Motion.Dt;
        }
    }

#if PEERS
    [Entry(AddScaled, Contestant.Friflo)]
    private static Trial FrifloAddScaled(int count)
    {
        var scene = new FrifloScene(count);
        var query = scene.Store.Query<Position, Velocity>();
        return new Trial(scene, () =>
        {
            foreach (var (positions, velocities, _) in query.Chunks)
            {
                DriftByVector(positions.Span, velocities.Span);
            }
        });
    }

    [Entry(AddScaled, Contestant.Frent)]
    private static Trial FrentAddScaled(int count)
    {
        var scene = new FrentScene(count);
        var query = scene.World.Query<Position, Velocity>();
        return new Trial(scene, () =>
        {
            foreach (var (positions, velocities) in query.EnumerateChunks<Position, Velocity>())
            {
                DriftByVector(positions, velocities);
            }
        });
    }

    [Entry(AddScaled, Contestant.Fennecs)]
    private static Trial FennecsAddScaled(int count)
    {
        var scene = new FennecsScene(count);
        var stream = scene.World.Stream<Position, Velocity>();
        return new Trial(scene, () => stream.Raw(static (p, v) => DriftByVector(p.Span, v.Span)));
    }
#endif
}

namespace Ferrecs.Benchmarks;

/// <summary>Work spread over all processors.</summary>
internal sealed class JobRows : IRowGroup
{
    private const string Heavy = "job/heavy";
    private const string Trivial = "job/trivial";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Heavy, "A long chain of arithmetic per entity, 50 ns or more on one thread",
            Row.UsualCounts, new Target(1, Contestant.ParallelFor)),
        new(Trivial, "position += velocity * dt, too little to be worth a second thread",
            [1_000], new Target(1.25, Contestant.FerrecsFor)),
    ];

    [Entry(Heavy, Contestant.Ferrecs)]
    private static Trial FerrecsHeavy(int count)
    {
        var scene = new FerrecsScene(count);
        var stream = scene.World.Stream<Position, Velocity>();
        return new Trial(scene, () => stream.Job(static (ref p, ref v) => Orbit(ref p, ref v)));
    }

    [Entry(Heavy, Contestant.Arrays)]
    private static Trial ArraysHeavy(int count)
    {
        var scene = new ArrayScene(count);
        return new Trial(scene, () => OrbitAll(scene.Positions, scene.Velocities));
    }

    [Entry(Heavy, Contestant.ParallelFor)]
    private static Trial ParallelForHeavyByRow(int count)
    {
        var scene = new ArrayScene(count);
        return new Trial(scene, () =>
            Parallel.For(0, count, row => Orbit(ref scene.Positions[row], ref scene.Velocities[row])));
    }

    [Entry(Heavy, Contestant.ParallelFor)]
    private static Trial ParallelForHeavyByBlock(int count)
    {
        var scene = new ArrayScene(count);
        int blocks = Environment.ProcessorCount * 4;
        return new Trial(scene, () => Parallel.For(0, blocks, block =>
        {
            Range rows = (count * block / blocks)..(count * (block + 1) / blocks);
            OrbitAll(scene.Positions.AsSpan(rows), scene.Velocities.AsSpan(rows));
        }));
    }

    [Entry(Trivial, Contestant.Ferrecs)]
    private static Trial FerrecsTrivial(int count)
    {
        var scene = new FerrecsScene(count);
        var stream = scene.World.Stream<Position, Velocity>();
        return new Trial(scene, () => stream.Job(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt)));
    }

    [Entry(Trivial, Contestant.FerrecsFor)]
    private static Trial FerrecsForTrivial(int count)
    {
        var scene = new FerrecsScene(count);
        var stream = scene.World.Stream<Position, Velocity>();
        return new Trial(scene, () => stream.For(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt)));
    }

    private static void Orbit(ref Position position, ref Velocity velocity)
    {
        (Position p, Velocity v) = (position, velocity);
        for (int step = 0; step < 32; step++)
        {
            Motion.Drift(ref p, ref v, Motion.Dt);
            Motion.Pull(ref p, ref v, Motion.Dt);
        }

        (position, velocity) = (p, v);
    }

    private static void OrbitAll(Span<Position> positions, Span<Velocity> velocities)
    {
        for (int row = 0; row < positions.Length; row++)
        {
            Orbit(ref positions[row], ref velocities[row]);
        }
    }

#if PEERS
    [Entry(Heavy, Contestant.Friflo)]
    private static Trial FrifloHeavy(int count)
    {
        var scene = new FrifloScene(count);
        var job = scene.Store.Query<Position, Velocity>().ForEach(static (p, v, _) => OrbitAll(p.Span, v.Span));
        job.MinParallelChunkLength = 64;
        job.JobRunner = scene.Runner;
        return new Trial(scene, job.RunParallel);
    }

    [Entry(Heavy, Contestant.Fennecs)]
    private static Trial FennecsHeavy(int count)
    {
        var scene = new FennecsScene(count);
        var stream = scene.World.Stream<Position, Velocity>();
        return new Trial(scene, () => stream.Job(static (ref p, ref v) => Orbit(ref p, ref v)));
    }

    [Entry(Trivial, Contestant.Friflo)]
    private static Trial FrifloTrivial(int count)
    {
        var scene = new FrifloScene(count);
        var job = scene.Store.Query<Position, Velocity>()
            .ForEach(static (p, v, _) => Motion.DriftAll(p.Span, v.Span, Motion.Dt));
        job.JobRunner = scene.Runner;
        return new Trial(scene, job.RunParallel);
    }

    [Entry(Trivial, Contestant.Fennecs)]
    private static Trial FennecsTrivial(int count)
    {
        var scene = new FennecsScene(count);
        var stream = scene.World.Stream<Position, Velocity>();
        return new Trial(scene, () => stream.Job(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt)));
    }
#endif
}

namespace Ferrecs.Benchmarks;

/// <summary>Loops over one large archetype.</summary>
internal sealed class IterationRows : IRowGroup
{
    private const string Lambda = "for/lambda";
    private const string Captures = "for/captures";
    private const string Struct = "for/struct";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Lambda, "Four static lambdas on one stream type",
            Row.IterationCounts, new Target(1.15, Contestant.Arrays)) { Passes = 4 },
        new(Captures, "Four lambdas that capture a local, on one stream type",
            Row.IterationCounts, new Target(1.5, Contestant.Arrays)) { Passes = 4 },
        new(Struct, "A struct action, or a loop per chunk where a library has none",
            Row.IterationCounts, new Target(1.05, Contestant.Arrays)),
    ];

    [Entry(Lambda, Contestant.Ferrecs)]
    private static Trial FerrecsLambda(int count)
    {
        var scene = new FerrecsScene(count);
        var stream = scene.World.Stream<Position, Velocity>();
        return new Trial(scene, () =>
        {
            stream.For(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt));
            stream.For(static (ref p, ref v) => Motion.Pull(ref p, ref v, Motion.Dt));
            stream.For(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt / 2));
            stream.For(static (ref p, ref v) => Motion.Pull(ref p, ref v, Motion.Dt / 2));
        });
    }

    [Entry(Lambda, Contestant.Arrays)]
    private static Trial ArraysLambda(int count)
    {
        var scene = new ArrayScene(count);
        return new Trial(scene, () =>
        {
            Motion.DriftAll(scene.Positions, scene.Velocities, Motion.Dt);
            Motion.PullAll(scene.Positions, scene.Velocities, Motion.Dt);
            Motion.DriftAll(scene.Positions, scene.Velocities, Motion.Dt / 2);
            Motion.PullAll(scene.Positions, scene.Velocities, Motion.Dt / 2);
        });
    }

    [Entry(Captures, Contestant.Ferrecs)]
    private static Trial FerrecsCaptures(int count)
    {
        var scene = new FerrecsScene(count);
        var stream = scene.World.Stream<Position, Velocity>();
        return new Trial(scene, () =>
        {
            float dt = Motion.Dt;
            stream.For((ref p, ref v) => Motion.Drift(ref p, ref v, dt));
            stream.For((ref p, ref v) => Motion.Pull(ref p, ref v, dt));
            stream.For((ref p, ref v) => Motion.Drift(ref p, ref v, dt / 2));
            stream.For((ref p, ref v) => Motion.Pull(ref p, ref v, dt / 2));
        });
    }

    [Entry(Captures, Contestant.Arrays)]
    private static Trial ArraysCaptures(int count) => ArraysLambda(count);

    [Entry(Struct, Contestant.Ferrecs)]
    private static Trial FerrecsStruct(int count)
    {
        var scene = new FerrecsScene(count);
        var stream = scene.World.Stream<Position, Velocity>();
        return new Trial(scene, () =>
        {
            var action = new DriftAction();
            stream.For(ref action);
        });
    }

    [Entry(Struct, Contestant.Arrays)]
    private static Trial ArraysStruct(int count)
    {
        var scene = new ArrayScene(count);
        return new Trial(scene, () => Motion.DriftAll(scene.Positions, scene.Velocities, Motion.Dt));
    }

#if PEERS
    [Entry(Lambda, Contestant.Friflo)]
    private static Trial FrifloLambda(int count)
    {
        var scene = new FrifloScene(count);
        var query = scene.Store.Query<Position, Velocity>();
        return new Trial(scene, () =>
        {
            query.ForEachEntity(static (ref p, ref v, _) => Motion.Drift(ref p, ref v, Motion.Dt));
            query.ForEachEntity(static (ref p, ref v, _) => Motion.Pull(ref p, ref v, Motion.Dt));
            query.ForEachEntity(static (ref p, ref v, _) => Motion.Drift(ref p, ref v, Motion.Dt / 2));
            query.ForEachEntity(static (ref p, ref v, _) => Motion.Pull(ref p, ref v, Motion.Dt / 2));
        });
    }

    [Entry(Lambda, Contestant.Frent)]
    private static Trial FrentLambda(int count)
    {
        var scene = new FrentScene(count);
        var query = scene.World.Query<Position, Velocity>();
        return new Trial(scene, () =>
        {
            query.Delegate<Position, Velocity>(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt));
            query.Delegate<Position, Velocity>(static (ref p, ref v) => Motion.Pull(ref p, ref v, Motion.Dt));
            query.Delegate<Position, Velocity>(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt / 2));
            query.Delegate<Position, Velocity>(static (ref p, ref v) => Motion.Pull(ref p, ref v, Motion.Dt / 2));
        });
    }

    [Entry(Lambda, Contestant.Fennecs)]
    private static Trial FennecsLambda(int count)
    {
        var scene = new FennecsScene(count);
        var stream = scene.World.Stream<Position, Velocity>();
        return new Trial(scene, () =>
        {
            stream.For(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt));
            stream.For(static (ref p, ref v) => Motion.Pull(ref p, ref v, Motion.Dt));
            stream.For(static (ref p, ref v) => Motion.Drift(ref p, ref v, Motion.Dt / 2));
            stream.For(static (ref p, ref v) => Motion.Pull(ref p, ref v, Motion.Dt / 2));
        });
    }

    [Entry(Captures, Contestant.Friflo)]
    private static Trial FrifloCaptures(int count)
    {
        var scene = new FrifloScene(count);
        var query = scene.Store.Query<Position, Velocity>();
        return new Trial(scene, () =>
        {
            float dt = Motion.Dt;
            query.ForEachEntity((ref p, ref v, _) => Motion.Drift(ref p, ref v, dt));
            query.ForEachEntity((ref p, ref v, _) => Motion.Pull(ref p, ref v, dt));
            query.ForEachEntity((ref p, ref v, _) => Motion.Drift(ref p, ref v, dt / 2));
            query.ForEachEntity((ref p, ref v, _) => Motion.Pull(ref p, ref v, dt / 2));
        });
    }

    [Entry(Captures, Contestant.Frent)]
    private static Trial FrentCaptures(int count)
    {
        var scene = new FrentScene(count);
        var query = scene.World.Query<Position, Velocity>();
        return new Trial(scene, () =>
        {
            float dt = Motion.Dt;
            query.Delegate<Position, Velocity>((ref p, ref v) => Motion.Drift(ref p, ref v, dt));
            query.Delegate<Position, Velocity>((ref p, ref v) => Motion.Pull(ref p, ref v, dt));
            query.Delegate<Position, Velocity>((ref p, ref v) => Motion.Drift(ref p, ref v, dt / 2));
            query.Delegate<Position, Velocity>((ref p, ref v) => Motion.Pull(ref p, ref v, dt / 2));
        });
    }

    [Entry(Captures, Contestant.Fennecs)]
    private static Trial FennecsCaptures(int count)
    {
        var scene = new FennecsScene(count);
        var stream = scene.World.Stream<Position, Velocity>();
        return new Trial(scene, () =>
        {
            float dt = Motion.Dt;
            stream.For((ref p, ref v) => Motion.Drift(ref p, ref v, dt));
            stream.For((ref p, ref v) => Motion.Pull(ref p, ref v, dt));
            stream.For((ref p, ref v) => Motion.Drift(ref p, ref v, dt / 2));
            stream.For((ref p, ref v) => Motion.Pull(ref p, ref v, dt / 2));
        });
    }

    [Entry(Struct, Contestant.Friflo)]
    private static Trial FrifloStructByChunk(int count)
    {
        var scene = new FrifloScene(count);
        var query = scene.Store.Query<Position, Velocity>();
        return new Trial(scene, () =>
        {
            foreach (var (positions, velocities, _) in query.Chunks)
            {
                Motion.DriftAll(positions.Span, velocities.Span, Motion.Dt);
            }
        });
    }

    [Entry(Struct, Contestant.Frent)]
    private static Trial FrentStruct(int count)
    {
        var scene = new FrentScene(count);
        var query = scene.World.Query<Position, Velocity>();
        return new Trial(scene, () => query.Inline<DriftAction, Position, Velocity>(default));
    }

    [Entry(Struct, Contestant.Fennecs)]
    private static Trial FennecsStructByChunk(int count)
    {
        var scene = new FennecsScene(count);
        var stream = scene.World.Stream<Position, Velocity>();
        return new Trial(scene, () => stream.Raw(static (p, v) => Motion.DriftAll(p.Span, v.Span, Motion.Dt)));
    }
#endif
}

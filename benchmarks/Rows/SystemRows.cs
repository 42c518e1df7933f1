#if PEERS
using Friflo.Engine.ECS.Systems;
#endif

namespace Ferrecs.Benchmarks;

/// <summary>What the schedule adds to the loops that it runs.</summary>
internal sealed class SystemRows : IRowGroup
{
    private const string Loops = "systems/loops";
    private const string Chunks = "systems/chunks";
    private const string Idle = "systems/idle";
    private const string Actions = "systems/actions";
    private const string TimedActions = "systems/actions-timed";
    private const string Disjoint = "systems/parallel";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Loops, "A frame of four systems, against the same four lambdas in Stream.For",
            Row.IterationCounts, new Target(1, Contestant.FerrecsFor)) { Passes = 4 },
        new(Chunks, "A hand-written loop over each chunk", Row.IterationCounts, new Target(1.05, Contestant.Arrays)),
        new(Idle, "A frame of systems whose queries match nothing; the size counts systems",
            [100], new Target(1, Contestant.Friflo)),
        new(Actions, "A frame of systems that have no query and count their calls; the size counts systems",
            [100], new Target(1, Contestant.Friflo)),
        new(TimedActions, "The same, with every run timed: Friflo is told to, and a system's Stats are read",
            [100], new Target(1, Contestant.Friflo)) { IsCounted = false },
        new(Disjoint, "Two heavy systems that write different components, against the same two in series",
            [10_000, 100_000], new Target(0.6, Contestant.FerrecsFor)) { Passes = 2 },
    ];

    [Entry(Loops, Contestant.Ferrecs)]
    private static Trial FerrecsSystems(int count)
    {
        var scene = new FerrecsScene(count);
        var stream = scene.World.Stream<Position, Velocity>();
        scene.World.AddSystem("drift", Phase.Update, stream)
            .For(static (in SystemContext _, ref Position p, ref Velocity v) => Motion.Drift(ref p, ref v, Motion.Dt));
        scene.World.AddSystem("pull", Phase.Update, stream)
            .For(static (in SystemContext _, ref Position p, ref Velocity v) => Motion.Pull(ref p, ref v, Motion.Dt));
        scene.World.AddSystem("half drift", Phase.Update, stream).For(
            static (in SystemContext _, ref Position p, ref Velocity v) => Motion.Drift(ref p, ref v, Motion.Dt / 2));
        scene.World.AddSystem("half pull", Phase.Update, stream).For(
            static (in SystemContext _, ref Position p, ref Velocity v) => Motion.Pull(ref p, ref v, Motion.Dt / 2));
        return Frame(scene);
    }

    [Entry(Loops, Contestant.FerrecsFor)]
    private static Trial FerrecsStreams(int count)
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

    [Entry(Chunks, Contestant.Ferrecs)]
    private static Trial FerrecsChunks(int count)
    {
        var scene = new FerrecsScene(count);
        var stream = scene.World.Stream<Position, Velocity>();
        return new Trial(scene, () =>
        {
            foreach (var chunk in stream.Chunks())
            {
                Motion.DriftAll(chunk.Write<Position>(), chunk.Write<Velocity>(), Motion.Dt);
            }
        });
    }

    [Entry(Chunks, Contestant.Arrays)]
    private static Trial ArraysChunks(int count)
    {
        var scene = new ArrayScene(count);
        return new Trial(scene, () => Motion.DriftAll(scene.Positions, scene.Velocities, Motion.Dt));
    }

    [Entry(Idle, Contestant.Ferrecs)]
    private static Trial FerrecsIdle(int count)
    {
        var scene = new FerrecsScene(count);
        for (int index = 0; index < count; index++)
        {
            scene.World.AddSystem($"heal {index}", Phase.Update, scene.World.Stream<Health>())
                .For(static (in SystemContext _, ref Health health) => health.Value++);
        }

        return Frame(scene);
    }

    [Entry(Actions, Contestant.Ferrecs)]
    private static Trial FerrecsActions(int count) => Frame(Counters(count, out _));

    [Entry(TimedActions, Contestant.Ferrecs)]
    private static Trial FerrecsTimedActions(int count)
    {
        FerrecsScene scene = Counters(count, out SystemHandle[] systems);
        return new Trial(scene, () =>
        {
            _ = systems[0].Stats;
            scene.World.Progress(Motion.Dt);
        });
    }

    private static FerrecsScene Counters(int count, out SystemHandle[] systems)
    {
        systems = new SystemHandle[count];
        var scene = new FerrecsScene(count);
        for (int index = 0; index < count; index++)
        {
            systems[index] =
                scene.World.AddSystem($"count {index}", Phase.Update, (in SystemContext _) => scene.Result++);
        }

        return scene;
    }

    [Entry(Disjoint, Contestant.Ferrecs)]
    private static Trial FerrecsParallel(int count) => Spinners(count, parallel: true);

    [Entry(Disjoint, Contestant.FerrecsFor)]
    private static Trial FerrecsSerial(int count) => Spinners(count, parallel: false);

    private static Trial Spinners(int count, bool parallel)
    {
        var scene = new FerrecsScene(count);
        SystemHandle first = scene.World.AddSystem("positions", Phase.Update, scene.World.Stream<Position>())
            .For(static (in SystemContext _, ref Position p) => (p.X, p.Y) = Spin(p.X, p.Y));
        SystemHandle second = scene.World.AddSystem("velocities", Phase.Update, scene.World.Stream<Velocity>())
            .For(static (in SystemContext _, ref Velocity v) => (v.X, v.Y) = Spin(v.X, v.Y));
        if (parallel)
        {
            first.Parallel();
            second.Parallel();
        }

        return Frame(scene);
    }

    /// <summary>Moves a point along a closed orbit, in steps that each wait for the last.</summary>
    private static (float X, float Y) Spin(float x, float y)
    {
        for (int step = 0; step < 32; step++)
        {
            x += y * Motion.Dt;
            y -= x * Motion.Dt;
        }

        return (x, y);
    }

    private static Trial Frame(FerrecsScene scene) => new(scene, () => scene.World.Progress(Motion.Dt));

#if PEERS
    [Entry(Chunks, Contestant.Friflo)]
    private static Trial FrifloChunks(int count)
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

    [Entry(Idle, Contestant.Friflo)]
    private static Trial FrifloIdle(int count) => FrifloFrame(count, _ => new FrifloHeal());

    [Entry(Actions, Contestant.Friflo)]
    private static Trial FrifloActions(int count) => FrifloFrame(count, scene => new FrifloCount(scene));

    [Entry(TimedActions, Contestant.Friflo)]
    private static Trial FrifloTimedActions(int count) =>
        FrifloFrame(count, scene => new FrifloCount(scene), timed: true);

    private static Trial FrifloFrame(int count, Func<FrifloScene, BaseSystem> create, bool timed = false)
    {
        var scene = new FrifloScene(count);
        var root = new SystemRoot(scene.Store);
        for (int index = 0; index < count; index++)
        {
            root.Add(create(scene));
        }

        root.SetMonitorPerf(timed);
        return new Trial(scene, () => root.Update(new UpdateTick(Motion.Dt, 0)));
    }

    private sealed class FrifloHeal : QuerySystem<Health>
    {
        protected override void OnUpdate()
        {
            foreach (var (healths, _) in Query.Chunks)
            {
                foreach (ref Health health in healths.Span)
                {
                    health.Value++;
                }
            }
        }
    }

    private sealed class FrifloCount(FrifloScene scene) : BaseSystem
    {
        protected override void OnUpdateGroup() => scene.Result++;
    }
#endif
}

namespace Ferrecs.Benchmarks;

/// <summary>What an open explorer costs a frame while nobody asks it anything.</summary>
internal sealed class ExplorerRows : IRowGroup
{
    private const string Idle = "explorer/idle";

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        new(Idle, "A frame of three systems with an open explorer that nobody polls, against one without",
            Row.UsualCounts, new Target(1.01, Contestant.NoExplorer)),
    ];

    [Entry(Idle, Contestant.Ferrecs)]
    private static Trial Explored(int count)
    {
        FerrecsScene scene = WithSystems(count);
        scene.World.StartExplorer(new ExplorerOptions { Port = 0 });
        return Frame(scene);
    }

    [Entry(Idle, Contestant.NoExplorer)]
    private static Trial Alone(int count) => Frame(WithSystems(count));

    private static Trial Frame(FerrecsScene scene) => new(scene, () => scene.World.Progress(Motion.Dt));

    private static FerrecsScene WithSystems(int count)
    {
        var scene = new FerrecsScene(count);
        World world = scene.World;
        world.Query().Not<Health>().Compile().Add(new Health(0));
        world.AddSystem("drift", Phase.Update, world.Stream<Position, Velocity>())
            .For(static (in SystemContext _, ref Position p, ref Velocity v) => Motion.Drift(ref p, ref v, Motion.Dt));
        world.AddSystem("pull", Phase.Update, world.Stream<Position, Velocity>())
            .For(static (in SystemContext _, ref Position p, ref Velocity v) => Motion.Pull(ref p, ref v, Motion.Dt));
        world.AddSystem("heal", Phase.Update, world.Stream<Health>())
            .For(static (in SystemContext _, ref Health health) => health.Value++);
        return scene;
    }
}

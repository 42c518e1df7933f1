namespace Ferrecs.Tests.Systems;

public sealed class PhaseTests : ScheduleTest
{
    [Fact]
    public void Built_in_phases_run_in_order_and_the_start_phases_only_once()
    {
        Phase[] phases =
        [
            Phase.PreStart, Phase.Start, Phase.PostStart, Phase.Load, Phase.PostLoad, Phase.PreUpdate,
            Phase.FixedUpdate, Phase.Update, Phase.PostUpdate, Phase.PreRender, Phase.Render, Phase.PostRender,
        ];
        for (int index = phases.Length - 1; index >= 0; index--)
        {
            Logging($"{index}", phases[index]);
        }

        Assert.Equal("0 1 2 3 4 5 6 7 8 9 10 11", Frame(World.FixedStep));
        Assert.Equal("3 4 5 6 7 8 9 10 11", Frame(World.FixedStep));
        Assert.Equal(phases, World.Systems.Select(system => system.Phase));
    }

    [Fact]
    public void A_custom_phase_follows_its_anchor_and_runs_as_often()
    {
        Phase first = World.AddPhase("first", Phase.FixedUpdate);
        Logging("second", World.AddPhase("second", Phase.FixedUpdate));
        Logging("nested", World.AddPhase("nested", first));
        Logging("first", first);
        Logging("setup", World.AddPhase("setup", after: Phase.Start));
        Logging("fixed", Phase.FixedUpdate);
        Logging("update");

        Assert.Equal("setup fixed first nested second fixed first nested second update", Frame(2 * World.FixedStep));
        Assert.Equal("update", Frame());
    }

    [Fact]
    public void A_phase_without_an_anchor_runs_only_on_request()
    {
        Phase turn = World.AddPhase("turn");
        Logging("turn", turn);
        Assert.Equal("", Frame(1));

        World.RunPhase(turn, 0);

        Expect.InOrder(Log, "turn");
    }

    [Fact]
    public void RunPhase_starts_the_world_and_then_runs_one_phase_once()
    {
        List<FrameTime> times = [];
        Logging("start", Phase.Start);
        Logging("update");
        World.AddSystem("fixed", Phase.FixedUpdate, (in SystemContext context) => times.Add(context.Time));

        World.RunPhase(Phase.FixedUpdate, 3);
        World.RunPhase(Phase.FixedUpdate, 0.001);

        Expect.InOrder(Log, "start");
        Expect.InOrder(times, new FrameTime(3, 0, 0), new FrameTime(0.001f, 0, 0));
        Assert.Equal(("update", 2), (Frame(), times.Count));
    }

    [Fact]
    public void Quit_lets_the_frame_finish_and_nothing_runs_after_it()
    {
        Assert.True(World.Progress(0));
        Logging("quit", then: World.Quit);
        Logging("render", Phase.Render);

        Assert.Equal((false, false), (World.Progress(0), World.Progress(0)));

        Expect.InOrder(Log, "quit", "render");
    }

    [Fact]
    public void Duplicate_names_are_refused()
    {
        Logging("move");
        World.AddPhase("turn");

        Expect.Throws<ArgumentException>(() => Logging("move", Phase.Render), "move");
        Expect.Throws<ArgumentException>(() => World.AddPhase("turn", Phase.Update), "turn");
        Assert.Equal("move", Frame());
    }

    [Fact]
    public void Nothing_runs_under_a_lock()
    {
        SystemHandle system = Logging("system");
        Action[] runs = [() => World.Progress(0), () => World.RunPhase(Phase.Update, 0), () => system.Run(0)];
        Logging("nested", then: () => Expect.EachThrows<InvalidOperationException>(runs));

        using (World.Lock())
        {
            Expect.EachThrows<InvalidOperationException>(runs);
        }

        Assert.Empty(Log);
        Assert.Equal("system nested", Frame());
    }
}

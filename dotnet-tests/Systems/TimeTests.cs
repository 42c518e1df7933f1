namespace Ferrecs.Tests.Systems;

public sealed class TimeTests : WorldTest
{
    private readonly List<FrameTime> _times = [];

    private IEnumerable<float> Deltas => _times.Select(time => time.Delta);

    [Fact]
    public void Only_Progress_advances_the_total_and_the_frame()
    {
        SystemHandle system = Timed(Phase.Update);

        World.Progress(0.5);
        World.RunPhase(Phase.Update, 8);
        system.Run(16);
        World.Progress(0.25);

        Expect.InOrder(Deltas, 0.5f, 8, 16, 0.25f);
        Assert.Equal((0.5, 0.75, _times[0].Frame + 1), (_times[0].Total, _times[3].Total, _times[3].Frame));
        Assert.Equal((0.5, 0.5, _times[1].Frame), (_times[1].Total, _times[2].Total, _times[2].Frame));
    }

    [Fact]
    public void FixedUpdate_runs_once_per_whole_step_and_keeps_the_rest()
    {
        Assert.Equal((1.0 / 60, 8), (World.FixedStep, World.MaxFixedSteps));
        World.FixedStep = 0.5;
        Timed(Phase.FixedUpdate);

        World.Progress(0.375);
        Assert.Equal((0, 0.75f), (_times.Count, World.FixedAlpha));

        World.Progress(0.75);
        Expect.InOrder(Deltas, 0.5f, 0.5f);
        Assert.Equal(0.25f, World.FixedAlpha);
    }

    [Fact]
    public void Steps_beyond_the_limit_are_dropped()
    {
        (World.FixedStep, World.MaxFixedSteps) = (1, 3);
        Timed(Phase.FixedUpdate);

        World.Progress(1000.5);
        World.Progress(0);

        Assert.Equal((3, 0.5f), (_times.Count, World.FixedAlpha));
    }

    [Fact]
    public void A_float_that_is_nearly_the_step_gives_one_step_every_frame()
    {
        World.FixedStep = 0.02;
        Timed(Phase.FixedUpdate);

        for (int frame = 1; frame <= 10_000; frame++)
        {
            World.Progress(0.02f);
            Assert.Equal(frame, _times.Count);
        }
    }

    [Fact]
    public void Every_runs_at_most_once_a_frame_with_the_time_since_the_last_run()
    {
        Timed(Phase.Update).Every(1);
        double[] frames = [0.75, 0.5, 0.5, 0.25, 3.5, 0.25, 0.25];

        Array.ForEach(frames, seconds => World.Progress(seconds));

        Expect.InOrder(Deltas, 1.25f, 0.75f, 3.5f, 0.5f);
    }

    [Fact]
    public void A_disabled_system_accumulates_no_time()
    {
        SystemHandle system = Timed(Phase.Update).Every(1);
        World.Progress(0.5);
        system.Enabled = false;
        World.Progress(10);
        system.Enabled = true;

        World.Progress(0.25);
        World.Progress(0.25);

        Expect.InOrder(Deltas, 1f);
    }

    [Theory]
    [InlineData(-1)]
    [InlineData(double.NaN)]
    [InlineData(double.PositiveInfinity)]
    public void Impossible_times_are_refused(double seconds)
    {
        SystemHandle system = Timed(Phase.Update);

        Expect.EachThrows<ArgumentOutOfRangeException>(
            () => World.Progress(seconds), () => World.RunPhase(Phase.Update, seconds), () => system.Run(seconds),
            () => system.Every(seconds), () => World.FixedStep = seconds,
            () => system.Every(0), () => World.FixedStep = 0, () => World.MaxFixedSteps = -1);

        World.Progress(2);
        Assert.Equal(2, Assert.Single(_times).Total);
    }

    [Fact]
    public void Stats_count_runs_and_the_entities_of_the_last_one()
    {
        SpawnRange(3);
        SystemHandle system = World.AddSystem("work", Phase.Update, Numbers)
            .For((in SystemContext _, in int _) => Thread.Sleep(1));
        Assert.Equal(default, system.Stats);

        World.Progress(0);
        SpawnRange(2);
        World.Progress(0);

        SystemStats stats = system.Stats;
        Assert.Equal((2, 5), (stats.Runs, stats.Entities));
        Assert.True(TimeSpan.Zero < stats.Last && stats.Last <= stats.Max && stats.Max < stats.Total, $"{stats}");
    }

    private SystemHandle Timed(Phase phase) =>
        World.AddSystem("timed", phase, (in SystemContext context) => _times.Add(context.Time));
}

namespace Ferrecs.Tests.Systems;

public sealed class ClassSystemTests : ScheduleTest
{
    [Fact]
    public void OnStart_runs_once_and_unlocked_before_the_first_update()
    {
        World.AddSystem("a", Phase.Update, new Logger("a", Log, () => Expect.Unlocked(World)));

        Assert.Equal("start-a a:2", Frame(2));
        Assert.Equal("a:3", Frame(3));
    }

    [Fact]
    public void A_parallel_systems_OnStart_runs_on_the_worlds_thread()
    {
        List<int> threads = [];
        foreach (string name in "a b".Split(' '))
        {
            var system = new Logger(name, [], () => threads.Add(Environment.CurrentManagedThreadId));
            World.AddSystem(name, Phase.Update, system).Parallel();
        }

        World.Progress(0);

        Expect.InOrder(threads, Environment.CurrentManagedThreadId, Environment.CurrentManagedThreadId);
    }

    [Fact]
    public void A_system_whose_OnStart_throws_is_disabled()
    {
        var system = new Logger("a", Log, () => throw new FormatException());
        SystemHandle handle = World.AddSystem("a", Phase.Update, system);

        Assert.Throws<FormatException>(() => World.Progress(0));

        Assert.Equal((false, false, ""), (handle.Enabled, system.IsEnabled, Frame()));
    }

    [Fact]
    public void IsEnabled_is_the_handles_flag()
    {
        var system = new Logger("a", Log);
        SystemHandle handle = World.AddSystem("a", Phase.Update, system);

        system.IsEnabled = false;
        Assert.Equal((false, ""), (handle.Enabled, Frame()));

        handle.Enabled = true;
        Assert.Equal((true, "start-a a:0"), (system.IsEnabled, Frame()));
    }

    [Fact]
    public void The_world_disposes_its_class_systems_once_newest_first()
    {
        World.AddSystem("a", Phase.Render, new Logger("a", Log));
        World.AddSystem("b", Phase.Load, new Logger("b", Log));
        World.AddSystem("c", Phase.Update, new Logger("c", Log));

        World.Dispose();
        World.Dispose();

        Expect.InOrder(Log, "dispose-c", "dispose-b", "dispose-a");
    }

    private sealed class Logger(string name, List<string> log, Action? start = null) : UpdateSystemBase
    {
        public override void OnStart(World world)
        {
            log.Add($"start-{name}");
            start?.Invoke();
        }

        public override void Update(World world, FrameTime time) => log.Add($"{name}:{(int)time.Delta}");

        protected override void Dispose(bool disposing)
        {
            log.Add($"dispose-{name}");
            base.Dispose(disposing);
        }
    }
}

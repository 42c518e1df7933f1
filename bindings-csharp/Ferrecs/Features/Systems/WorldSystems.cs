using Ferrecs.Systems;

namespace Ferrecs;

public partial class World
{
    /// <summary>The systems, in the order in which a frame runs them.</summary>
    public IReadOnlyList<SystemHandle> Systems => Core.Features.Find<Scheduler>()?.InOrder() ?? [];

    /// <summary>The seconds that one run of <see cref="Phase.FixedUpdate"/> covers. It starts as 1/60.</summary>
    public double FixedStep
    {
        get => Clock.FixedStep;
        set => SetFixedStep(value, MaxFixedSteps);
    }

    /// <summary>How many fixed steps one frame may run. Further ones are dropped. It starts as 8.</summary>
    public int MaxFixedSteps
    {
        get => Clock.MaxFixedSteps;
        set => SetFixedStep(FixedStep, value);
    }

    /// <summary>The fraction of a fixed step that has accumulated and not yet run, for interpolating.</summary>
    public float FixedAlpha => Clock is var time ? (float)Math.Min(time.Leftover / time.FixedStep, 1) : 0;

    private Clock Clock => Scheduler.TimeOf(Core, out _);

    /// <summary>
    /// Adds a system that is called once for each run. Like every system, it runs with the world locked.
    /// </summary>
    /// <exception cref="ArgumentException">Another system has the name.</exception>
    public SystemHandle AddSystem(string name, Phase phase, SystemAction action) =>
        Scheduler.Of(Core).Add(
            name, phase, new ActionRun(Core, action ?? throw new ArgumentNullException(nameof(action))));

    /// <summary>Adds a system that is a class. The world disposes it with itself.</summary>
    /// <exception cref="ArgumentException">Another system has the name.</exception>
    public SystemHandle AddSystem(string name, Phase phase, UpdateSystemBase system) =>
        (system ?? throw new ArgumentNullException(nameof(system))).Register(Core, name, phase);

    /// <summary>
    /// Adds a phase that runs after another, as often as that does. Without one, only <see cref="RunPhase"/> runs it.
    /// </summary>
    /// <exception cref="ArgumentException">Another phase has the name.</exception>
    public Phase AddPhase(string name, Phase? after = null)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        uint anchor = after?.NumberIn(Core) ?? uint.MaxValue;
        using WorldAccess access = Core.EnterToChange("Changing the schedule");
        access.PhaseAdd(name, anchor, out uint number);
        return new Phase(number, name, Number);
    }

    /// <summary>Runs one frame. A system's exception ends the frame and leaves here.</summary>
    /// <returns>False once <see cref="Quit"/> has been called.</returns>
    /// <exception cref="InvalidOperationException">The world is locked.</exception>
    public bool Progress(double seconds)
    {
        Scheduler scheduler = Scheduler.Of(Core);
        scheduler.SkipsFrame = false;
        Core.Features.Notify(static hooks => hooks.OnFrameStart());
        if (!scheduler.SkipsFrame)
        {
            scheduler.Run(uint.MaxValue, uint.MaxValue, seconds);
        }

        Scheduler.TimeOf(Core, out bool quit);
        return !quit;
    }

    /// <summary>
    /// Runs one phase once, and those anchored to it, without advancing the clock. The start phases come first if they
    /// have not run.
    /// </summary>
    /// <exception cref="InvalidOperationException">The world is locked.</exception>
    public void RunPhase(Phase phase, double seconds) =>
        Scheduler.Of(Core).Run(uint.MaxValue, phase.NumberIn(Core), seconds);

    /// <summary>Lets the current frame finish, and makes it the last.</summary>
    public void Quit()
    {
        using WorldAccess access = Core.Enter();
        access.Quit();
    }

    /// <summary>
    /// Imports a module, unless this world has imported one of its type. The systems and observers that it registers
    /// belong to it.
    /// </summary>
    /// <exception cref="InvalidOperationException">The module imports itself, perhaps by way of others.</exception>
    public ModuleHandle Import(IWorldModule module) =>
        Scheduler.Of(Core).Modules.Import(module ?? throw new ArgumentNullException(nameof(module)));

    private void CheckSystem(string name, StreamView view)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        if (view.World != Core)
        {
            throw new InvalidOperationException(
                $"The stream of the system \"{name}\" belongs to another World. Make it from this one.");
        }
    }

    private void SetFixedStep(double seconds, int maxSteps)
    {
        Core.RefuseInJob("Changing the schedule");
        using WorldAccess access = Core.Enter();
        access.TimeSetStep(seconds, Math.Max(maxSteps, 0));
    }
}

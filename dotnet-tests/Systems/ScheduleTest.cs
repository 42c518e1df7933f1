namespace Ferrecs.Tests.Systems;

/// <summary>A world whose systems write their names to a log.</summary>
public abstract class ScheduleTest : WorldTest
{
    private protected List<string> Log { get; } = [];

    private protected SystemHandle Logging(string name, Phase? phase = null, Action? then = null) =>
        World.AddSystem(name, phase ?? Phase.Update, (in SystemContext _) =>
        {
            Log.Add(name);
            then?.Invoke();
        });

    /// <summary>Plays a frame and returns the names that it logged.</summary>
    private protected string Frame(double seconds = 0)
    {
        Log.Clear();
        World.Progress(seconds);
        return string.Join(' ', Log);
    }
}

namespace Ferrecs.Samples.Colony;

/// <summary>Squads of hunters chase herds, carry the catch to their camps, are wounded, and are replaced.</summary>
internal sealed class Game : IDisposable
{
    /// <summary>Sets up the colony.</summary>
    /// <param name="hunters">A multiple of <see cref="Rules.HuntersPerCamp"/>.</param>
    /// <param name="hunt">What moves hunters from state to state, if not the usual <see cref="Hunt"/>.</param>
    public Game(int hunters, IWorldModule? hunt = null)
    {
        World.SetResource(new Census());
        World.Import(hunt ?? new Hunt());
        World.Import(new Life());
        World.Import(new Motion());
        World.LoadJsonFile(Path.Combine(AppContext.BaseDirectory, "Game", "Prefabs.json"));
        Life.Settle(World, hunters / Rules.HuntersPerCamp);
    }

    /// <summary>The world that holds the whole state.</summary>
    public World World { get; } = new();

    /// <summary>What has happened so far.</summary>
    public Census Census => World.ReadResource<Census>();

    /// <summary>Plays some frames.</summary>
    public void Play(int frames)
    {
        for (int frame = 0; frame < frames; frame++)
        {
            World.Progress(1.0 / 60);
        }
    }

    /// <inheritdoc/>
    public void Dispose() => World.Dispose();
}

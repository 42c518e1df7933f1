using Ferrecs;

namespace TowerDefence;

/// <summary>Ships defend a harbour. All rules run in fixed steps, so the frame rate cannot change the end.</summary>
internal sealed class Battle : IDisposable
{
    /// <summary>Sets up the battle.</summary>
    public Battle()
    {
        World.SetResource(new Score());
        World.Import(new Raiders());
        World.Import(new Fleet());
        World.Import(new Scoring());
    }

    /// <summary>The world that the battle is fought in.</summary>
    public World World { get; } = new() { FixedStep = 1.0 / 32 };

    /// <summary>The score so far.</summary>
    public Score Score => World.ReadResource<Score>();

    /// <summary>Plays one frame, and returns whether the battle goes on.</summary>
    public bool Play(double seconds) => World.Progress(seconds);

    /// <inheritdoc/>
    public void Dispose() => World.Dispose();
}

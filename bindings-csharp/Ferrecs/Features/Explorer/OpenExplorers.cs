using Ferrecs.Systems;

namespace Ferrecs.Explorer;

/// <summary>One world's explorers, which it serves before each frame and stops when it is disposed.</summary>
internal sealed class OpenExplorers(WorldCore world) : IFeature<OpenExplorers>
{
    /// <summary>Replaced, never changed.</summary>
    private WorldExplorer[] _open = [];

    public static OpenExplorers Create(WorldCore world) => new(world);

    /// <summary>Returns false if the world is being disposed, and so would never stop the explorer.</summary>
    public bool Add(WorldExplorer explorer)
    {
        using WorldAccess access = world.Enter();
        _open = world.Locks.IsClosing ? _open : [.. _open, explorer];
        return !world.Locks.IsClosing;
    }

    public void Remove(WorldExplorer explorer)
    {
        using WorldAccess access = world.Enter();
        _open = Array.FindAll(_open, other => other != explorer);
    }

    public void OnFrameStart()
    {
        foreach (WorldExplorer explorer in _open)
        {
            if (!explorer.ServeBeforeFrame())
            {
                Scheduler.Of(world).SkipsFrame = true;
            }
        }
    }

    public void OnDisposing() => Array.ForEach(_open, static explorer => explorer.Dispose());
}

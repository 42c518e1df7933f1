namespace Ferrecs;

/// <summary>
/// A class component with code of its own, which <see cref="World.Progress"/> runs. An instance belongs to one entity.
/// </summary>
/// <remarks>
/// Its updates come last in their phases, and skip inactive entities and components that are switched off.
/// </remarks>
public abstract class Behavior
{
    /// <summary>The entity that has it, from <see cref="OnAdded"/> until after <see cref="OnRemoved"/>.</summary>
    public Entity Entity { get; internal set; }

    internal bool HasStarted { get; set; }

    /// <summary>Runs as an observer, once it has been added.</summary>
    public virtual void OnAdded()
    {
    }

    /// <summary>Runs once, before its first update of either kind.</summary>
    public virtual void OnStart()
    {
    }

    /// <summary>Runs in every <see cref="Phase.Update"/>.</summary>
    public virtual void Update(FrameTime time)
    {
    }

    /// <summary>Runs in every <see cref="Phase.FixedUpdate"/>.</summary>
    public virtual void FixedUpdate(FrameTime time)
    {
    }

    /// <summary>Runs as an observer, before it is removed or its entity despawned.</summary>
    public virtual void OnRemoved()
    {
    }

    internal static InvalidOperationException Taken(Behavior behavior) =>
        new($"This {behavior.GetType().Name} belongs to {behavior.Entity} already, and a behavior has one entity. " +
            "Add a new instance to each.");
}

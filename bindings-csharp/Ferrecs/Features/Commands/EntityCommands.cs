namespace Ferrecs;

/// <summary>
/// A spawn in a command buffer, to which components can be added until the buffer is flushed or cleared.
/// </summary>
public readonly struct EntityCommands
{
    private readonly CommandBuffer? _buffer;

    internal EntityCommands(CommandBuffer buffer, int placeholderId) =>
        (_buffer, PlaceholderId) = (buffer, placeholderId);

    /// <summary>
    /// A negative number that stands for the entity in later commands, and in the map that a flush returns.
    /// </summary>
    public int PlaceholderId { get; }

    /// <summary>Gives the entity a plain component. Of two values of one type, the last counts.</summary>
    /// <exception cref="InvalidOperationException">The buffer has been flushed or cleared since the spawn.</exception>
    public EntityCommands With<T>(T component) where T : notnull => Amend(component, default);

    /// <summary>Gives the entity the default value of a struct.</summary>
    public EntityCommands WithTag<T>() where T : struct => Amend(default(T), default);

    /// <summary>Gives the entity a string tag.</summary>
    public EntityCommands WithTag(string tag) => Amend(default(Markers.Tag), Markers.MatchOf(tag));

    /// <summary>Records making the entity the last child of another, as a command of its own.</summary>
    public EntityCommands ChildOf(CommandTarget parent)
    {
        Buffer.ChildOf(this, parent);
        return this;
    }

    /// <summary>
    /// Records making the entity an instance of a base, as a command of its own. What the spawn gives stays.
    /// </summary>
    public EntityCommands IsA(CommandTarget prefab)
    {
        Buffer.IsA(this, prefab);
        return this;
    }

    private CommandBuffer Buffer => _buffer ?? throw Errors.Default(nameof(EntityCommands), "CommandBuffer.Spawn");

    private EntityCommands Amend<T>(T component, Match match)
    {
        Buffer.Amend(PlaceholderId, component, match);
        return this;
    }
}

/// <summary>An entity, or the placeholder of one that a buffer spawns.</summary>
public readonly struct CommandTarget
{
    private CommandTarget(Entity entity, int? placeholder) => (Entity, Placeholder) = (entity, placeholder);

    internal Entity Entity { get; }

    internal int? Placeholder { get; }

    /// <summary>An entity.</summary>
    public static implicit operator CommandTarget(Entity entity) => new(entity, null);

    /// <summary>The entity that a runner is visiting.</summary>
    public static implicit operator CommandTarget(EntityRef entity) => new(entity.Entity, null);

    /// <summary>The entity of a recorded spawn.</summary>
    public static implicit operator CommandTarget(EntityCommands spawn) => new(default, spawn.PlaceholderId);

    /// <summary>The entity that a placeholder stands for.</summary>
    public static implicit operator CommandTarget(int placeholderId) => new(default, placeholderId);
}

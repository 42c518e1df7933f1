namespace Ferrecs;

/// <summary>Records changes now, without touching a world, and applies them to one later.</summary>
/// <remarks>
/// A command whose entity, target, parent or base is dead when it runs is skipped, and so is the removal of something
/// absent. A placeholder is good in its own buffer until that is flushed or cleared; any other gives
/// <see cref="ArgumentException"/>.
/// </remarks>
public interface ICommandBuffer
{
    /// <summary>The number of commands. What is added to a spawn does not count.</summary>
    int Count { get; }

    /// <summary>Records a spawn, which goes straight into its final archetype.</summary>
    EntityCommands Spawn();

    /// <summary>Records the spawn of a named entity.</summary>
    EntityCommands Spawn(string? name);

    /// <summary>Records a despawn.</summary>
    void Despawn(Entity entity);

    /// <summary>Records the despawn of an entity that this buffer spawns.</summary>
    void Despawn(int placeholderId);

    /// <summary>Records adding a plain component that the entity lacks.</summary>
    void AddComponent<T>(Entity entity, T component) where T : notnull;

    /// <inheritdoc cref="AddComponent{T}(Entity, T)"/>
    void AddComponent<T>(int placeholderId, T component) where T : notnull;

    /// <summary>Records overwriting a plain component that the entity has.</summary>
    void SetComponent<T>(Entity entity, T component) where T : notnull;

    /// <inheritdoc cref="SetComponent{T}(Entity, T)"/>
    void SetComponent<T>(int placeholderId, T component) where T : notnull;

    /// <summary>Records removing a plain component.</summary>
    void RemoveComponent<T>(Entity entity) where T : notnull;

    /// <inheritdoc cref="RemoveComponent{T}(Entity)"/>
    void RemoveComponent<T>(int placeholderId) where T : notnull;

    /// <summary>Records adding or overwriting a plain component.</summary>
    void WriteComponent<T>(CommandTarget entity, T component) where T : notnull;

    /// <summary>Records adding a relation that the entity lacks.</summary>
    void AddRelation<T>(CommandTarget entity, T component, CommandTarget target) where T : notnull;

    /// <summary>Records removing a relation.</summary>
    void RemoveRelation<T>(CommandTarget entity, CommandTarget target) where T : notnull;

    /// <summary>Records adding a link that the entity lacks.</summary>
    void AddLink<L>(CommandTarget entity, L target) where L : class;

    /// <summary>Records removing a link.</summary>
    void RemoveLink<L>(CommandTarget entity, L target) where L : class;

    /// <summary>Records adding a string tag, unless it is there.</summary>
    void AddTag(CommandTarget entity, string tag);

    /// <summary>Records removing a string tag.</summary>
    void RemoveTag(CommandTarget entity, string tag);

    /// <summary>Records <see cref="Entity.ChildOf"/>.</summary>
    void ChildOf(CommandTarget entity, CommandTarget parent);

    /// <summary>Records <see cref="Entity.IsA"/>.</summary>
    void IsA(CommandTarget entity, CommandTarget prefab);

    /// <summary>
    /// Applies the commands in order, and empties the buffer. The first that fails throws, and drops those after it.
    /// </summary>
    /// <remarks>
    /// In a locked world the spawns get empty entities at once, and all else waits for the last unlock.
    /// </remarks>
    /// <returns>The entity of each placeholder.</returns>
    Dictionary<int, Entity> Flush(World world);

    /// <summary>
    /// The same as <see cref="Flush"/>, without allocating. It clears and fills <paramref name="spawned"/>, if given.
    /// </summary>
    void Playback(World world, Dictionary<int, Entity>? spawned = null);

    /// <summary>Discards the commands.</summary>
    void Clear();
}

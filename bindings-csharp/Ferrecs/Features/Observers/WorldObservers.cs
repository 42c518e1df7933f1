namespace Ferrecs;

public partial class World
{
    /// <summary>Observes additions of a component, by any route, once the value is stored.</summary>
    /// <param name="action">Runs on the world's thread, after the observers that were registered earlier.</param>
    /// <param name="filter">
    /// A query that must match the entity at that moment. Without one, all but bases count.
    /// </param>
    /// <param name="match">The key, which may be a wildcard.</param>
    public ObserverHandle OnAdd<T>(ObserverAction<T> action, Query? filter = null, Match match = default)
        where T : notnull =>
        ObserverHandle.Add(Core, Event.Add, action, filter, match);

    /// <summary>
    /// Observes additions of a component, and overwrites other than those through a reference or a span.
    /// </summary>
    /// <inheritdoc cref="OnAdd"/>
    public ObserverHandle OnSet<T>(ObserverAction<T> action, Query? filter = null, Match match = default)
        where T : notnull =>
        ObserverHandle.Add(Core, Event.Set, action, filter, match);

    /// <summary>Observes the same, and also gives the value that was overwritten.</summary>
    /// <inheritdoc cref="OnAdd"/>
    public ObserverHandle OnSet<T>(SetAction<T> action, Query? filter = null, Match match = default) where T : notnull
    {
        ArgumentNullException.ThrowIfNull(action);
        ObserverHandle handle = ObserverHandle.Add(
            Core, Event.Set, ComponentType<T>.Instance, new Observers.ReplacementObserver<T>(action), filter, match);
        using WorldAccess access = Core.Enter();
        access.KeepReplaced(ComponentType<T>.Instance);
        Core.Observers.KeepsReplaced = true;
        return handle;
    }

    /// <summary>Observes removals of a component, despawns included, while the entity is still intact.</summary>
    /// <inheritdoc cref="OnAdd"/>
    public ObserverHandle OnRemove<T>(ObserverAction<T> action, Query? filter = null, Match match = default)
        where T : notnull =>
        ObserverHandle.Add(Core, Event.Remove, action, filter, match);

    /// <summary>Observes the values of a type that <see cref="Ferrecs.Entity.Emit"/> is given.</summary>
    public ObserverHandle On<TEvent>(ObserverAction<TEvent> action, Query? filter = null) where TEvent : notnull =>
        ObserverHandle.Add(Core, Event.Emit, action, filter, default);

    /// <summary>
    /// A stamp for <see cref="EntityChunk.Changed"/>: later than every change so far, and earlier than every one to
    /// come.
    /// </summary>
    public ulong NextStamp()
    {
        using WorldAccess access = Core.Enter();
        return access.StampNext();
    }

    /// <summary>
    /// Makes an index that finds entities by a key worked out from their plain <typeparamref name="C"/>.
    /// </summary>
    public ComponentIndex<C, K> CreateIndex<C, K>(Func<C, K> key) where C : notnull where K : notnull =>
        new(Core, key ?? throw new ArgumentNullException(nameof(key)));
}

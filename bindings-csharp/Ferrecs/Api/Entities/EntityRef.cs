namespace Ferrecs;

/// <summary>
/// The entity that a runner is visiting. It behaves like its <see cref="Entity"/>, and converts to it for keeping.
/// </summary>
public readonly ref partial struct EntityRef
#if NET9_0_OR_GREATER
    : CRUD.IAddRemove<EntityRef>, CRUD.IHasTyped
#endif
{
    private readonly WorldCore? _world;

    internal EntityRef(WorldCore world, Entity entity) => (_world, Entity) = (world, entity);

    /// <summary>The entity's world.</summary>
    public World World => _world?.Facade ?? throw Errors.NoWorld(default);

    /// <summary>A handle that may be kept after the visit.</summary>
    public Entity Entity { get; }

    /// <inheritdoc cref="Entity.Alive"/>
    public bool Alive => Entity.Alive;

    /// <summary>The same as <see cref="Entity"/>.</summary>
    public static implicit operator Entity(EntityRef self) => self.Entity;

    /// <inheritdoc cref="Entity.Ref{C}(Match)"/>
    public ref C Ref<C>(Match match = default) where C : notnull => ref Entity.Ref<C>(match);

    /// <inheritdoc cref="CRUD.IHasTyped.Has{C}()"/>
    public bool Has<C>() where C : notnull => Entity.Has<C>();

    /// <inheritdoc cref="Entity.Has{T}(Match)"/>
    public bool Has<C>(Match match) where C : notnull => Entity.Has<C>(match);

    /// <inheritdoc cref="CRUD.IHasTyped.Has{L}(Link{L})"/>
    public bool Has<L>(Link<L> link) where L : class => Entity.Has(link);

    /// <inheritdoc cref="Entity.Despawn"/>
    public void Despawn() => Entity.Despawn();

    /// <inheritdoc cref="Entity.ToString"/>
    public override string ToString() => Entity.ToString();

    private EntityRef With<T>(T value, Match match) => After(Entity.With(value, match));

    private EntityRef Without<T>(Match match) => After(Entity.Without<T>(match));

    /// <summary>Carries a fluent call on the entity over to this receiver.</summary>
    private EntityRef After(Entity changed) => new(_world!, changed);
}

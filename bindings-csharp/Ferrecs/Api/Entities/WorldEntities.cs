namespace Ferrecs;

public partial class World
{
    /// <summary>The same as <see cref="Entity.Ref{C}()"/>.</summary>
    public ref T Get<T>(Entity entity) where T : notnull => ref Core.Own(entity).Ref<T>();

    /// <summary>Whether the entity lives in this world and has a plain component of the type.</summary>
    public bool Has<T>(Entity entity) where T : notnull => Core.Owns(entity) && entity.Has<T>();

    /// <summary>
    /// The quickest way to one plain component of many entities in any order. Every call gives the same object.
    /// </summary>
    public ComponentLookup<T> Lookup<T>() where T : notnull
    {
        Core.RefuseIfDisposed();
        using WorldAccess access = Core.Enter();
        return Core.Archetypes.Readers.Of<T>(access);
    }

    /// <summary>The same as <see cref="Entity.Add{C}(C)"/>.</summary>
    public void Add<T>(Entity entity, in T component) where T : notnull => Core.Own(entity).With(component, default);

    /// <summary>
    /// Overwrites a plain component at once. Unlike a write through a reference, observers of OnSet hear of it.
    /// </summary>
    /// <remarks>Under a lock, it still lands after the changes that were queued before it.</remarks>
    /// <exception cref="InvalidOperationException">The entity has no such component.</exception>
    public void Set<T>(Entity entity, in T component) where T : notnull =>
        Changing.Set(Core, Core.Own(entity), component);

    /// <summary>Removes a plain component.</summary>
    /// <returns>False if the entity is dead or has none.</returns>
    public bool Remove<T>(Entity entity) where T : notnull
    {
        bool present = Has<T>(entity);
        if (present)
        {
            entity.Without<T>(default, RemoveConflict.Allow);
        }

        return present;
    }

    /// <summary>The root that has the name, or else the only entity that has it, or the default entity.</summary>
    /// <remarks>It finds inactive entities too, and follows a path such as "tank/turret" from there.</remarks>
    public Entity GetEntityByName(string name) => NamesAndTags.Find(Core, name);

    /// <summary>Makes instances read their base's plain <typeparamref name="T"/> instead of getting a copy.</summary>
    /// <exception cref="InvalidOperationException">An entity has had one already.</exception>
    public void Share<T>() where T : notnull
    {
        Core.RefuseInJob("Sharing a type");
        using WorldAccess access = Core.Enter();
        Core.Types.Share(access, ComponentType<T>.Instance);
    }

    /// <summary>Does for this world what <see cref="SparseAttribute"/> does.</summary>
    /// <exception cref="InvalidOperationException">An entity has had one already, or a query names it.</exception>
    public void MakeSparse<T>() where T : notnull
    {
        Core.RefuseInJob("Making a type sparse");
        using WorldAccess access = Core.Enter();
        Core.Types.MakeSparse(access, ComponentType<T>.Instance);
    }

    /// <summary>
    /// Says what a target's death does to relations of a type, and whether adding one replaces the last.
    /// </summary>
    /// <exception cref="InvalidOperationException">An entity has had such a relation already.</exception>
    public void ConfigureRelation<T>(RelationCleanup cleanup, bool exclusive = false) where T : notnull
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan((uint)cleanup, (uint)RelationCleanup.Despawn, nameof(cleanup));
        Core.RefuseInJob("Configuring a relation");
        using WorldAccess access = Core.Enter();
        access.TypeConfigure(ComponentType<T>.Instance, cleanup == RelationCleanup.Despawn, exclusive);
    }
}

namespace Ferrecs;

/// <summary>
/// Marks an inactive entity. Queries skip it unless they name this type or call <c>IncludeDisabled</c>.
/// </summary>
public readonly struct Disabled;

/// <summary>
/// Marks a base for <see cref="Entity.IsA"/>. Queries skip it unless they name this type or call
/// <c>IncludeAbstract</c>.
/// </summary>
public readonly struct Abstract;

/// <summary>
/// A component with an enabled flag of its own, which <c>OnlyEnabled</c> honours beside the entity's bit for it.
/// </summary>
public interface IEnableable
{
    /// <summary>Whether the component counts as enabled.</summary>
    bool IsEnabled { get; }
}

/// <summary>What the death of a relation's target does to the entities that hold the relation.</summary>
public enum RelationCleanup
{
    /// <summary>They lose the relation.</summary>
    Remove = 0,

    /// <summary>They are despawned too.</summary>
    Despawn,
}

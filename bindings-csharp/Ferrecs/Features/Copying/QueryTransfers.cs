using Ferrecs.Copying;

namespace Ferrecs;

public sealed partial class Query
{
    /// <summary>Copies the entities and their descendants to another world, all or none.</summary>
    /// <remarks>What pointed at one of them points at its copy. Relations to other entities are left out.</remarks>
    /// <returns>The copy of each entity.</returns>
    /// <exception cref="ArgumentException">The world is the query's own, or a root's name is taken in it.</exception>
    /// <exception cref="InvalidOperationException">
    /// That world's aspects or exclusive relations refuse an entity.
    /// </exception>
    public Dictionary<Entity, Entity> CopyTo(World world) => Transfer.Run(Native, world, moves: false);

    /// <summary>
    /// The same as <see cref="CopyTo"/>, but the originals are despawned before observers hear of the copies.
    /// </summary>
    /// <returns>The new handle of each entity.</returns>
    /// <exception cref="ArgumentException">The world is the query's own, or a root's name is taken in it.</exception>
    /// <exception cref="InvalidOperationException">
    /// The query's world is locked, or the other one refuses an entity.
    /// </exception>
    public Dictionary<Entity, Entity> MoveTo(World world) => Transfer.Run(Native, world, moves: true);
}

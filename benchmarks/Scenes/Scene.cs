namespace Ferrecs.Benchmarks;

/// <summary>A world of one library. It starts with entities that have a position and a velocity.</summary>
/// <typeparam name="TEntity">The library's handle.</typeparam>
/// <param name="count">How many entities <see cref="Populate"/> spawns.</param>
internal abstract class Scene<TEntity>(int count) : IScene
{
    /// <summary>The handles, in the order of spawning.</summary>
    public TEntity[] Entities { get; } = new TEntity[count];

    /// <summary>A result of the work that is not in a component.</summary>
    public long Result { get; set; }

    /// <summary>Counts what <see cref="Checksum"/> does not know of, such as relations.</summary>
    public Func<long>? Census { get; set; }

    /// <summary>The number of living entities.</summary>
    protected abstract int Count { get; }

    /// <summary>Fills <see cref="Entities"/> with new entities.</summary>
    public void Populate()
    {
        for (int index = 0; index < Entities.Length; index++)
        {
            Entities[index] = Spawn(Position.Of(index), Velocity.Of(index));
        }
    }

    /// <summary>Despawns everything.</summary>
    public abstract void Clear();

    /// <inheritdoc/>
    public long Checksum() => Result + Count + (Census?.Invoke() ?? 0) + Sum<Position>() + Sum<Velocity>()
        + Sum<Label>() + Sum<Health>() + Sum<Mana>() + Sum<Armor>() + Sum<Damage>() + Sum<Score>();

    /// <inheritdoc/>
    public abstract void Dispose();

    /// <summary>Spawns one moving entity.</summary>
    protected abstract TEntity Spawn(Position position, Velocity velocity);

    /// <summary>Adds up the digests of all components of one type.</summary>
    protected abstract long Sum<T>() where T : struct, IDigestible;
}

#if PEERS
using Leopotam.EcsLite;

namespace Ferrecs.Benchmarks;

/// <summary>A Leopotam.EcsLite world. It has no filter but a row's own, since each would slow every change.</summary>
internal sealed class EcsLiteScene : Scene<int>
{
    /// <summary>Creates a world of <paramref name="count"/> moving entities.</summary>
    public EcsLiteScene(int count) : base(count) => Populate();

    /// <summary>The world.</summary>
    public EcsWorld World { get; } = new();

    /// <inheritdoc/>
    protected override int Count => World.GetEntitiesCount();

    /// <inheritdoc/>
    public override void Clear() => Array.ForEach(Living(), World.DelEntity);

    /// <inheritdoc/>
    public override void Dispose() => World.Destroy();

    /// <inheritdoc/>
    protected override int Spawn(Position position, Velocity velocity)
    {
        int entity = World.NewEntity();
        World.GetPool<Position>().Add(entity) = position;
        World.GetPool<Velocity>().Add(entity) = velocity;
        return entity;
    }

    /// <inheritdoc/>
    protected override long Sum<T>()
    {
        EcsPool<T> pool = World.GetPool<T>();
        return Living().Where(pool.Has).Aggregate(0L, (sum, entity) => sum + pool.Get(entity).Digest());
    }

    private int[] Living()
    {
        int[] entities = [];
        int count = World.GetAllEntities(ref entities);
        return entities[..count];
    }
}
#endif

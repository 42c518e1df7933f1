#if PEERS
namespace Ferrecs.Benchmarks;

/// <summary>A Friflo.Engine.ECS store.</summary>
internal sealed class FrifloScene : Scene<Friflo.Engine.ECS.Entity>
{
    private ParallelJobRunner? _runner;

    /// <summary>Creates a store of <paramref name="count"/> moving entities.</summary>
    public FrifloScene(int count) : base(count) => Populate();

    /// <summary>The store. It is told to keep its capacity when it empties, as the other libraries do.</summary>
    public EntityStore Store { get; } = new() { ShrinkRatioThreshold = double.MaxValue };

    /// <summary>Threads for parallel jobs, started on first use.</summary>
    public ParallelJobRunner Runner => _runner ??= new ParallelJobRunner(Environment.ProcessorCount);

    /// <inheritdoc/>
    protected override int Count => Store.Count;

    /// <inheritdoc/>
    public override void Clear()
    {
        foreach (var entity in Store.Entities.ToEntityList())
        {
            entity.DeleteEntity();
        }
    }

    /// <inheritdoc/>
    public override void Dispose() => _runner?.Dispose();

    /// <inheritdoc/>
    protected override Friflo.Engine.ECS.Entity Spawn(Position position, Velocity velocity) =>
        Store.CreateEntity(position, velocity);

    /// <inheritdoc/>
    protected override long Sum<T>() =>
        Store.Query<T>().Entities.Aggregate(0L, (sum, entity) => sum + entity.GetComponent<T>().Digest());
}
#endif

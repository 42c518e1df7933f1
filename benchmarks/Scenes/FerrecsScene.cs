namespace Ferrecs.Benchmarks;

/// <summary>A Ferrecs world.</summary>
internal sealed class FerrecsScene : Scene<Entity>
{
    /// <summary>Creates a world of <paramref name="count"/> moving entities.</summary>
    public FerrecsScene(int count, int capacity = 4096) : base(count)
    {
        World = new World(capacity);
        Populate();
    }

    /// <summary>The world.</summary>
    public World World { get; }

    /// <inheritdoc/>
    protected override int Count => World.Count;

    /// <inheritdoc/>
    public override void Clear() => World.All.Despawn();

    /// <inheritdoc/>
    public override void Dispose() => World.Dispose();

    /// <inheritdoc/>
    protected override Entity Spawn(Position position, Velocity velocity) => World.SpawnWith(position, velocity);

    /// <inheritdoc/>
    protected override long Sum<T>() => World.Stream<T>().Aggregate(0L, (sum, row) => sum + row.Item2.Digest());
}

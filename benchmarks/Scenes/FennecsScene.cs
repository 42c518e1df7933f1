#if PEERS
namespace Ferrecs.Benchmarks;

/// <summary>A fennecs world.</summary>
internal sealed class FennecsScene : Scene<fennecs.Entity>
{
    /// <summary>Creates a world of <paramref name="count"/> moving entities.</summary>
    public FennecsScene(int count, int capacity = 4096) : base(count)
    {
        World = new fennecs.World(capacity);
        Populate();
    }

    /// <summary>The world.</summary>
    public fennecs.World World { get; }

    /// <inheritdoc/>
    protected override int Count => World.Count;

    /// <inheritdoc/>
    public override void Clear() => World.All.Despawn();

    /// <inheritdoc/>
    public override void Dispose() => World.Dispose();

    /// <inheritdoc/>
    protected override fennecs.Entity Spawn(Position position, Velocity velocity) =>
        World.Spawn().Add(position).Add(velocity);

    /// <inheritdoc/>
    protected override long Sum<T>() => World.Stream<T>().Aggregate(0L, (sum, row) => sum + row.Item2.Digest());
}
#endif

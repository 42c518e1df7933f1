#if PEERS
namespace Ferrecs.Benchmarks;

/// <summary>A Frent world.</summary>
internal sealed class FrentScene : Scene<Frent.Entity>
{
    /// <summary>Creates a world of <paramref name="count"/> moving entities.</summary>
    public FrentScene(int count) : base(count) => Populate();

    /// <summary>The world.</summary>
    public Frent.World World { get; } = new();

    /// <inheritdoc/>
    protected override int Count => World.EntityCount;

    /// <inheritdoc/>
    public override void Clear()
    {
        // Frent defers these until the enumeration ends.
        foreach (var entity in World.CreateQuery().Build().EnumerateWithEntities())
        {
            entity.Delete();
        }
    }

    /// <inheritdoc/>
    public override void Dispose() => World.Dispose();

    /// <inheritdoc/>
    protected override Frent.Entity Spawn(Position position, Velocity velocity) => World.Create(position, velocity);

    /// <inheritdoc/>
    protected override long Sum<T>()
    {
        long sum = 0;
        foreach (var row in World.Query<T>().Enumerate<T>())
        {
            sum += row.Item1.Value.Digest();
        }

        return sum;
    }
}
#endif

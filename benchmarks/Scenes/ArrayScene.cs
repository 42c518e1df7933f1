namespace Ferrecs.Benchmarks;

/// <summary>Moving entities as two plain arrays.</summary>
internal sealed class ArrayScene(int count) : IScene
{
    /// <summary>The position of each entity.</summary>
    public Position[] Positions { get; } = [.. Enumerable.Range(0, count).Select(Position.Of)];

    /// <summary>The velocity of each entity.</summary>
    public Velocity[] Velocities { get; } = [.. Enumerable.Range(0, count).Select(Velocity.Of)];

    /// <summary>A result of the work that is not in a component.</summary>
    public long Result { get; set; }

    /// <inheritdoc/>
    public long Checksum() => Positions.Zip(Velocities)
        .Aggregate(Result + Positions.Length, (sum, pair) => sum + pair.First.Digest() + pair.Second.Digest());

    /// <inheritdoc/>
    public void Dispose()
    {
    }
}

namespace Ferrecs.Tests;

/// <summary>Gives each test a fresh world and frees its slot afterwards.</summary>
public abstract class WorldTest : IDisposable
{
    private protected static readonly Team Red = new("red");
    private protected static readonly Team Blue = new("blue");

    private protected World World { get; } = new();

    private protected Stream<int> Numbers => World.Stream<int>();

    public void Dispose()
    {
        World.Dispose();
        GC.SuppressFinalize(this);
    }

    /// <summary>Spawns one entity per value, each holding only that <see cref="int"/>.</summary>
    private protected Entity[] SpawnNumbers(params int[] values) =>
        [.. values.Select(value => World.Spawn().Add(value))];

    /// <summary>Spawns entities holding 0 to <paramref name="count"/> - 1.</summary>
    private protected Entity[] SpawnRange(int count) => SpawnNumbers([.. Enumerable.Range(0, count)]);

    private protected Entity SpawnDead()
    {
        Entity entity = World.Spawn();
        entity.Despawn();
        return entity;
    }
}

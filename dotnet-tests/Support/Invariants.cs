namespace Ferrecs.Tests;

/// <summary>The one way in which tests go past the public API: the library's own check of a world.</summary>
internal static class Invariants
{
    private static readonly Func<World, string?> Audit =
        typeof(World).Assembly.GetType("Ferrecs.Engine.Audit", throwOnError: true)!.GetMethod(
            "Of")!.CreateDelegate<Func<World, string?>>();

    /// <summary>Throws if the world's records, rows, indexes, queries, hierarchy or names disagree.</summary>
    public static void Check(World world)
    {
        if (Audit(world) is { } finding)
        {
            throw new InvalidDataException($"The world is corrupt: {finding}.");
        }
    }
}

namespace Ferrecs.Tests.Commands;

internal static class Flushing
{
    /// <summary>Flushes at once, or under a lock that is released before returning.</summary>
    public static Dictionary<int, Entity> FlushInto(this ICommandBuffer buffer, World world, bool locked)
    {
        using World.WorldLock held = locked ? world.Lock() : default;
        return buffer.Flush(world);
    }
}

namespace Ferrecs.Engine;

/// <summary>
/// Reads the hierarchy. A link in a <see cref="Node"/> is an entity's index plus one, or zero for none.
/// </summary>
internal static class Tree
{
    public static Node NodeAt(WorldCore world, int link)
    {
        Node[] nodes = world.Heap.Nodes;
        return (uint)(link - 1) < (uint)nodes.Length ? nodes[link - 1] : default;
    }

    /// <summary>The entity at a link, in the world of <paramref name="relative"/>.</summary>
    public static Entity EntityAt(WorldCore world, Entity relative, int link) =>
        relative.Fellow(world.Heap.Records[0], link - 1);

    public static Entity ParentOf(Entity entity)
    {
        WorldCore world = WorldSlots.OfLiving(entity);
        return EntityAt(world, entity, NodeAt(world, entity.Index + 1).Parent);
    }

    /// <summary>
    /// The parents that lead from a would-be parent back to its child, for a message. A long path is cut short.
    /// </summary>
    public static string PathOfCycle(Entity child, Entity parent)
    {
        const int Longest = 8;
        List<string> path = [child.ToString()];
        for (; parent != child && parent.Alive && path.Count < Longest; parent = ParentOf(parent))
        {
            path.Add(parent.ToString());
        }

        return string.Join(
            " -> ", parent == child ? [.. path, child.ToString()] : (string[])[.. path, "...", child.ToString()]);
    }
}

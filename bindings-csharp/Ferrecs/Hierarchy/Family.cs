using System.Runtime.CompilerServices;
using Ferrecs.Commands;
using Ferrecs.Interop;
using Ferrecs.Worlds;

namespace Ferrecs.Hierarchy;

/// <summary>Reads and changes who is whose parent or base.</summary>
internal static class Family
{
    public static Node NodeAt(WorldCore world, int link)
    {
        Node[] nodes = world.Heap.Nodes;
        return (uint)(link - 1) < (uint)nodes.Length ? nodes[link - 1] : default;
    }

    /// <summary>The entity at a link, in the world of <paramref name="relative"/>.</summary>
    public static Entity EntityAt(WorldCore world, Entity relative, int link) =>
        link == 0 ? default : world.Heap.LivingAt(new Entity(relative.ToRaw() & Entity.WorldBits | (uint)(link - 1)));

    public static Entity ParentOf(Entity entity)
    {
        WorldCore world = WorldSlots.OfLiving(entity);
        return EntityAt(world, entity, NodeAt(world, entity.Index + 1).Parent);
    }

    /// <summary>Gives an entity the parent that is the match's target, or none.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Entity Attach(Entity child, Match parent)
    {
        if (WorldSlots.Occupant(child) is { } world && world.TryEnter(out ThreadContext? thread))
        {
            uint done = Native.ferrecs_attach_quick(world.Handle, child.ToRaw(), parent.Key);
            thread.Busy = 0;
            if (done != 0)
            {
                return child;
            }
        }

        return Relate<Components.Markers.Parent>(Op.Attach, child, parent);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static Entity Relate<TMarker>(Op op, Entity entity, Match target) where TMarker : struct
    {
        WorldCore world = WorldSlots.Of(entity);
        world.CheckAddition(default(TMarker), target);
        world.SubmitRented(CommandWriter.Rent(op, Mode.Strict, entity.ToRaw()).Add(default(TMarker), target));
        return entity;
    }

    /// <summary>The parents that lead from a would-be parent back to its child, for a message. A long path is cut short.</summary>
    public static string PathOfCycle(Entity child, Entity parent)
    {
        const int Longest = 8;
        List<string> path = [child.ToString()];
        for (; parent != child && parent.Alive && path.Count < Longest; parent = parent.Parent)
        {
            path.Add(parent.ToString());
        }

        return string.Join(" -> ", parent == child ? [.. path, child.ToString()] : (string[])[.. path, "...", child.ToString()]);
    }
}

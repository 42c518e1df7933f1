using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Api;

/// <summary>Adds and removes one entity's components by the general path.</summary>
internal static class Changing
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static Entity Add<T>(Entity entity, T value, Match match, Mode mode = Mode.Strict)
    {
        WorldCore world = WorldSlots.Of(entity);
        world.CheckAddition(value, match);
        // A link's value is its key, so like a tag it has nothing to add if a queued change gets there first.
        if (mode == Mode.Strict && match.IsLink && ReferenceEquals(value, match.Linked) && entity.Alive &&
            !entity.Has<T>(match))
        {
            mode = Mode.Preserve;
        }

        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>() || match.IsLink ||
            !TryQueue(world, mode, entity, match.Key, ref value))
        {
            world.SubmitRented(CommandWriter.Rent(Op.Change, mode, entity.ToRaw()).Add(value, match));
        }

        return entity;
    }

    /// <summary>
    /// Overwrites a plain component at once. The core is told, so that it can keep the order of the calls.
    /// </summary>
    public static void Set<T>(WorldCore world, Entity entity, in T value)
    {
        Submission.CheckValue(value);
        if (world.MayHaveQueued && entity.Alive && !entity.Has<T>(default(Match)) && !world.Jobs.ChecksAccess)
        {
            Add(entity, value, default, Mode.Existing | Mode.Replace);
            return;
        }

        Overwrite(world, entity, ref entity.Ref<T>(), value, default);
    }

    /// <summary>The same for any component, which the entity has in this cell.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Overwrite<T>(WorldCore world, Entity entity, ref T cell, in T value, Match match)
    {
        if (!world.HasObservers && !world.MayHaveQueued)
        {
            cell = value;
            return;
        }

        CommandWriter writer = CommandWriter.Rent(Op.Stored, Mode.AllowDead, entity.ToRaw()).Add(cell, match);
        cell = value;
        world.Stamps?.Of(ComponentType<T>.Instance)?.Lent?.EndReference(entity);
        world.SubmitRented(writer, isStructural: false);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static Entity Remove(Entity entity, ComponentType type, Match match, RemoveConflict conflict) =>
        !match.IsLink && QuickChange.Queue(
            WorldSlots.Of(entity), conflict.ToMode(), entity, type.Token | CommandBits.Removal, match.Key, [])
                ? entity
                : Remove(entity, new ReadOnlySpan<ComponentType>(in type), match, conflict);

    public static Entity Remove(Entity entity, ReadOnlySpan<ComponentType> types, Match match, RemoveConflict conflict)
    {
        WorldCore world = WorldSlots.Of(entity);
        CommandWriter writer = CommandWriter.Rent(Op.Change, conflict.ToMode(), entity.ToRaw());
        foreach (ComponentType type in types)
        {
            world.Types.Check(type);
            writer.Remove(type, match);
        }

        world.SubmitRented(writer);
        return entity;
    }

    /// <summary>Gives an entity a parent or a base, which is the match's target, or takes its parent away.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static Entity Relate<TMarker>(Op op, Entity entity, Match target) where TMarker : struct
    {
        WorldCore world = WorldSlots.Of(entity);
        world.CheckAddition(default(TMarker), target);
        world.SubmitRented(CommandWriter.Rent(op, Mode.Strict, entity.ToRaw()).Add(default(TMarker), target));
        return entity;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Entity Attach(Entity child, Match parent) =>
        QuickChange.Attach(child, new Entity(parent.Key)) ? child : Relate<Markers.Parent>(Op.Attach, child, parent);

    public static Entity SetSubtreeActive(Entity root, bool active)
    {
        WorldCore world = WorldSlots.Of(root);
        CommandWriter writer = CommandWriter.Rent(Op.ChangeSubtree, Mode.Strict, root.ToRaw());
        if (active)
        {
            writer.Remove(ComponentType<Disabled>.Instance, default);
        }
        else
        {
            writer.Add(default(Disabled));
        }

        world.SubmitRented(writer);
        return root;
    }

    public static Entity Emit<T>(Entity entity, T payload)
    {
        WorldCore world = WorldSlots.OfLiving(entity);
        Submission.CheckValue(payload);
        world.SubmitRented(CommandWriter.Rent(Op.Emit, Mode.AllowDead, entity.ToRaw()).Add(payload));
        return entity;
    }

    /// <summary>
    /// A spawn lets the last of two values win, which is right for a template but hides a slip in an argument list.
    /// </summary>
    public static void RefuseRepeats(ReadOnlySpan<Type> types)
    {
        for (int n = 1; n < types.Length; n++)
        {
            foreach (Type earlier in types[..n])
            {
                if (earlier == types[n])
                {
                    throw new InvalidOperationException(
                        $"{earlier.Name} is given twice, and an entity holds one plain component of a type. " +
                        "Give it once.");
                }
            }
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool TryQueue<T>(WorldCore world, Mode mode, Entity entity, ulong key, ref T unmanaged)
    {
        ComponentType type = ComponentType<T>.Instance;
        int size = type.IsEmpty ? 0 : Unsafe.SizeOf<T>();
        ReadOnlySpan<byte> bytes = MemoryMarshal.CreateReadOnlySpan(ref Unsafe.As<T, byte>(ref unmanaged), size);
        return QuickChange.Queue(world, mode, entity, type.Token | CommandWriter.Sized(size), key, bytes);
    }
}

using System.Runtime.CompilerServices;
using Ferrecs.Commands;
using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Worlds;

namespace Ferrecs.Entities;

/// <summary>Adds and removes one entity's components by the general path.</summary>
internal static class Changing
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static unsafe Entity Add<T>(Entity entity, T value, Match match, Mode mode = Mode.Strict)
    {
        WorldCore world = WorldSlots.Of(entity);
        world.CheckAddition(value, match);
        ComponentType type = ComponentType<T>.Instance;
        // A link's value is its key, so like a tag it has nothing to add if a queued change gets there first.
        if (mode == Mode.Strict && match.IsLink && ReferenceEquals(value, match.Linked) && entity.Alive && !entity.Has<T>(match))
        {
            mode = Mode.Preserve;
        }

        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>() || match.IsLink ||
            !QuickChange.Queue(world, mode, entity, type, match.Key, Unsafe.AsPointer(ref value), type.IsEmpty ? 0 : (uint)Unsafe.SizeOf<T>()))
        {
            world.SubmitRented(CommandWriter.Rent(Op.Change, mode, entity.ToRaw()).Add(value, match));
        }

        return entity;
    }

    /// <summary>Overwrites a plain component at once. The core is told, so that it can keep the order of the calls.</summary>
    public static void Set<T>(WorldCore world, Entity entity, in T value)
    {
        Submission.CheckValue(value);
        if (world.MayHaveQueued && entity.Alive && !entity.Has<T>(default(Match)) && !world.ChecksAccess)
        {
            Add(entity, value, default, Mode.Existing | Mode.Replace);
            return;
        }

        ref T cell = ref entity.Ref<T>();
        if (world.Observers is null && !world.MayHaveQueued)
        {
            cell = value;
            return;
        }

        CommandWriter writer = CommandWriter.Rent(Op.Stored, Mode.AllowDead, entity.ToRaw()).Add(cell);
        cell = value;
        world.SubmitRented(writer, isStructural: false);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static unsafe Entity Remove(Entity entity, ComponentType type, Match match, RemoveConflict conflict) =>
        !match.IsLink && QuickChange.Queue(WorldSlots.Of(entity), conflict.ToMode(), entity, type, match.Key) ? entity : Remove(entity, new ReadOnlySpan<ComponentType>(in type), match, conflict);

    public static Entity Remove(Entity entity, ReadOnlySpan<ComponentType> types, Match match, RemoveConflict conflict)
    {
        WorldCore world = WorldSlots.Of(entity);
        CommandWriter writer = CommandWriter.Rent(Op.Change, conflict.ToMode(), entity.ToRaw());
        foreach (ComponentType type in types)
        {
            world.Ownership.Check(type);
            writer.Remove(type, match);
        }

        world.SubmitRented(writer);
        return entity;
    }

    /// <summary>A spawn lets the last of two values win, which is right for a template but hides a slip in an argument list.</summary>
    public static void RefuseRepeats(ReadOnlySpan<Type> types)
    {
        for (int n = 1; n < types.Length; n++)
        {
            foreach (Type earlier in types[..n])
            {
                if (earlier == types[n])
                {
                    throw new InvalidOperationException($"{earlier.Name} is given twice, and an entity holds one plain component of a type. Give it once.");
                }
            }
        }
    }
}

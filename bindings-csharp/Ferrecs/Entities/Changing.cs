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
        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>() || match.IsLink ||
            !QuickChange.Queue(world, mode, entity, type, match.Key, Unsafe.AsPointer(ref value), type.IsEmpty ? 0 : (uint)Unsafe.SizeOf<T>()))
        {
            world.SubmitRented(CommandWriter.Rent(Op.Change, mode, entity.ToRaw()).Add(value, match));
        }

        return entity;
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

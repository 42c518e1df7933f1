using System.Runtime.CompilerServices;
using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.Entities;

/// <summary>Changes that take one native call with no GC transition.</summary>
/// <remarks>
/// Each gives false, having changed nothing, whenever anything is out of the ordinary: a full column, a lock,
/// another thread, a mistake. The caller then takes the general path, which also words the errors.
/// </remarks>
internal static unsafe partial class QuickChange
{
    private const uint Done = 1;
    private const uint Watched = 3;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Remove(Entity entity, Label label)
    {
        ThreadContext thread = ThreadContext.Current;
        return WorldSlots.Occupant(entity) is { } world && world.TryEnter(thread) &&
            Leave(world, thread, Native.ferrecs_remove_quick(world.Handle, entity.ToRaw(), label.Low, label.High));
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Despawn(WorldCore? world, Entity entity)
    {
        ThreadContext thread = ThreadContext.Current;
        return world is not null && world.TryEnter(thread) && Leave(world, thread, Native.ferrecs_despawn_quick(world.Handle, entity.ToRaw()));
    }

    /// <summary>The new entity, or the default one.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Entity Spawn(WorldCore world)
    {
        ThreadContext thread = ThreadContext.Current;
        if (thread.Chunk is not null || !world.TryEnter(thread))
        {
            return default;
        }

        var entity = new Entity(Native.ferrecs_spawn_bare_quick(world.Handle));
        thread.Busy = 0;
        return entity;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool Leave(WorldCore world, ThreadContext thread, uint outcome)
    {
        if (outcome > Done)
        {
            return LeaveSlowly(world, thread, outcome);
        }

        thread.Busy = 0;
        return outcome == Done;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static bool LeaveSlowly(WorldCore world, ThreadContext thread, uint outcome)
    {
        Notices.Apply(world);
        thread.Busy = 0;
        if (outcome == Watched)
        {
            world.Locks.Drain(null);
        }

        return true;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool IsSuspect<T>(in T value) => !typeof(T).IsValueType && value is (null or Behavior { Entity.Alive: true });

    /// <summary>Writes a value where the core said. An empty type's place is zero.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Store<T>(WorldCore world, ulong place, in T value)
    {
        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>())
        {
            world.Heap.Cell<T>(place) = value;
        }
        else if (Unsafe.SizeOf<T>() > 1 || place != 0)
        {
            Unsafe.WriteUnaligned((void*)place, value);
        }
    }
}

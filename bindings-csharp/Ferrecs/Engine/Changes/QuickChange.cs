using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>Changes that take one native call with no GC transition.</summary>
/// <remarks>
/// Each gives false, having changed nothing, whenever anything is out of the ordinary: a full column, a lock,
/// another thread, a mistake. The caller then takes the general path, which also words the errors.
/// </remarks>
internal static unsafe partial class QuickChange
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Remove(Entity entity, Label label)
    {
        if (WorldSlots.Occupant(entity) is not { } world || !world.TryEnter(out WorldAccess access))
        {
            return false;
        }

        return Finish(access, entity, access.QuickRemove(entity, label.Low, label.High), (uint)label.Low);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Despawn(WorldCore? world, Entity entity) =>
        world is not null && world.TryEnter(out WorldAccess access) &&
            Finish(access, entity, access.QuickDespawn(entity));

    /// <summary>Gives an entity a parent or, given the default entity, none.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Attach(Entity child, Entity parent)
    {
        if (WorldSlots.Occupant(child) is not { } world || !world.TryEnter(out WorldAccess access))
        {
            return false;
        }

        bool done = access.QuickAttach(child, parent);
        access.Exit();
        return done;
    }

    /// <summary>The new entity, or the default one.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Entity Spawn(WorldCore world)
    {
        if (!world.TryEnterUnflushed(out WorldAccess access))
        {
            return default;
        }

        ref SpawnBurst burst = ref world.Pending.Burst;
        Entity entity = burst.HasRowFor(default) ? burst.Take(access, out _) : Unreserved(access);
        access.Exit();
        return entity;

        [MethodImpl(MethodImplOptions.NoInlining)]
        static Entity Unreserved(WorldAccess access)
        {
            WorldCore world = access.World;
            world.Pending.Flush(access);
            // SAFETY: a label without types has no places.
            return world.Jobs.AnyRunning
                ? default
                : world.Pending.Burst.Follow(access, default, access.QuickSpawn(0, 0, null));
        }
    }

    /// <summary>Queues a command without items in a locked world.</summary>
    public static bool Queue(WorldCore world, Op op, Mode mode, Entity entity) =>
        Queue(world, [CommandWriter.Header(op, mode), entity.ToRaw()], []);

    /// <summary>
    /// Queues a change of one component, whose key is no link. <paramref name="item"/> is its first word.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Queue(
        WorldCore world, Mode mode, Entity entity, ulong item, ulong key, ReadOnlySpan<byte> value) =>
        Queue(world, [CommandWriter.Header(Op.Change, mode) + CommandBits.OneItem, entity.ToRaw(), item, key], value);

    /// <summary>Does what an outcome asks for, and leaves the guard. A removal gives the token of its type.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Finish(WorldAccess access, Entity entity, QuickOutcome outcome, uint removed = 0)
    {
        if (outcome == QuickOutcome.Done)
        {
            access.Exit();
            return true;
        }

        return outcome >= QuickOutcome.Observer
            ? ObserverCall.Make(access, entity, outcome, removed)
            : FinishSlowly(access, outcome);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool Queue(WorldCore world, ReadOnlySpan<ulong> words, ReadOnlySpan<byte> value)
    {
        if (world.Jobs.AnyRunning || !world.TryEnter(out WorldAccess access))
        {
            return false;
        }

        bool queued = access.QuickQueue(words, value);
        world.NoteQueued(access, queued);
        access.Exit();
        return queued;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static bool FinishSlowly(WorldAccess access, QuickOutcome outcome)
    {
        if ((outcome & QuickOutcome.Notices) != 0)
        {
            Notices.Apply(access);
        }

        access.Exit();
        if ((outcome & QuickOutcome.Watched) != 0)
        {
            access.World.Locks.Flush(null);
        }

        return outcome != QuickOutcome.Declined;
    }

    /// <summary>Only the general path refuses null, and a behavior that has another entity.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool NeedsChecks<T>(in T value) =>
        !typeof(T).IsValueType && (value is null || ComponentType<T>.Instance.IsBehavior);

    /// <summary>Writes a value some rows after the place that the core gave.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Store<T>(WorldCore world, ulong place, uint rows, in T value)
    {
        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>())
        {
            Store(world, place + rows, value);
        }
        else if (Unsafe.SizeOf<T>() > 1 || place != 0)
        {
            Store(world, place + rows * (ulong)Unsafe.SizeOf<T>(), value);
        }
    }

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
            // SAFETY: the place is a cell of this type's pinned column, and the caller holds the guard.
            Unsafe.WriteUnaligned((void*)place, value);
        }
    }
}

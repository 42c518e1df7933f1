using System.Runtime.CompilerServices;
using Ferrecs.Commands;
using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Observers;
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
    /// <summary>The outcomes are those of <c>ffi/src/changes.rs</c>.</summary>
    public const uint Done = 1;
    public const uint Pending = 3;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Remove(Entity entity, Label label)
    {
        if (WorldSlots.Occupant(entity) is not { } world || !world.TryEnter(out ThreadContext? thread))
        {
            return false;
        }

        ulong place;
        uint outcome = Native.ferrecs_remove_quick(world.Handle, entity.ToRaw(), label.Low, label.High, (nint)(&place));
        return Leave(world, thread, entity, outcome, &place, (uint)label.Low);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Despawn(WorldCore? world, Entity entity) =>
        world is not null && world.TryEnter(out ThreadContext? thread) &&
        Leave(world, thread, entity, Native.ferrecs_despawn_quick(world.Handle, entity.ToRaw()));

    /// <summary>The new entity, or the default one.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Entity Spawn(WorldCore world)
    {
        if (!world.TryEnterInDebt(out ThreadContext? thread))
        {
            return default;
        }

        Entity entity = world.Booking.HasRowFor(default) ? world.Booking.Take(out _) : Unbooked(world);
        thread.Busy = 0;
        return entity;

        [MethodImpl(MethodImplOptions.NoInlining)]
        static Entity Unbooked(WorldCore world)
        {
            world.Settle();
            return world.HasJobs ? default : world.Booking.Follow(world, default, Native.ferrecs_spawn_bare_quick(world.Handle));
        }
    }

    /// <summary>Queues a command without items in a locked world.</summary>
    public static bool Queue(WorldCore world, Op op, Mode mode, Entity entity)
    {
        ulong* words = stackalloc ulong[] { CommandWriter.Header(op, mode), entity.ToRaw() };
        return Queue(world, new EncodedCommands { words = (nint)words, word_count = 2, values = 0, value_count = 0 });
    }

    /// <summary>Queues the addition of an unmanaged value or, given none, a removal. The key is no link.</summary>
    public static bool Queue(WorldCore world, Mode mode, Entity entity, ComponentType type, ulong key, void* value = null, uint size = 0)
    {
        ulong item = type.Token | (value is null ? CommandWriter.Removal : (ulong)size << 32);
        ulong* words = stackalloc ulong[] { CommandWriter.Header(Op.Change, mode) + CommandWriter.OneItem, entity.ToRaw(), item, key };
        return Queue(world, new EncodedCommands { words = (nint)words, word_count = 4, values = (nint)value, value_count = size });
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool Queue(WorldCore world, EncodedCommands commands)
    {
        if (world.HasJobs || !world.TryEnter(out ThreadContext? thread))
        {
            return false;
        }

        uint queued = Native.ferrecs_queue_quick(world.Handle, (nint)(&commands));
        world.NoteQueued(queued != 0);
        thread.Busy = 0;
        return queued != 0;
    }

    /// <summary>Does what an outcome asks for, and leaves the guard. The last two are for an <see cref="ObserverCall"/>.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Leave(WorldCore world, ThreadContext thread, Entity entity, uint outcome, ulong* place = null, uint removed = 0)
    {
        if (outcome == Done)
        {
            thread.Busy = 0;
            return true;
        }

        return outcome > Pending ? ObserverCall.Make(world, thread, entity, outcome, *place, removed) : LeaveSlowly(world, thread, outcome);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static bool LeaveSlowly(WorldCore world, ThreadContext thread, uint outcome)
    {
        if (outcome != 0)
        {
            Notices.ApplyInline(world);
        }

        thread.Busy = 0;
        if (outcome == Pending)
        {
            world.Locks.Drain(null);
        }

        return outcome != 0;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool IsSuspect<T>(in T value) => !typeof(T).IsValueType && value is (null or Behavior { Entity.Alive: true });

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
            Unsafe.WriteUnaligned((void*)place, value);
        }
    }
}

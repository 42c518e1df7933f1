using System.Runtime.CompilerServices;
using Ferrecs.Commands;
using Ferrecs.Interop;
using Ferrecs.Worlds;

namespace Ferrecs.Entities;

/// <summary>Despawns one entity by the general path.</summary>
internal static class Despawning
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void One(WorldCore world, Entity entity)
    {
        if (!world.Owns(entity) || !entity.Alive)
        {
            throw Errors.Dead(entity);
        }

        if (QuickChange.Queue(world, Op.Despawn, Mode.Strict, entity))
        {
            return;
        }

        if (ThreadContext.Current.ChunkIn(world) is not null)
        {
            Mark(world, entity);
        }

        world.SubmitRented(CommandWriter.Rent(Op.Despawn, Mode.Strict, entity.ToRaw()));
    }

    /// <summary>Every caller queues a despawn, so that its place in a job's queue does not depend on who was first.</summary>
    public static bool Try(Entity entity)
    {
        if (!entity.Alive || WorldSlots.Find(entity) is not { } world)
        {
            return false;
        }

        bool first = Mark(world, entity);
        world.SubmitRented(CommandWriter.Rent(Op.Despawn, Mode.AllowDead, entity.ToRaw()));
        return first;
    }

    public static bool IsQueued(Entity entity)
    {
        if (WorldSlots.Find(entity) is not { } world)
        {
            return false;
        }

        using Guard guard = world.Enter();
        return Native.ferrecs_is_despawning_quick(world.Handle, entity.ToRaw()) != 0;
    }

    private static bool Mark(WorldCore world, Entity entity)
    {
        Systems.SystemRun.RefuseInParallel(world, "Despawning");
        using Guard guard = world.Enter();
        return Native.ferrecs_mark_despawning(world.Handle, entity.ToRaw()) != 0;
    }
}

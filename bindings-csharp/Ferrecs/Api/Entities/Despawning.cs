using System.Runtime.CompilerServices;

namespace Ferrecs.Api;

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

    /// <summary>
    /// Every caller queues a despawn, so that its place in a job's queue does not depend on who was first.
    /// </summary>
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

        using WorldAccess access = world.Enter();
        return access.IsDespawning(entity);
    }

    private static bool Mark(WorldCore world, Entity entity)
    {
        RunningSystem.RefuseInParallel(world, "Despawning");
        using WorldAccess access = world.Enter();
        return access.MarkDespawning(entity);
    }
}

using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>Creates entities by the general path.</summary>
internal static class Spawning
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Entity Bare(WorldCore world)
    {
        Entity entity = QuickChange.Spawn(world);
        return entity != default ? entity : General(world);

        [MethodImpl(MethodImplOptions.NoInlining)]
        static Entity General(WorldCore world) => Rented(world, CommandWriter.Rent(Op.Change, Mode.Strict, 0));
    }

    /// <summary>Spawns one entity with the items of a rented writer, and returns the writer.</summary>
    public static Entity Rented(WorldCore world, CommandWriter template)
    {
        try
        {
            using NewRows rows = Many(world, template, 1);
            return rows.First;
        }
        finally
        {
            template.Return();
        }
    }

    /// <summary>Spawns at least one entity with the items of one command. The result holds the guard.</summary>
    public static NewRows Many(WorldCore world, CommandWriter template, int count)
    {
        Admit(world);
        template.PinLinks(world);
        WorldAccess access = world.Enter();
        try
        {
            template.Stage(access);
            if (access.Spawn(template.Words, template.Values, count, out bool consecutive, out Span<Entity> spawned))
            {
                return new NewRows(access, spawned, consecutive);
            }
        }
        catch
        {
            access.Dispose();
            throw;
        }

        access.Dispose();
        throw new UnreachableException("Leaving the guard throws for a failed call.");
    }

    /// <summary>Makes room for more entities with the items of one command.</summary>
    public static void Reserve(WorldCore world, CommandWriter template, int count)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(count);
        world.RefuseIfDisposed();
        template.PinLinks(world);
        using WorldAccess access = world.Enter();
        template.Stage(access);
        access.Reserve(template.Words, template.Values, count);
        access.NameFailure("Reserve");
    }

    public static Entity Duplicate(Entity original, bool descendants)
    {
        WorldCore world = WorldSlots.Of(original);
        Admit(world);
        using WorldAccess access = world.Enter();
        access.Duplicate(original, descendants, out Entity copy);
        return copy;
    }

    public static void Admit(WorldCore world)
    {
        world.RefuseIfDisposed();
        world.RefuseInJob(
            "Spawning", "Record the spawn in a CommandBufferPool's Local buffer, and play that back after the Job.");
    }
}

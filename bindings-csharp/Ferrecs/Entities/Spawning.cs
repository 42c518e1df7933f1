using System.Runtime.CompilerServices;
using Ferrecs.Commands;
using Ferrecs.Interop;
using Ferrecs.Worlds;

namespace Ferrecs.Entities;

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
    public static unsafe NewRows Many(WorldCore world, CommandWriter template, int count)
    {
        Admit(world);
        template.PinLinks(world);
        var request = (Count: count, First: default(Entity), Scattered: (nint)0);
        Guard guard = world.Enter();
        Outcome? failure;
        ScatteredRows? scattered = null;
        try
        {
            failure = world.SendGuarded(template, ref request, &Call);
            if (request.Scattered != 0)
            {
                // SAFETY: the core has listed that many handles, and has not spawned since.
                scattered =
                    new ScatteredRows(world, new ReadOnlySpan<Entity>((void*)request.Scattered, count).ToArray());
            }
        }
        catch
        {
            guard.Dispose();
            throw;
        }

        if (failure is not null)
        {
            guard.Dispose();
            world.Conclude(failure);
        }

        return new NewRows(world, guard, request.First, count, scattered);

        static uint Call(nint handle, nint commands, ref (int Count, Entity First, nint Scattered) request)
        {
            Entity first = default;
            nint scattered = 0;
            uint status =
                Native.ferrecs_spawn(handle, commands, (uint)request.Count, (nint)(&first), (nint)(&scattered));
            (request.First, request.Scattered) = (first, scattered);
            return status;
        }
    }

    public static unsafe Entity Duplicate(Entity original, bool descendants)
    {
        WorldCore world = WorldSlots.Of(original);
        Admit(world);
        Entity copy;
        world.Call((original, descendants, (nint)(&copy)), static (handle, call) =>
            Native.ferrecs_duplicate(handle, call.original.ToRaw(), call.descendants ? 1u : 0u, call.Item3));
        return copy;
    }

    public static void Admit(WorldCore world)
    {
        world.RefuseIfDisposed();
        world.RefuseInJob("Spawning", "Record the spawn in a CommandBufferPool's Local buffer, and play that back after the Job.");
    }
}

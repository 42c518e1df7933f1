using System.Runtime.CompilerServices;
using Ferrecs.Commands;
using Ferrecs.Interop;
using Ferrecs.Queries;
using Ferrecs.Streams;
using Ferrecs.Worlds;

namespace Ferrecs.Bulk;

/// <summary>Despawns many entities in one native call.</summary>
internal static class BulkDespawn
{
    /// <summary>It is refused in a locked world, in the name of <paramref name="call"/>.</summary>
    public static void Truncate(NativeQuery query, int limit, Query.TruncateMode mode, string call)
    {
        if (!TryCut(query, limit, mode, underLock: false))
        {
            throw Errors.Locked(call);
        }
    }

    /// <summary>A stream despawns at once even under a lock, but waits for a runner, which has references into the rows.</summary>
    public static void Stream(NativeQuery query, ArchetypeFilter? filter)
    {
        if (filter is not null || !TryCut(query, 0, Query.TruncateMode.Exact, underLock: true))
        {
            Listed(query.World, List(query, filter, null));
        }
    }

    /// <summary>Under a lock, it chooses now and despawns at the last unlock.</summary>
    public static void AllBut(NativeQuery query, Func<Entity, bool>? keep)
    {
        if (keep is not null || !TryCut(query, 0, Query.TruncateMode.Exact, underLock: false))
        {
            query.World.SubmitRented(List(query, null, keep));
        }
    }

    public static CommandWriter RentList() => CommandWriter.Rent(Op.DespawnList, Mode.Strict, 0);

    /// <summary>Despawns the entities of a rented list, when <see cref="Stream"/> would.</summary>
    public static unsafe void Listed(WorldCore world, CommandWriter list)
    {
        if (ThreadContext.Current.ChunkIn(world) is null)
        {
            world.Send(list, &Call);
            list.Return();
        }
        else
        {
            world.SubmitRented(list);
        }

        static uint Call(nint handle, nint commands, ref WorldCore world) =>
            world.Locks.Runners > 0 ? Native.ferrecs_submit(handle, commands) : Native.ferrecs_despawn_now(handle, commands);
    }

    /// <summary>Gives false, having changed nothing, if a runner is active or, unless <paramref name="underLock"/>, any lock is held.</summary>
    private static bool TryCut(NativeQuery query, int limit, Query.TruncateMode mode, bool underLock)
    {
        WorldCore world = query.World;
        Outcome? failure;
        using (world.Enter())
        {
            if (underLock ? world.Locks.Runners > 0 : world.Locks.IsLocked)
            {
                return false;
            }

            failure = world.Finish(Native.ferrecs_query_truncate(world.Handle, query.Id, (uint)limit, (uint)mode));
        }

        world.Conclude(failure);
        return true;
    }

    private static CommandWriter List(NativeQuery query, ArchetypeFilter? filter, Func<Entity, bool>? keep)
    {
        var lister = new Lister(RentList(), filter, keep);
        Runner.For(query.Rows, ref lister, 0);
        return lister.List;
    }

    private readonly struct Lister(CommandWriter list, ArchetypeFilter? filter, Func<Entity, bool>? keep) : IRows
    {
        public CommandWriter List => list;

        public void Run<TSite>(ref Cursor cursor) where TSite : struct
        {
            for (bool more = true; more && filter.Seek(ref cursor); more = cursor.MoveNext())
            {
                for (int row = 0; row < cursor.Count; row++)
                {
                    Entity entity = Unsafe.Add(ref cursor.Entities, row);
                    if (keep?.Invoke(entity) != true)
                    {
                        list.List(entity);
                    }
                }
            }
        }
    }
}

using System.Runtime.CompilerServices;

namespace Ferrecs.Api;

/// <summary>Despawns many entities in one native call.</summary>
internal static class BulkDespawn
{
    /// <summary>It is refused in a locked world, in the name of <paramref name="call"/>.</summary>
    public static void Truncate(WorldCore world, uint query, int maxEntityCount, Query.TruncateMode mode, string call)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(maxEntityCount);
        ArgumentOutOfRangeException.ThrowIfGreaterThan((uint)mode, (uint)Query.TruncateMode.Exact, nameof(mode));
        if (!TryCut(world, query, maxEntityCount, mode, underLock: false))
        {
            throw Errors.Locked(call);
        }
    }

    public static void Truncate(StreamView view, StreamFilter filter, int limit, Query.TruncateMode mode)
    {
        using FilteredQuery filtered = FilteredQuery.Of(view, filter, "Truncate");
        Truncate(view.World, filtered.Id!.Value, limit, mode, "Truncate");
    }

    /// <summary>
    /// A stream despawns at once even under a lock, but waits for a runner, which has references into the rows.
    /// </summary>
    public static void Stream(NativeQuery query)
    {
        if (!TryCut(query.World, query.Id, 0, default, underLock: true))
        {
            Listed(query.World, List(query, null));
        }
    }

    public static void Stream(StreamView view, StreamFilter filter) =>
        Listed(view.World, filter.ForEntities(view, new Lister(null), "Despawn").List);

    /// <summary>Under a lock, it chooses now and despawns at the last unlock.</summary>
    public static void AllBut(NativeQuery query, Func<Entity, bool>? keep)
    {
        if (keep is not null || !TryCut(query.World, query.Id, 0, default, underLock: false))
        {
            query.World.SubmitRented(List(query, keep));
        }
    }

    /// <summary>Despawns the entities of a rented list, when <see cref="Stream(NativeQuery)"/> would.</summary>
    private static void Listed(WorldCore world, CommandWriter list)
    {
        if (ThreadContext.Current.ChunkIn(world) is not null)
        {
            world.SubmitRented(list);
            return;
        }

        using WorldAccess access = world.Enter();
        _ = world.Locks.Runners > 0
            ? access.Submit(list.Words, list.Values)
            : access.DespawnNow(list.Words, list.Values);
        list.Return();
    }

    /// <summary>
    /// Gives false, having changed nothing, if a runner is active or, unless <paramref name="underLock"/>, any lock is
    /// held.
    /// </summary>
    private static bool TryCut(WorldCore world, uint query, int limit, Query.TruncateMode mode, bool underLock)
    {
        using WorldAccess access = world.Enter();
        if (underLock ? world.Locks.Runners > 0 : access.IsLocked())
        {
            return false;
        }

        return access.QueryTruncate(query, limit, (Truncation)mode);
    }

    private static CommandWriter List(NativeQuery query, Func<Entity, bool>? keep)
    {
        var lister = new Lister(keep);
        Runner.For(query.Rows, ref lister, 0);
        return lister.List;
    }

    private readonly struct Lister(Func<Entity, bool>? keep) : IRows
    {
        public CommandWriter List { get; } = CommandWriter.Rent(Op.DespawnList, Mode.Strict, 0);

        public void Run<TSite>(ref Cursor cursor) where TSite : struct
        {
            do
            {
                for (int row = 0; row < cursor.Count; row++)
                {
                    Entity entity = Unsafe.Add(ref cursor.Entities, row);
                    if (keep?.Invoke(entity) != true)
                    {
                        List.List(entity);
                    }
                }
            }
            while (cursor.MoveNext());
        }
    }
}

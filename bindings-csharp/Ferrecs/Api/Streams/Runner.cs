using System.Runtime.CompilerServices;

namespace Ferrecs.Api;

/// <summary>The body of a loop.</summary>
internal interface IRows
{
    /// <summary>Visits the cursor's current rows, and then all its others.</summary>
    /// <typeparam name="TSite">Gives a call site machine code of its own. See <see cref="CallSites"/>.</typeparam>
    void Run<TSite>(ref Cursor cursor) where TSite : struct;
}

/// <summary>What all loops over a stream share, whatever their arity.</summary>
internal static class Runner
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void For<TRows>(
        StreamView view, ref TRows rows, int line, int writes = -1, TermFilter? filter = null)
        where TRows : struct, IRows
    {
        Pass pass = view.Begin(writes, filter);
        bool completed = false;
        try
        {
            Cursor cursor = pass.All();
            // The JIT would judge a loop that it saw entered without rows to be cold.
            if (cursor.MoveNext())
            {
                CallSites.Run(ref rows, ref cursor, CallSites<TRows>.MarkerOf(line));
            }

            completed = true;
        }
        finally
        {
            if (!completed)
            {
                pass.End(completed);
            }
        }

        // The JIT inlines no native call in a finally block.
        pass.End();
    }

    public static void Blit<T>(StreamView view, StreamFilter? filter, int field, T value, Match match)
    {
        Submission.CheckValue(value);
        if (match.IsWildcard || view.Fields[field].Match.IsWildcard)
        {
            throw new InvalidOperationException($"Blit writes one {typeof(T).Name} for each entity, so neither its " +
                "match nor that stream type may be a wildcard. Name the key, or use For.");
        }

        view.World.CheckAccess(ComponentType<T>.Instance, writes: true);
        var blitter = new Blitter<T>(match, value, view.Source.Picks);
        if (filter is null)
        {
            For(view.Source.Rows, ref blitter, 0);
        }
        else
        {
            filter.ForEntities(view, blitter, "Blit");
        }
    }

    /// <summary>Moves a cursor that is on a block to the first, that one included, which the filter accepts.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static bool Seek(this TermFilter? filter, ref Cursor cursor)
    {
        while (filter is not null && !cursor.IsPicked && !filter.Accepts(cursor.World, cursor.Block.Archetype))
        {
            if (!cursor.MoveNext())
            {
                return false;
            }
        }

        return true;
    }

    /// <summary>The rows of a query that picks may have the type in another aspect.</summary>
    private readonly struct Blitter<T>(Match match, T value, bool picks) : IRows
    {
        public void Run<TSite>(ref Cursor cursor) where TSite : struct
        {
            (WorldCore world, ComponentType type) = (cursor.World, ComponentType<T>.Instance);
            ulong key = world.KeyOf(match);
            bool isSingly = world.Types.IsSparse(type, match) || (picks && world.Types.AspectOf(type) != 0) ||
                (world.HasObservers && world.Observers.KeepsReplaced);
            do
            {
                if (isSingly)
                {
                    OverwriteEach(world, cursor.Handles);
                }
                else if (world.Archetypes[cursor.Block.Archetype].Find(type, key) is (T[] column, int first))
                {
                    column.AsSpan(first + cursor.Start, cursor.Count).Fill(value);
                    world.Stamps?.Of(type)?.Lend(cursor.Handles, key);
                    if (world.HasObservers)
                    {
                        using WorldAccess access = world.Enter();
                        access.AnnounceSet(cursor.Block.Archetype, cursor.Start, cursor.Count, type, key);
                    }
                }
            }
            while (cursor.MoveNext());
        }

        private void OverwriteEach(WorldCore world, ReadOnlySpan<Entity> entities)
        {
            foreach (Entity entity in entities)
            {
                if (Reading.Has<T>(entity, match))
                {
                    Changing.Overwrite(world, entity, ref Reading.Ref<T>(entity, match), value, match);
                }
            }
        }
    }
}

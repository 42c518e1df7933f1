using System.Runtime.CompilerServices;

namespace Ferrecs.Api;

/// <summary>
/// The columns that a query has for some fields, cached against the query's version so that a loop makes no call per
/// archetype.
/// </summary>
internal sealed class StreamView(NativeQuery source, Term[] fields, bool byAge = false)
{
    /// <summary>
    /// How many times over the empty blocks are passed before it pays to list the blocks anew without them.
    /// </summary>
    private const int PassesBeforeParking = 64;

    private static long s_streams;

    private BlockList _cached = new();

    /// <summary>The query's version that the blocks are of.</summary>
    private ulong _version;
    private int[] _listing = [];
    private bool _listingIsLent;
    private long _emptiesPassed;

    /// <summary>Whether every pass picks its rows. Such a view caches no block, and so is never current.</summary>
    private bool _picks;

    /// <summary>No fewer than the passes that are under way. It changes only under the guard.</summary>
    private int _passes;

    public WorldCore World { get; } = source.World;

    public NativeQuery Source => source;

    /// <summary>The public query, for the view of a stream.</summary>
    public Query? Query { get; init; }

    public Term[] Fields => fields;

    /// <summary>A bit for each field that a row may lack.</summary>
    public int Optional { get; init; }

    /// <summary>The order that the last cascade went in.</summary>
    public CascadePlan? Cascade { get; set; }

    public bool HasWildcard { get; } = Array.Exists(fields, field => field.Match.IsWildcard);

    /// <summary>
    /// The numbers for each block in a listing: its archetype, that one's edition, and each field's column position.
    /// </summary>
    public int Stride => fields.Length + 2;

    /// <summary>Streams are equal only to their own copies.</summary>
    public static long NextIdentity() => Interlocked.Increment(ref s_streams);

    public void RefuseWildcards(string call)
    {
        if (HasWildcard)
        {
            Term field = Array.Find(fields, field => field.Match.IsWildcard);
            throw new InvalidOperationException($"{call} needs one component for each stream type, and " +
                $"{Errors.Describe(field.Type, field.Match)} is a wildcard. Name the key, or use For.");
        }
    }

    /// <summary>Locks the world for a loop. The caller must call <see cref="Pass.End"/>.</summary>
    /// <param name="writes">See <see cref="Writes"/>.</param>
    /// <param name="filter">What narrows the loop. The pass has applied it only if its rows are picked.</param>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public Pass Begin(int writes = -1, TermFilter? filter = null)
    {
        WorldCore world = World;
        WorldAccess access = world.EnterToLock();
        BlockList? current = access.QueryVersion(source.Id) == _version && FixLengths(access, _passes) ? _cached : null;
        _passes++;
        world.Locks.BeginRun(access);
        return current is not null && !world.WatchesAccess && filter is null
            ? new Pass(this, current)
            : BeginSlowly(current, writes, filter);
    }

    /// <summary>Releases the lock of a pass.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public void EndPass(bool report) => World.Locks.EndLoop(ref _passes, report);

    /// <summary>The same for one whose lock has been given a ticket.</summary>
    public void EndPass(long ticket) => World.Locks.Close(ticket, ref _passes);

    /// <summary>The current listing, for a walk that takes no lock. It is never written to again.</summary>
    public ArraySegment<int> LendListing(out uint joined)
    {
        CheckAccess(writes: 0);
        ulong links = World.LinksIssued;
        Span<NativeTerm> encoded = Term.Encode(fields, World, stackalloc NativeTerm[8]);
        using WorldAccess access = World.Enter();
        Refresh(access, encoded, links, ownRuns: 0);
        joined = access.QueryJoined(source.Id);
        _listingIsLent = true;
        return new ArraySegment<int>(_listing, 0, _cached.Count * Stride);
    }

    /// <summary>Whether a loop that writes nothing has to pick its rows.</summary>
    public bool Picks(TermFilter? filter)
    {
        for (int n = 0; n < fields.Length && !_picks; n++)
        {
            // The loop itself looks in the set for an optional component.
            bool isLookedUp = (Optional >> n & 1) != 0 && fields[n].Match.IsPlain;
            _picks = (World.Types.IsSparse(fields[n].Type, fields[n].Match) && !isLookedUp) ||
                (fields[n].Clause == Clause.Reads && World.Types.IsShared(fields[n].Type));
        }

        return _picks || (Optional != 0 && World.Types.AspectCount > 1) || source.Picks || filter?.Picks(World) == true;
    }

    /// <summary>
    /// What the core needs to pick the rows. Changes count from the last run of the system that asks.
    /// </summary>
    public NativePick PickFor(int stamped, bool singly) => new()
    {
        since = ChangeStamps.Since(World, RunningSystem.In(World)?.LastStamp ?? 0),
        query = source.Id,
        writes = (uint)stamped,
        optional = (uint)Optional,
        by_age = byAge ? 1u : 0,
        singly = singly ? 1u : 0,
    };

    /// <summary>Stamps the written fields of a row that a loop hands out. The core has stamped the wildcards.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Lend(Entity entity, int writes)
    {
        for (int field = 0; World.Stamps is not null && field < fields.Length; field++)
        {
            LogOf(field, writes)?.Lend(entity, World.KeyOf(fields[field].Match));
        }
    }

    /// <summary>The same for rows that it hands out together.</summary>
    public void Lend(ReadOnlySpan<Entity> entities, int writes)
    {
        for (int field = 0; World.Stamps is not null && field < fields.Length; field++)
        {
            LogOf(field, writes)?.Lend(entities, World.KeyOf(fields[field].Match));
        }
    }

    public Entity? EntityAt(int index)
    {
        Pass pass = Begin();
        Entity? found = null;
        for (Cursor cursor = pass.All(); found is null && cursor.MoveNext(); index -= cursor.Count)
        {
            found = index < cursor.Count ? cursor.Handles[index] : null;
        }

        pass.End();
        return found;
    }

    /// <summary>
    /// Gives each block its archetype's length. While other passes read the blocks, it only says whether they have it.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool FixLengths(WorldAccess access, int otherPasses)
    {
        (ArchetypeState[] states, int empties) = (access.World.Heap.States, 0);
        foreach (ref Block block in _cached.Blocks.AsSpan(0, _cached.Count))
        {
            int length = states[block.Archetype].Length;
            empties += length == 0 ? 1 : 0;
            if (length != block.Length)
            {
                if (otherPasses > 0)
                {
                    return false;
                }

                block.Length = length;
            }
        }

        if (empties > 8)
        {
            NoteEmpties(access, empties);
        }

        return true;
    }

    /// <summary>Has the core hide the empty blocks if they go on being many.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private void NoteEmpties(WorldAccess access, int empties)
    {
        if ((_emptiesPassed += empties) > (long)PassesBeforeParking * _cached.Count)
        {
            _emptiesPassed = 0;
            access.QueryPark(source.Id);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private Pass BeginSlowly(BlockList? current, int writes, TermFilter? filter)
    {
        try
        {
            CheckAccess(writes);
            bool picks = current is null ? Picks(filter) : filter?.Picks(World) == true;
            for (int field = 0; World.Stamps is { } stamps && field < fields.Length; field++)
            {
                picks |= (writes >> field & 1) != 0 && stamps.Of(fields[field].Type) is not null;
            }

            return new Pass(this, (picks ? null : current ?? Refreshed()) ?? PickedRows.Of(this, writes, filter));
        }
        catch
        {
            EndPass(report: false);
            throw;
        }
    }

    /// <summary>The current blocks, unless another pass has them with the lengths of an earlier time.</summary>
    private BlockList? Refreshed()
    {
        ulong links = World.LinksIssued;
        Span<NativeTerm> encoded = Term.Encode(fields, World, stackalloc NativeTerm[8]);
        using WorldAccess access = World.Enter();
        BlockList before = _cached;
        Refresh(access, encoded, links, ownRuns: 1);
        return FixLengths(access, _cached == before ? _passes - 1 : 0) ? _cached : null;
    }

    private ChangeLog? LogOf(int field, int writes) =>
        (writes >> field & 1) != 0 && !fields[field].Match.IsWildcard ? World.Stamps!.Of(fields[field].Type) : null;

    public void CheckAccess(int writes)
    {
        for (int field = 0; field < fields.Length; field++)
        {
            World.CheckAccess(fields[field].Type, (writes >> field & 1) != 0);
        }
    }

    /// <summary>
    /// Describes the blocks that have changed, and moves the others. It reuses its arrays unless another pass or a walk
    /// may be reading them.
    /// </summary>
    private void Refresh(WorldAccess access, Span<NativeTerm> encoded, ulong links, int ownRuns)
    {
        ulong version = access.QueryVersion(source.Id);
        if (version == _version)
        {
            return;
        }

        if (!access.QueryBlocks(source.Id, encoded, (uint)Optional, byAge, _version,
            _listing.AsSpan(0, _cached.Count * Stride), out Span<KeptRun> kept, out Span<int> fresh))
        {
            throw new InvalidOperationException(
                "The stream's wildcards stand for more combinations of columns than memory holds, or than the limit " +
                "of 16,777,216. Name some of the keys.");
        }

        int count = fresh.Length / (fields.Length + 1);
        foreach (KeptRun run in kept)
        {
            count += run.Count;
        }

        // A pass that ran out of memory may have left its lock without telling this view.
        _passes = Math.Min(_passes, World.Locks.Runners);
        int capacity = count <= _cached.Blocks.Length && count >= _cached.Blocks.Length / 8 - 8
            ? _cached.Blocks.Length
            : count + count / 8;
        BlockList list = _passes <= ownRuns ? _cached : new();
        Block[] blocks = capacity == list.Blocks.Length ? list.Blocks : new Block[capacity];
        int[] listing =
            capacity == _cached.Blocks.Length && !_listingIsLent ? _listing : new int[checked(capacity * Stride)];

        // Should memory run out halfway, the next call starts from nothing.
        _version = 0;
        KeptRuns.Move(kept, _cached.Blocks, blocks, 1);
        KeptRuns.Move(kept, _listing, listing, Stride);
        for (int n = 0; !fresh.IsEmpty; n++, fresh = fresh[(fields.Length + 1)..])
        {
            for (; !kept.IsEmpty && kept[0].To == n; kept = kept[1..])
            {
                n += kept[0].Count;
            }

            Describe(World.Archetypes.Get(access, fresh[0]), fresh[1..], ref blocks[n], listing.AsSpan(n * Stride));
        }

        blocks.AsSpan(count, Math.Max(0, Math.Min(_cached.Count, capacity) - count)).Clear();

        // A link that got its key after the fields were encoded has rows that this listing lacks.
        version = links == World.LinksIssued ? version : 0;
        (list.Blocks, list.Count, _cached, _version) = (blocks, count, list, version);
        (_listing, _listingIsLent, _emptiesPassed) = (listing, false, 0);
    }

    private void Describe(Archetype archetype, ReadOnlySpan<int> positions, ref Block block, Span<int> entry)
    {
        block.Show(archetype);
        (entry[0], entry[1]) = (archetype.Id, (int)archetype.Edition);
        for (int field = 0; field < fields.Length; field++)
        {
            Column column = positions[field] < 0 ? default : archetype.Columns[positions[field]];
            (block.Columns[field], block.Firsts[field]) = (column.Values, column.First);
            entry[2 + field] = positions[field];
        }
    }
}

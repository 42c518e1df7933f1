using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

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

    private Cached _cached = new([], 0, 0);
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
    /// The numbers for each block in a listing: its archetype, that one's serial, and a column position for each field.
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

    /// <summary>Begins a pass that calls the user's code, and does not visit the rows which that spawns.</summary>
    /// <remarks>A cursor reads a block's length once, on coming to it, so a single block needs nothing more.</remarks>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Pass BeginFixed(int writes = -1, TermFilter? filter = null)
    {
        Pass pass = Begin(writes, filter);
        return pass.Blocks.Length > 1 ? pass.WithFixedLengths() : pass;
    }

    /// <summary>Locks the world for a loop. The caller must call <see cref="Pass.End"/>.</summary>
    /// <param name="writes">See <see cref="Writes"/>.</param>
    /// <param name="filter">What narrows the loop. The pass has applied it only if its rows are picked.</param>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Pass Begin(int writes = -1, TermFilter? filter = null)
    {
        WorldCore world = World;
        ulong version = world.Locks.BeginLoop(
            source.Id, ref _passes, _cached, out Cached cached, out ArchetypeState[] states);
        bool current = version == cached.Version;
        var pass = new Pass(this, cached.Blocks, cached.Count, states);
        return current && !world.WatchesAccess && filter is null
            ? pass
            : BeginSlowly(current ? pass : null, writes, filter);
    }

    /// <summary>Releases the lock of a pass.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void EndPass(bool report) => World.Locks.EndLoop(ref _passes, report);

    /// <summary>The same for one whose lock has been given a ticket.</summary>
    public void EndPass(long ticket) => World.Locks.Close(ticket, ref _passes);

    /// <summary>
    /// Takes note of empty blocks that a loop passed, and has the core hide them if they go on being many.
    /// </summary>
    public void NoteEmpties(int empties)
    {
        if (empties > 8 && (_emptiesPassed += empties) > (long)PassesBeforeParking * _cached.Count)
        {
            _emptiesPassed = 0;
            using WorldAccess access = World.Enter();
            access.QueryPark(source.Id);
        }
    }

    /// <summary>The current listing, for a walk that takes no lock. It is never written to again.</summary>
    public ArraySegment<int> LendListing(out uint joined)
    {
        CheckAccess(writes: 0);
        Span<NativeTerm> encoded = Encode(stackalloc NativeTerm[fields.Length], out ulong links);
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
            _picks = World.Types.IsSparse(fields[n].Type, fields[n].Match) ||
                (fields[n].Clause == Clause.Reads && World.Types.IsShared(fields[n].Type));
        }

        return _picks || Optional != 0 || source.Picks || filter?.Picks(World) == true;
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

    [MethodImpl(MethodImplOptions.NoInlining)]
    private Pass BeginSlowly(Pass? current, int writes, TermFilter? filter)
    {
        try
        {
            CheckAccess(writes);
            bool picks = current is null ? Picks(filter) : filter?.Picks(World) == true;
            for (int field = 0; World.Stamps is { } stamps && field < fields.Length; field++)
            {
                picks |= (writes >> field & 1) != 0 && stamps.Of(fields[field].Type) is not null;
            }

            return picks
                ? new Pass(this, [], 0, []) { Picked = PickedRows.Of(this, writes, filter) }
                : current ?? Refreshed();
        }
        catch
        {
            EndPass(report: false);
            throw;
        }
    }

    private Pass Refreshed()
    {
        Span<NativeTerm> encoded = Encode(stackalloc NativeTerm[fields.Length], out ulong links);
        using WorldAccess access = World.Enter();
        Refresh(access, encoded, links, ownRuns: 1);
        return new Pass(this, _cached.Blocks, _cached.Count, World.Heap.States);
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

    /// <summary>Looking up a link runs its object's code, so this comes before the guard.</summary>
    public Span<NativeTerm> Encode(Span<NativeTerm> encoded, out ulong links)
    {
        links = World.LinksIssued;
        for (int field = 0; field < fields.Length; field++)
        {
            encoded[field] = fields[field].ToNative(World.KeyOf(fields[field].Match));
        }

        return encoded;
    }

    /// <summary>
    /// Describes the blocks that have changed, and moves the others. It reuses its arrays unless another pass or a walk
    /// may be reading them.
    /// </summary>
    private void Refresh(WorldAccess access, Span<NativeTerm> encoded, ulong links, int ownRuns)
    {
        ulong version = access.QueryVersion(source.Id);
        if (version == _cached.Version)
        {
            return;
        }

        if (!access.QueryBlocks(source.Id, encoded, byAge, _cached.Version, _listing.AsSpan(0, _cached.Count * Stride),
            out Span<int> runs, out Span<int> fresh))
        {
            throw new InvalidOperationException(
                "The stream's wildcards stand for more combinations of columns than memory holds, or than the limit " +
                "of 16,777,216. Name some of the keys.");
        }

        ReadOnlySpan<KeptRun> kept = MemoryMarshal.Cast<int, KeptRun>(runs);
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
        Block[] blocks = capacity == _cached.Blocks.Length && _passes <= ownRuns ? _cached.Blocks : new Block[capacity];
        int[] listing =
            capacity == _cached.Blocks.Length && !_listingIsLent ? _listing : new int[checked(capacity * Stride)];

        // Should memory run out halfway, the next call starts from nothing.
        _cached = _cached with { Version = 0 };
        KeptRun.Move(kept, _cached.Blocks, blocks, 1);
        KeptRun.Move(kept, _listing, listing, Stride);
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
        (_cached, _listing, _listingIsLent, _emptiesPassed) = (new(blocks, count, version), listing, false, 0);
    }

    private void Describe(Archetype archetype, ReadOnlySpan<int> positions, ref Block block, Span<int> entry)
    {
        (block.Archetype, block.Entities, block.Capacity) =
            (archetype.Id, archetype.Entities, archetype.Entities.Length);
        (entry[0], entry[1]) = (archetype.Id, (int)archetype.Serial);
        for (int field = 0; field < fields.Length; field++)
        {
            block.Columns[field] = archetype.Columns[positions[field]].Values;
            entry[2 + field] = positions[field];
        }
    }

    /// <summary>The first so many blocks are those of a version of the query.</summary>
    private readonly record struct Cached(Block[] Blocks, int Count, ulong Version);
}

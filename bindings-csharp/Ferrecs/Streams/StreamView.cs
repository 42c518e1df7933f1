using System.Runtime.CompilerServices;
using Ferrecs.Interop;
using Ferrecs.Queries;
using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.Streams;

/// <summary>The columns that a query has for some slots, cached against the query's version so that a loop makes no call per archetype.</summary>
internal sealed class StreamView(NativeQuery source, Term[] slots, bool byAge = false)
{
    /// <summary>How many times over the empty blocks are passed before it pays to list the blocks anew without them.</summary>
    private const int PassesBeforeParking = 64;

    private static long s_streams;

    private Block[] _blocks = [];
    private int[] _listing = [];
    private int _count;
    private ulong _version;
    private bool _listingIsLent;
    private long _emptiesPassed;

    public WorldCore World { get; } = source.World;

    public NativeQuery Source => source;

    /// <summary>The public query, for the view of a stream.</summary>
    public Query? Query { get; init; }

    public Term[] Slots => slots;

    /// <summary>The order that the last cascade went in.</summary>
    public Hierarchy.CascadePlan? Cascade { get; set; }

    public bool HasWildcard { get; } = Array.Exists(slots, slot => slot.Match.IsWildcard);

    /// <summary>The numbers for each block in a listing: its archetype, that one's serial, and a column position for each slot.</summary>
    public int Stride => slots.Length + 2;

    /// <summary>Streams are equal only to their own copies.</summary>
    public static long NextIdentity() => Interlocked.Increment(ref s_streams);

    public void RefuseWildcards(string call)
    {
        if (HasWildcard)
        {
            Term slot = Array.Find(slots, slot => slot.Match.IsWildcard);
            throw new InvalidOperationException($"{call} needs one component for each stream type, and {Errors.Describe(slot.Type, slot.Match)} is a wildcard. Name the key, or use For.");
        }
    }

    /// <summary>Begins a pass that calls the user's code, and does not visit the rows which that spawns.</summary>
    /// <remarks>A cursor reads a block's length once, on coming to it, so a single block needs nothing more.</remarks>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Pass BeginFixed(int writes = -1, ArchetypeFilter? filter = null)
    {
        Pass pass = Begin(writes, filter);
        return pass.Blocks.Length > 1 ? pass.WithFixedLengths() : pass;
    }

    /// <summary>Locks the world for a loop. The caller must call <see cref="Pass.End"/>.</summary>
    /// <param name="writes">A bit for each slot that the loop hands out for writing.</param>
    /// <param name="filter">The archetypes that it writes to, if not all.</param>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Pass Begin(int writes = -1, ArchetypeFilter? filter = null)
    {
        WorldCore world = World;
        Guard guard = world.Enter();
        world.Locks.Runners++;
        bool current = Native.ferrecs_query_lock_quick(world.Handle, source.Id) == _version;
        var pass = new Pass(this, _blocks, _count, world.Heap.States);
        guard.Dispose();
        return current && !world.IsWatchful ? pass : BeginSlowly(current ? pass : null, writes, filter);
    }

    /// <summary>Takes note of empty blocks that a loop passed, and has the core hide them if they go on being many.</summary>
    public void NoteEmpties(int empties)
    {
        if (empties > 8 && (_emptiesPassed += empties) > (long)PassesBeforeParking * _count)
        {
            _emptiesPassed = 0;
            using Guard guard = World.Enter();
            Native.ferrecs_query_park(World.Handle, source.Id);
        }
    }

    /// <summary>The current listing, for a walk that takes no lock. It is never written to again.</summary>
    public ArraySegment<int> LendListing(out uint joined)
    {
        CheckAccess(writes: 0);
        Span<NativeTerm> encoded = Encode(stackalloc NativeTerm[slots.Length], out ulong links);
        using Guard guard = World.Enter();
        Refresh(encoded, links, ownRuns: 0);
        joined = Native.ferrecs_query_joined_quick(World.Handle, source.Id);
        _listingIsLent = true;
        return new ArraySegment<int>(_listing, 0, _count * Stride);
    }

    public Entity? EntityAt(int index)
    {
        Pass pass = Begin();
        Entity? found = null;
        for (Cursor cursor = pass.All(); found is null && cursor.MoveNext(); index -= cursor.Count)
        {
            found = index < cursor.Count ? cursor.Block.Entities[index] : null;
        }

        pass.End();
        return found;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private Pass BeginSlowly(Pass? current, int writes, ArchetypeFilter? filter)
    {
        try
        {
            CheckAccess(writes);
            Pass pass = current ?? Refreshed();
            World.Stamps?.Stamp(pass, this, writes, filter);
            return pass;
        }
        catch
        {
            World.Locks.EndRun(report: false);
            throw;
        }
    }

    private Pass Refreshed()
    {
        Span<NativeTerm> encoded = Encode(stackalloc NativeTerm[slots.Length], out ulong links);
        using Guard guard = World.Enter();
        Refresh(encoded, links, ownRuns: 1);
        return new Pass(this, _blocks, _count, World.Heap.States);
    }

    private void CheckAccess(int writes)
    {
        for (int slot = 0; slot < slots.Length; slot++)
        {
            World.CheckAccess(slots[slot].Type, (writes >> slot & 1) != 0);
        }
    }

    /// <summary>Looking up a link runs its object's code, so this comes before the guard.</summary>
    private Span<NativeTerm> Encode(Span<NativeTerm> encoded, out ulong links)
    {
        links = World.LinksIssued;
        for (int slot = 0; slot < slots.Length; slot++)
        {
            encoded[slot] = slots[slot].ToNative(World.KeyOf(slots[slot].Match));
        }

        return encoded;
    }

    /// <summary>Needs the guard. It reuses its arrays unless another loop or a walk may be reading them.</summary>
    private unsafe void Refresh(Span<NativeTerm> encoded, ulong links, int ownRuns)
    {
        ulong version = Native.ferrecs_query_version_quick(World.Handle, source.Id);
        if (version == _version)
        {
            return;
        }

        nuint length;
        int* numbers;
        fixed (NativeTerm* first = encoded)
        {
            numbers = (int*)Native.ferrecs_query_blocks(World.Handle, source.Id, (nint)first, (uint)slots.Length, byAge ? 1u : 0u, (nint)(&length));
        }

        if (numbers is null)
        {
            throw new InvalidOperationException(
                "The stream's wildcards stand for more combinations of columns than memory holds, or than the limit of 16,777,216. Name some of the keys.");
        }

        int count = checked((int)(length / (nuint)(slots.Length + 1)));
        int capacity = count <= _blocks.Length && count >= _blocks.Length / 8 - 8 ? _blocks.Length : count + count / 8;
        Block[] blocks = capacity == _blocks.Length && World.Locks.Runners <= ownRuns ? _blocks : new Block[capacity];
        int[] listing = capacity == _blocks.Length && !_listingIsLent ? _listing : new int[checked(capacity * Stride)];
        for (int n = 0; n < count; n++, numbers += slots.Length + 1)
        {
            Archetype archetype = World.Archetypes.Guarded(numbers[0]);
            ref Block block = ref blocks[n];
            (block.Archetype, block.Entities, block.Capacity) = (archetype.Id, archetype.Entities, archetype.Entities.Length);
            (listing[n * Stride], listing[n * Stride + 1]) = (archetype.Id, (int)archetype.Serial);
            for (int slot = 0; slot < slots.Length; slot++)
            {
                // A value that is inherited has no column here.
                block.Columns[slot] = numbers[slot + 1] < 0 ? null! : archetype.Columns[numbers[slot + 1]].Values;
                listing[n * Stride + 2 + slot] = numbers[slot + 1];
            }
        }

        blocks.AsSpan(count, Math.Max(0, Math.Min(_count, capacity) - count)).Clear();

        // A link that got its key after the slots were encoded has rows that this listing lacks.
        version = links == World.LinksIssued ? version : 0;
        (_blocks, _listing, _count, _version, _listingIsLent, _emptiesPassed) = (blocks, listing, count, version, false, 0);
    }
}

using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Api;

/// <summary>
/// One archetype, with one column for each field of a stream. Unless its rows are picked, every array is at least as
/// long as <see cref="Entities"/>.
/// </summary>
internal struct Block
{
    public Columns Columns;
    public Entity[] Entities;
    public int Archetype;
    public int Capacity;
}

[InlineArray(8)]
internal struct Columns
{
    private Array _first;
}

/// <summary>
/// One loop over a view's blocks. The world is locked until <see cref="End"/>, so no column moves and no row leaves.
/// </summary>
internal readonly struct Pass(StreamView view, Block[] blocks, int count, ArchetypeState[] states)
{
    /// <summary>The array that stands in for the world's own states, in a pass whose lengths are fixed.</summary>
    public BufferPool<ArchetypeState>.Rented FixedLengths { get; private init; }

    /// <summary>The runs of a pass that has those in place of the view's blocks. Its filter has been applied.</summary>
    public PickedRows? Picked { get; init; }

    public WorldCore World => view.World;

    /// <summary>There are none if the rows are picked.</summary>
    public ReadOnlySpan<Block> Blocks => blocks.AsSpan(0, count);

    /// <summary>How many blocks or runs there are.</summary>
    public int Parts => Picked?.Count ?? count;

    /// <summary>How many rows one of those has.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public int RowsIn(int part) => Picked is { } picked ? picked.Runs[part * picked.Stride + 2] : RowsIn(Blocks[part]);

    /// <summary>How many rows a block has, which may be none.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public int RowsIn(in Block block) => Math.Min(states[block.Archetype].Length, block.Capacity);

    /// <summary>A cursor before the first row.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Cursor All() => From(0, 0, long.MaxValue);

    /// <summary>A cursor over <paramref name="rows"/> rows, from a row of a block or run on.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Cursor From(int part, int row, long rows) =>
        new(view.World, Picked is null ? Blocks[part..] : [], states, row, rows, Picked, Picked is null ? 0 : part);

    /// <summary>
    /// Releases the lock. If it was the last, queued changes apply, and the first failure is thrown if the loop
    /// <paramref name="completed"/>.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void End(bool completed = true)
    {
        FixedLengths.Return();
        Picked?.Return(Picked.Ticket);
        view.EndPass(completed);
    }

    /// <summary>This pass without the rows that are spawned from now on. If memory runs out, the pass ends.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Pass WithFixedLengths()
    {
        if (Picked is not null)
        {
            return this;
        }

        BufferPool<ArchetypeState>.Rented lengths = CopyLengths(World, Blocks);
        return new Pass(view, blocks, count, lengths.Items!) { FixedLengths = lengths };
    }

    /// <summary>It is static, since a call on the pass would keep that out of the caller's registers.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static BufferPool<ArchetypeState>.Rented CopyLengths(WorldCore world, ReadOnlySpan<Block> blocks)
    {
        try
        {
            // Under the guard, no other thread's spawn is halfway.
            using WorldAccess access = world.Enter();
            ArchetypeState[] live = world.Heap.States;
            BufferPool<ArchetypeState>.Rented rented = access.Buffers().PassLengths.Rent(access, live.Length);
            ArchetypeState[] lengths = rented.Items!;
            foreach (ref readonly Block block in blocks)
            {
                lengths[block.Archetype] = live[block.Archetype];
            }

            return rented;
        }
        catch (OutOfMemoryException)
        {
            world.Locks.EndRun(report: false);
            throw;
        }
    }
}

/// <summary>Walks a range of a pass's rows, one block's or run's share at a time.</summary>
internal ref struct Cursor
{
    private readonly ReadOnlySpan<Block> _blocks;
    private readonly ArchetypeState[] _states;
    private readonly PickedRows? _picked;
    private ref readonly Block _block;

    /// <summary>In a picked run, how far each field's values are from their rows. Otherwise a null reference.</summary>
    private ref int _shifts;
    private int _next;
    private int _skip;
    private long _left;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Cursor(
        WorldCore world, ReadOnlySpan<Block> blocks, ArchetypeState[] states, int skip, long rows, PickedRows? picked,
        int run)
    {
        _blocks = blocks;
        (World, _states, _skip, _left, _picked, _next) = (world, states, skip, rows, picked, run);
    }

    public readonly bool IsPicked => _picked is not null;

    public WorldCore World { get; }

    public readonly ref readonly Block Block => ref _block;

    public int Start { get; private set; }

    /// <summary>The number of rows from <see cref="Start"/> on, which is never zero.</summary>
    public int Count { get; private set; }

    /// <summary>How many blocks without rows it has passed.</summary>
    public int Empties { get; private set; }

    public readonly ReadOnlySpan<Entity> Handles => new(_block.Entities, Start, Count);

    public readonly ref Entity Entities =>
        ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(_block.Entities), (uint)Start);

    /// <summary>The first value of a field, whose type the caller knows.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly ref T Values<T>(int field) =>
        ref Unsafe.Add(
            ref MemoryMarshal.GetArrayDataReference(Unsafe.As<T[]>(_block.Columns[field])), (uint)StartOf(field));

    /// <summary>Where a field's first value is in its array.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly int StartOf(int field) => _picked is null ? Start : Start + Unsafe.Add(ref _shifts, field);

    public readonly Memory<T> Memory<T>(int field) => new(Unsafe.As<T[]>(_block.Columns[field]), StartOf(field), Count);

    /// <summary>A cursor that is on some of the current rows, and has no others.</summary>
    public readonly Cursor Slice(int first, int count) =>
        this with { Start = Start + first, Count = count, _left = 0 };

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool MoveNext()
    {
        while ((uint)_next < (uint)_blocks.Length && _left > 0)
        {
            ref readonly Block block = ref _blocks[_next++];
            int start = _skip;
            long rows = Math.Min(Math.Min(_states[block.Archetype].Length, block.Capacity) - start, _left);
            _skip = 0;
            if (rows > 0)
            {
                _block = ref block;
                (Start, Count) = (start, (int)rows);
                _left -= rows;
                return true;
            }

            Empties++;
        }

        return _picked is not null && NextRun(_picked);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private bool NextRun(PickedRows picked)
    {
        if (_next >= picked.Count || _left <= 0)
        {
            return false;
        }

        // SAFETY: the array has so many whole runs.
        ref int run =
            ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(picked.Runs), (nint)_next++ * picked.Stride);
        _block = ref picked.Blocks[run];
        _shifts = ref Unsafe.Add(ref run, PickedRows.Head);
        (Start, Count) = (Unsafe.Add(ref run, 1) + _skip, (int)Math.Min(Unsafe.Add(ref run, 2) - _skip, _left));
        (_skip, _left) = (0, _left - Count);
        if (picked.IsSingly)
        {
            picked.Lend(Entities);
        }

        return true;
    }
}

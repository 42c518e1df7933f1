using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Api;

/// <summary>Walks a range of a pass's rows, one block's or run's share at a time.</summary>
internal ref struct Cursor
{
    private readonly BlockList _rows;
    private ref readonly Block _block;

    /// <summary>For each field, how far its values are from their rows.</summary>
    private ref readonly int _shifts;
    private int _next;

    /// <summary>The end of the blocks, if the cursor takes all of them whole. Otherwise the next two apply.</summary>
    private int _wholeEnd;
    private int _skip;
    private long _left;

    /// <summary>A cursor over all the rows.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Cursor(WorldCore world, BlockList rows)
    {
        (World, _rows) = (world, rows);
        if (rows.GetType() == typeof(BlockList))
        {
            _wholeEnd = rows.Count;
        }
        else
        {
            _left = long.MaxValue;
        }
    }

    /// <summary>A cursor over <paramref name="count"/> rows, from a row of a block or run on.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Cursor(WorldCore world, BlockList rows, int run, int skip, long count) =>
        (World, _rows, _next, _skip, _left) = (world, rows, run, skip, count);

    public readonly bool IsPicked => _rows is PickedRows;

    public WorldCore World { get; }

    public readonly ref readonly Block Block => ref _block;

    public int Start { get; private set; }

    /// <summary>The number of rows from <see cref="Start"/> on, which is never zero.</summary>
    public int Count { get; private set; }

    public readonly ReadOnlySpan<Entity> Handles => MemoryMarshal.CreateReadOnlySpan(ref Entities, Count);

    public readonly ref Entity Entities =>
        ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(_block.Entities), (uint)(_block.FirstEntity + Start));

    /// <summary>The first value of a field, whose type the caller knows.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly ref T Values<T>(int field) =>
        ref Unsafe.Add(
            ref MemoryMarshal.GetArrayDataReference(Unsafe.As<T[]>(_block.Columns[field]!)), (uint)StartOf(field));

    /// <summary>Where a field's first value is in its array.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly int StartOf(int field) => Start + Unsafe.Add(ref Unsafe.AsRef(in _shifts), field);

    public readonly Memory<T> Memory<T>(int field) => new(Unsafe.As<T[]>(_block.Columns[field]), StartOf(field), Count);

    /// <summary>A cursor that is on some of the current rows, and has no others.</summary>
    public readonly Cursor Slice(int first, int count) =>
        this with { Start = Start + first, Count = count, _wholeEnd = 0, _left = 0 };

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool MoveNext()
    {
        for (int next = _next; next < _wholeEnd;)
        {
            ref readonly Block block = ref _rows.Blocks[next++];
            if (block.Length > 0)
            {
                _block = ref block;
                _shifts = ref block.Firsts[0];
                (Count, _next) = (block.Length, next);
                return true;
            }
        }

        return _left > 0 && NextShare();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private bool NextShare()
    {
        BlockList list = _rows;
        if (list is PickedRows picked)
        {
            return NextRun(picked);
        }

        for (int next = _next; next < list.Count; _skip = 0)
        {
            ref readonly Block block = ref list.Blocks[next++];
            int rows = (int)Math.Min(block.Length - _skip, _left);
            if (rows > 0)
            {
                _block = ref block;
                _shifts = ref block.Firsts[0];
                (Start, Count, _next, _skip, _left) = (_skip, rows, next, 0, _left - rows);
                return true;
            }
        }

        return false;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool NextRun(PickedRows picked)
    {
        if (_next >= picked.RunCount)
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

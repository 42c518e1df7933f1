using System.Runtime.CompilerServices;

namespace Ferrecs.Api;

/// <summary>One archetype, with one column for each field of a stream. An optional one may have no array.</summary>
internal struct Block
{
    public Columns Columns;

    /// <summary>Where each column has its row zero, unless the rows are picked.</summary>
    public Firsts Firsts;
    public Entity[] Entities;
    public int FirstEntity;
    public int Archetype;

    /// <summary>How many rows it had when its pass began, unless the rows are picked.</summary>
    public int Length;

    public void Show(Archetype archetype) =>
        (Archetype, Entities, FirstEntity) = (archetype.Id, archetype.Entities.Array!, archetype.Entities.Offset);
}

[InlineArray(8)]
internal struct Columns
{
    private Array? _first;
}

[InlineArray(8)]
internal struct Firsts
{
    private int _first;
}

/// <summary>The blocks of a pass, which do not change while it is under way.</summary>
internal class BlockList
{
    public Block[] Blocks { get; set; } = [];

    public int Count { get; set; }
}

/// <summary>
/// One loop over a view's rows, without those that are spawned during it. The world is locked until <see cref="End"/>,
/// so no column moves and no row leaves.
/// </summary>
internal readonly struct Pass(StreamView view, BlockList rows)
{
    /// <summary>The runs of a pass that has those in place of the view's blocks. Its filter has been applied.</summary>
    public PickedRows? Picked => rows as PickedRows;

    public WorldCore World => view.World;

    /// <summary>There are none if the rows are picked.</summary>
    public ReadOnlySpan<Block> Blocks => Picked is null ? rows.Blocks.AsSpan(0, rows.Count) : [];

    /// <summary>How many blocks or runs there are.</summary>
    public int Runs => Picked?.RunCount ?? rows.Count;

    /// <summary>How many rows one of those has, which may be none.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public int RowsIn(int run) =>
        Picked is { } picked ? picked.Runs[run * picked.Stride + 2] : rows.Blocks[run].Length;

    /// <summary>A cursor before the first row.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Cursor All() => new(view.World, rows);

    /// <summary>A cursor over <paramref name="count"/> rows, from a row of a block or run on.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Cursor From(int run, int row, long count) => new(view.World, rows, run, row, count);

    /// <summary>
    /// Releases the lock. If it was the last, queued changes apply, and the first failure is thrown if the loop
    /// <paramref name="completed"/>.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void End(bool completed = true)
    {
        if (Picked is { } picked)
        {
            picked.Return(picked.Ticket);
        }

        view.EndPass(completed);
    }
}

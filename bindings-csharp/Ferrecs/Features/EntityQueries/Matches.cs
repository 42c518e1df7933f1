using System.Runtime.CompilerServices;

namespace Ferrecs.EntityQueries;

/// <summary>A loop body that visits only the rows that a scan found.</summary>
internal interface IMatchedRows : IRows
{
    Matches Matches { set; }
}

/// <summary>
/// The rows that a scan found, by archetype, so that nothing a loop's action does can change what it visits.
/// </summary>
internal sealed class Matches
{
    private Share[] _byArchetype = [];
    private int[] _rows = [];
    private int _listed;

    /// <summary>Tells this scan's shares from those that earlier ones left.</summary>
    private long _scan;

    /// <summary>Forgets the last scan. The matches of the next count as written through the view.</summary>
    public Sink Begin(StreamView view)
    {
        (_scan, _listed) = (_scan + 1, 0);
        return new Sink(this, view);
    }

    /// <summary>The matches among a cursor's current rows.</summary>
    /// <param name="cursor">The cursor.</param>
    /// <param name="listed">The matching rows after the leading ones, counted from the start of the block.</param>
    /// <returns>How many of the cursor's rows match without a gap, from its first on.</returns>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public int In(in Cursor cursor, out ReadOnlySpan<int> listed)
    {
        Share[] shares = _byArchetype;
        int archetype = cursor.Block.Archetype;
        listed = default;
        if ((uint)archetype >= (uint)shares.Length || shares[archetype].Scan != _scan)
        {
            return 0;
        }

        ref Share share = ref shares[archetype];
        if (share.Listed > 0)
        {
            listed = Between(_rows.AsSpan(share.First, share.Listed), cursor.Start, cursor.Start + cursor.Count);
        }

        return Math.Min(share.Leading - cursor.Start, cursor.Count);
    }

    private static ReadOnlySpan<int> Between(ReadOnlySpan<int> rows, int start, int end) =>
        rows[0] >= start && rows[^1] < end ? rows : rows[CountBelow(rows, start)..CountBelow(rows, end)];

    private static int CountBelow(ReadOnlySpan<int> rows, int row)
    {
        int low = 0;
        for (int high = rows.Length; low < high;)
        {
            int middle = (low + high) >>> 1;
            (low, high) = rows[middle] < row ? (middle + 1, high) : (low, middle);
        }

        return low;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Add(int archetype, int row, int count)
    {
        ref Share share = ref Arrays.Reach(ref _byArchetype, archetype);
        if (share.Scan != _scan)
        {
            share = new Share { Scan = _scan, First = _listed };
        }

        if (row == share.Leading)
        {
            share.Leading += count;
            return;
        }

        for (share.Listed += count; count > 0; count--)
        {
            Arrays.Reach(ref _rows, _listed++) = row++;
        }
    }

    public readonly struct Sink(Matches matches, StreamView view) : ISink
    {
        public bool Take(ReadOnlySpan<Entity> entities, int archetype, int row)
        {
            matches.Add(archetype, row, entities.Length);
            if (view.World.Stamps is not null)
            {
                view.Lend(entities, Writes.AllSpans);
            }

            return true;
        }
    }

    /// <summary>
    /// One archetype's matches: its first <see cref="Leading"/> rows, and then a stretch of the list.
    /// </summary>
    private struct Share
    {
        public long Scan;
        public int Leading;
        public int First;
        public int Listed;
    }
}

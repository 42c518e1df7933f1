namespace Ferrecs.Api;

/// <summary>
/// What a loop does with its fields: a bit for each that it hands out for writing, and how it does so.
/// </summary>
/// <remarks>A negative number is of a loop that hands out one row at a time, and any other of one with spans.</remarks>
internal static class Writes
{
    public const int AllRows = -1;
    public const int AllSpans = 0xFF;

    /// <summary>The loop calls <see cref="StreamView.Lend(Entity, int)"/> for the rows that it hands out.</summary>
    public const int Reported = 0x100;

    public static int AsSpans(int writes) => writes < 0 ? writes & AllSpans : writes;

    public static int Reporting(int writes) => writes & AllSpans | Reported;

    public static bool IsReported(int writes) => writes >= Reported;
}

/// <summary>The runs of rows that the core has picked for one pass, with blocks of their own.</summary>
/// <remarks>
/// A run is a block, a first row and a length. Then it has, for each field, how far that one's first value is from that
/// row. An optional field that is absent has no array.
/// </remarks>
internal sealed class PickedRows : BlockList
{
    public const int Head = 3;

    private const uint Absent = uint.MaxValue;

    private StreamView? _view;
    private int _writes;

    public int[] Runs { get; private set; } = [];

    public int RunCount { get; private set; }

    public int Stride { get; private set; }

    /// <summary>Goes up with each return, so that a copy of an enumerator cannot make a second.</summary>
    public long Ticket { get; private set; }

    /// <summary>Whether each run is one row, which <see cref="Lend"/> is told of when its turn comes.</summary>
    public bool IsSingly { get; private set; }

    /// <summary>
    /// The world is locked. The core stamps what the pass writes, unless the loop or its cursor will.
    /// </summary>
    public static PickedRows Of(StreamView view, int writes, TermFilter? filter)
    {
        PickedRows rows = Spare<PickedRows>.Rent();
        try
        {
            rows.Fill(view, writes, filter);
            return rows;
        }
        catch
        {
            rows.Return(rows.Ticket);
            throw;
        }
    }

    public void Lend(Entity entity) => _view!.Lend(entity, _writes);

    public void Return(long ticket)
    {
        if (ticket == Ticket)
        {
            _view?.World.Stamps?.EndSpans();
            Blocks.AsSpan(0, Count).Clear();
            (_view, Count, RunCount, Ticket) = (null, 0, 0, ticket + 1);
            Spare<PickedRows>.Return(this);
        }
    }

    private void Fill(StreamView view, int writes, TermFilter? filter)
    {
        (WorldCore world, Term[] fields) = (view.World, view.Fields);
        (_view, _writes, Stride, IsSingly) = (view, writes, Head + fields.Length, false);
        int stamped = 0;
        for (int field = 0; field < fields.Length; field++)
        {
            if ((writes >> field & 1) != 0 && world.Stamps?.Of(fields[field].Type) is { } log)
            {
                log.Lent?.NoteSpans();
                IsSingly |= writes < 0 && log.Lent?.HasIndexes == true && fields[field].Match.IsPlain;
                stamped |= Writes.IsReported(writes) && !fields[field].Match.IsWildcard ? 0 : 1 << field;
            }
        }

        Span<NativeTerm> encoded = Term.Encode(fields, world, stackalloc NativeTerm[8]);
        Span<NativeTerm> terms = TermFilter.Encode(filter, world, stackalloc NativeTerm[8], out bool mayPass);
        NativePick pick = view.PickFor(stamped, IsSingly);
        using WorldAccess access = world.Enter();
        if (mayPass && access.QueryPick(pick, encoded, terms, out Span<uint> blocks, out Span<int> runs))
        {
            Describe(access, fields, blocks);
            Runs = Runs.Length < runs.Length ? new int[Math.Max(runs.Length, Runs.Length * 2)] : Runs;
            runs.CopyTo(Runs);
            RunCount = runs.Length / Stride;
        }
    }

    private void Describe(WorldAccess access, Term[] fields, ReadOnlySpan<uint> handles)
    {
        int count = handles.Length / (fields.Length + 1);
        Blocks = Blocks.Length < count ? new Block[Math.Max(count, Blocks.Length * 2)] : Blocks;
        ColumnHeap heap = access.World.Heap;
        for (; Count < count; handles = handles[(fields.Length + 1)..])
        {
            ref Block block = ref Blocks[Count++];
            Archetype archetype = access.World.Archetypes.Get(access, (int)handles[0]);
            block.Show(archetype);
            for (int field = 0; field < fields.Length; field++)
            {
                block.Columns[field] = handles[field + 1] is not Absent and var handle
                    ? heap.ValuesOf(handle, fields[field].Type, archetype.Entities.Count)
                    : null;
            }
        }
    }
}

using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Api;

/// <summary>One run of a kernel, whose components have been checked. It hands a stream's columns to the core.</summary>
internal readonly unsafe struct KernelCall(Kernel kernel, LaneType type, int lanes)
{
    private const int SegmentsOnStack = 32;

    public double Factor { get; init; }

    /// <summary>The lower limit, for <see cref="Kernel.Clamp"/>.</summary>
    public void* Min { get; init; }

    /// <summary>The upper limit, for <see cref="Kernel.Clamp"/>.</summary>
    public void* Max { get; init; }

    /// <summary>Where a reduction writes its component.</summary>
    public void* Result { get; init; }

    /// <summary>The bytes of one component.</summary>
    private int Size => lanes * (type == LaneType.F64 ? sizeof(double) : sizeof(float));

    /// <summary>Runs the kernel with the world locked, and returns the number of rows.</summary>
    public long Run(StreamView view, StreamFilter? filter)
    {
        if (view.HasWildcard)
        {
            view.RefuseWildcards(kernel.ToString());
        }

        int writes = Result == null ? 1 : 0;
        Pass pass = filter is null ? view.Begin(writes) : view.Begin(filter.WritesOf(writes), filter.Terms);
        long rows = -1;
        try
        {
            rows = filter is null && pass.Picked is null && pass.Blocks.Length <= SegmentsOnStack
                ? RunFew(pass, view)
                : RunAny(pass, view, filter, writes);
        }
        finally
        {
            if (rows < 0)
            {
                pass.End(completed: false);
            }
        }

        // The JIT inlines no native call in a finally block.
        pass.End();
        return rows;
    }

    private long RunFew(in Pass pass, StreamView view)
    {
        Unsafe.SkipInit(out FewSegments few);
        Span<Segment> segments = few;
        int sourceField = view.Fields.Length - 1;
        int count = 0;
        long total = 0;
        foreach (ref readonly Block block in pass.Blocks)
        {
            if (block.Length > 0)
            {
                ref Segment segment = ref segments[count++];
                segment.Values = AddressOf(block.Columns[0]!) + (nint)block.Firsts[0] * Size;
                segment.Source = AddressOf(block.Columns[sourceField]!) + (nint)block.Firsts[sourceField] * Size;
                segment.Rows = (nuint)block.Length;
                total += block.Length;
            }
        }

        Call(view.World, segments[..count]);
        return total;
    }

    /// <summary>Each run of rows that pass is a segment, so all are tested before the first is written.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private long RunAny(in Pass pass, StreamView view, StreamFilter? filter, int writes)
    {
        List<Segment> segments = Spare<List<Segment>>.Rent();
        try
        {
            filter ??= StreamFilter<byte>.None;
            var runs = new FilteredRuns<SegmentLister>(
                filter, new(segments, view.Fields.Length - 1, Size), [], view, filter.WritesOf(writes));
            Cursor cursor = pass.All();
            if (cursor.MoveNext())
            {
                runs.Run<byte>(ref cursor);
            }

            Call(view.World, CollectionsMarshal.AsSpan(segments));
            return runs.Body.Rows;
        }
        finally
        {
            segments.Clear();
            Spare<List<Segment>>.Return(segments);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Call(WorldCore world, ReadOnlySpan<Segment> segments)
    {
        // SAFETY: the segments are pinned columns of a locked world, and the limits and the result are on the caller's
        // stack.
        var arguments = new KernelArguments
        {
            factor = Factor,
            first = (nint)(Result is null ? Min : Result),
            second = (nint)Max,
            kernel = (uint)kernel,
            lane_type = (uint)type,
            lanes = (uint)lanes,
            threads = ThreadContext.Current.Chunk is not null ? 1 : (uint)world.Jobs.ThreadCount,
        };
        Library.KernelRun(segments, arguments);
    }

    /// <summary>Columns of unmanaged components are pinned, and the locked world keeps them alive.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static byte* AddressOf(Array column) =>
        (byte*)Unsafe.AsPointer(ref MemoryMarshal.GetArrayDataReference(Unsafe.As<byte[]>(column)));

    private struct SegmentLister(List<Segment> segments, int sourceField, int size) : IRows
    {
        public long Rows { get; private set; }

        public void Run<TSite>(ref Cursor cursor) where TSite : struct
        {
            do
            {
                segments.Add(new Segment
                {
                    Values = AddressOf(cursor.Block.Columns[0]!) + (nint)cursor.StartOf(0) * size,
                    Source = AddressOf(cursor.Block.Columns[sourceField]!) + (nint)cursor.StartOf(sourceField) * size,
                    Rows = (nuint)cursor.Count,
                });
                Rows += cursor.Count;
            }
            while (cursor.MoveNext());
        }
    }

    [InlineArray(SegmentsOnStack)]
    private struct FewSegments
    {
        private Segment _first;
    }
}

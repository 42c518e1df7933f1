using System.Buffers;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.EntityQueries;
using Ferrecs.Interop;
using Ferrecs.Streams;
using Ferrecs.Worlds;

namespace Ferrecs.Kernels;

/// <summary>One run of a kernel, whose components have been checked. It hands a stream's columns to the core.</summary>
internal readonly unsafe struct KernelCall(Kernel kernel, LaneType type, int lanes)
{
    private const int SegmentsOnStack = 32;

    /// <summary>This much ends within a few microseconds, which the garbage collector can wait for.</summary>
    private const int QuickLanes = 4096;

    public double Factor { get; init; }

    /// <summary>The lower limit, for <see cref="Kernel.Clamp"/>.</summary>
    public void* Min { get; init; }

    /// <summary>The upper limit, for <see cref="Kernel.Clamp"/>.</summary>
    public void* Max { get; init; }

    /// <summary>Where a reduction writes its component.</summary>
    public void* Result { get; init; }

    /// <summary>Runs the kernel with the world locked, and returns the number of rows.</summary>
    public long Run(StreamView view, Sieve? sieve)
    {
        if (view.HasWildcard)
        {
            view.RefuseWildcards(kernel.ToString());
        }

        int writes = Result == null ? 1 : 0;
        Pass pass = sieve is null ? view.Begin(writes) : view.BeginFixed(writes, sieve.Filter);
        long rows = -1;
        try
        {
            rows = sieve is not null ? RunSieved(pass, view, sieve)
                : pass.Blocks.Length <= SegmentsOnStack ? RunFew(pass, view)
                : RunMany(pass, view);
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

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private long RunFew(in Pass pass, StreamView view)
    {
        Unsafe.SkipInit(out FewSegments segments);
        return Run(pass, view, (KernelSegment*)&segments);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private long RunMany(in Pass pass, StreamView view)
    {
        KernelSegment[] rented = ArrayPool<KernelSegment>.Shared.Rent(pass.Blocks.Length);
        fixed (KernelSegment* segments = rented)
        {
            long rows = Run(pass, view, segments);
            ArrayPool<KernelSegment>.Shared.Return(rented);
            return rows;
        }
    }

    /// <summary>Lists the columns in <paramref name="segments"/>, which must fit them all, and calls the core.</summary>
    private long Run(in Pass pass, StreamView view, KernelSegment* segments)
    {
        int sourceSlot = view.Slots.Length - 1;
        uint count = 0;
        long total = 0;
        int empties = 0;
        foreach (ref readonly Block block in pass.Blocks)
        {
            int rows = pass.RowsIn(block);
            if (rows <= 0)
            {
                empties++;
            }
            else
            {
                ref KernelSegment segment = ref segments[count++];
                segment.values = AddressOf(block.Columns[0]);
                segment.source = AddressOf(block.Columns[sourceSlot]);
                segment.rows = (nuint)rows;
                total += rows;
            }
        }

        Call(view.World, segments, count, total);
        view.NoteEmpties(empties);
        return total;
    }

    /// <summary>Each run of rows that pass is a segment, so all are tested before the first is written.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private long RunSieved(in Pass pass, StreamView view, Sieve sieve)
    {
        List<KernelSegment> segments = Spare<List<KernelSegment>>.Rent();
        try
        {
            int size = lanes * (type == LaneType.Double ? sizeof(double) : sizeof(float));
            var runs = new SievedRuns<SegmentLister>(sieve, new(segments, view.Slots.Length - 1, size), []);
            Cursor cursor = pass.All();
            if (cursor.MoveNext())
            {
                runs.Run<byte>(ref cursor);
            }

            // No user code runs during the call, so the list stays as it is.
            fixed (KernelSegment* first = CollectionsMarshal.AsSpan(segments))
            {
                Call(view.World, first, (uint)segments.Count, runs.Body.Rows);
            }

            return runs.Body.Rows;
        }
        finally
        {
            segments.Clear();
            Spare<List<KernelSegment>>.Return(segments);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Call(WorldCore world, KernelSegment* segments, uint count, long rows)
    {
        bool quick = rows * lanes <= QuickLanes && count <= SegmentsOnStack;
        var columns = new KernelColumns
        {
            segments = (nint)segments,
            count = count,
            lane_type = (uint)type,
            lanes = (uint)lanes,
            threads = quick || ThreadContext.Current.Chunk is not null ? 1 : (uint)world.ThreadCount,
        };
        Outcome.Of(CallCore((nint)(&columns), quick))?.Throw();
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private uint CallCore(nint columns, bool quick) =>
        quick && kernel < Kernel.Clamp
            ? Native.ferrecs_kernel_apply_quick(columns, (uint)kernel, Factor)
            : CallCoreWithTransition(columns);

    /// <summary>Apart, because a method with such a call sets up a frame for it even on paths that skip it.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private uint CallCoreWithTransition(nint columns) => kernel switch
    {
        < Kernel.Clamp => Native.ferrecs_kernel_apply(columns, (uint)kernel, Factor),
        Kernel.Clamp => Native.ferrecs_kernel_clamp(columns, (nint)Min, (nint)Max),
        _ => Native.ferrecs_kernel_reduce(columns, kernel - Kernel.Sum, (nint)Result),
    };

    /// <summary>Columns of unmanaged components are pinned, and the locked world keeps them alive.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static nint AddressOf(Array column) =>
        (nint)Unsafe.AsPointer(ref MemoryMarshal.GetArrayDataReference(Unsafe.As<byte[]>(column)));

    private struct SegmentLister(List<KernelSegment> segments, int sourceSlot, int size) : IRows
    {
        public long Rows { get; private set; }

        public void Run<TSite>(ref Cursor cursor) where TSite : struct
        {
            do
            {
                nint offset = (nint)cursor.Start * size;
                segments.Add(new KernelSegment
                {
                    values = AddressOf(cursor.Block.Columns[0]) + offset,
                    source = AddressOf(cursor.Block.Columns[sourceSlot]) + offset,
                    rows = (nuint)cursor.Count,
                });
                Rows += cursor.Count;
            }
            while (cursor.MoveNext());
        }
    }

    [InlineArray(SegmentsOnStack)]
    private struct FewSegments
    {
        private KernelSegment _first;
    }
}

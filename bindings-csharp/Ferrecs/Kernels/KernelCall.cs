using System.Buffers;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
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
    public long Run(StreamView view, ArchetypeFilter? filter)
    {
        if (view.HasWildcard)
        {
            view.RefuseWildcards(kernel.ToString());
        }

        Pass pass = view.Begin(writes: Result == null ? 1 : 0);
        long rows = -1;
        try
        {
            rows = pass.Blocks.Length <= SegmentsOnStack ? RunFew(pass, view, filter) : RunMany(pass, view, filter);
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
    private long RunFew(in Pass pass, StreamView view, ArchetypeFilter? filter)
    {
        Unsafe.SkipInit(out FewSegments segments);
        return Run(pass, view, filter, (KernelSegment*)&segments);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private long RunMany(in Pass pass, StreamView view, ArchetypeFilter? filter)
    {
        KernelSegment[] rented = ArrayPool<KernelSegment>.Shared.Rent(pass.Blocks.Length);
        fixed (KernelSegment* segments = rented)
        {
            long rows = Run(pass, view, filter, segments);
            ArrayPool<KernelSegment>.Shared.Return(rented);
            return rows;
        }
    }

    /// <summary>Lists the columns in <paramref name="segments"/>, which must fit them all, and calls the core.</summary>
    private long Run(in Pass pass, StreamView view, ArchetypeFilter? filter, KernelSegment* segments)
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
            else if (filter is null || filter.Accepts(view.World, block.Archetype))
            {
                ref KernelSegment segment = ref segments[count++];
                segment.values = AddressOf(block.Columns[0]);
                segment.source = AddressOf(block.Columns[sourceSlot]);
                segment.rows = (nuint)rows;
                total += rows;
            }
        }

        bool quick = total * lanes <= QuickLanes && count <= SegmentsOnStack;
        var columns = new KernelColumns
        {
            segments = (nint)segments,
            count = count,
            lane_type = (uint)type,
            lanes = (uint)lanes,
            threads = quick || ThreadContext.Current.Chunk is not null ? 1 : (uint)view.World.ThreadCount,
        };
        Outcome.Of(CallCore((nint)(&columns), quick))?.Throw();
        view.NoteEmpties(empties);
        return total;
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

    [InlineArray(SegmentsOnStack)]
    private struct FewSegments
    {
        private KernelSegment _first;
    }
}

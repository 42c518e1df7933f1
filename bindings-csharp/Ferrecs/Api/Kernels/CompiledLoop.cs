#pragma warning disable CS8500 // The pointers to managed types point at the stack.
using System.ComponentModel;
using System.Diagnostics;
using System.Reflection.Metadata;
using System.Runtime.CompilerServices;

namespace Ferrecs.Generated;

/// <summary>What one lambda is compiled to. Only the source generator's code uses this.</summary>
/// <remarks>
/// The tiers give the same result for a row, so each stretch of rows goes to the fastest. Threads share the fields
/// below without a lock, since any value of them is safe.
/// </remarks>
/// <param name="program">The text of its vector program, if it has one.</param>
/// <param name="isOptimized">Whether the lambda was compiled with optimizations.</param>
/// <param name="inlined">Its <see cref="InlinedLoop{U}"/>, if it has one.</param>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed partial class CompiledLoop(string? program, bool isOptimized, Delegate? inlined = null)
{
    /// <summary>How many passes do without the program, once it has lost what it had saved.</summary>
    private const int PassesToSkip = 31;

    /// <summary>The most rows' time that earlier passes' savings make up for.</summary>
    private const int MostCredit = 4096;

    private VectorProgram? _program;
    private int _skips;
    private int _credit;

    /// <summary>The fewest consecutive rows that are worth a run of the program.</summary>
    private int _fewestVectorRows = program is null ? int.MaxValue : 16;

    /// <summary>Whether the program has run on any row.</summary>
    public bool HasRun { get; private set; }

    /// <summary>A loop that can call the delegate itself gains nothing by coming here with fewer rows.</summary>
    internal int FewestRows =>
        inlined is null ? _fewestVectorRows : RuntimeFeature.IsDynamicCodeCompiled ? 16 : 4;

    internal LoopTier Tier =>
        IsSuspended ? LoopTier.Delegate
        : _fewestVectorRows < int.MaxValue ? LoopTier.Vector
        : inlined is null ? LoopTier.Delegate
        : LoopTier.Inlined;

    /// <summary>Whether delegates have to run, so that breakpoints hit and edits apply.</summary>
    private static bool IsSuspended => MetadataUpdater.IsSupported || Debugger.IsAttached;

    /// <summary>Gives all of the cursor's rows to the inlined loop, if there is one that may run.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal unsafe bool TryRunInlined<U>(U uniform, ref Cursor cursor)
    {
        if (inlined is not InlinedLoop<U> loop || IsSuspended)
        {
            return false;
        }

        // SAFETY: a cursor is on the stack, and is a RowCursor's only field, so the two have one layout.
        fixed (Cursor* rows = &cursor)
        {
            loop(uniform, ref *(RowCursor*)rows);
        }

        return true;
    }

    /// <summary>Visits the cursor's current rows in order, and returns about how many rows' time that saved.</summary>
    /// <param name="scalar">The loop for the rows that the program leaves.</param>
    /// <param name="uniform">What the lambda is given for each row.</param>
    /// <param name="cursor">Its columns are those of <typeparamref name="TSources"/>.</param>
    internal long Visit<TSources, U, TRows, TSite>(TRows scalar, U uniform, in Cursor cursor)
        where TSources : struct, ISources<U> where TRows : struct, IRows where TSite : struct
    {
        VectorProgram? bound = cursor.Count < _fewestVectorRows ? null : _program ?? Bind(TSources.Layouts);
        bool usable = bound?.Layouts == TSources.Layouts && !IsSuspended &&
            AreDistinct(cursor.Block, bound.Layouts.Length - 1);
        (int fewest, int pause, long saved) = (usable ? bound!.FewestRows : int.MaxValue, 1, 0);
        for (int row = 0; row < cursor.Count;)
        {
            int left = cursor.Count - row;
            if (left >= fewest)
            {
                int done = TSources.Run(bound!, uniform, cursor, row);
                if (done > 0 && !HasRun)
                {
                    HasRun = true;
                }

                // While exits come too often to pay for the runs between them, the scalar loop takes ever more rows.
                (row, saved) = (row + done, saved + done - fewest);
                pause = done >= fewest || saved > 0 ? 1 : Math.Clamp(pause * 4, fewest * 2, 1 << 20);
                left = Math.Min(left - done, pause);
            }

            if (left > 0)
            {
                Cursor rest = cursor.Slice(row, left);
                scalar.Run<TSite>(ref rest);
                row += left;
            }
        }

        return saved;
    }

    /// <summary>A stream may name one component twice, and a program takes its columns to be apart.</summary>
    private static bool AreDistinct(in Block block, int columns)
    {
        for (int second = 1; second < columns; second++)
        {
            for (int first = 0; first < second; first++)
            {
                if (block.Columns[first] == block.Columns[second])
                {
                    return false;
                }
            }
        }

        return true;
    }

    private VectorProgram Bind(SourceLayout[] layouts)
    {
        var bound = new VectorProgram(program!, layouts, isOptimized);
        Volatile.Write(ref _program, bound);
        _fewestVectorRows = bound.FewestRows;
        return bound;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void RunFor<TSources, U, TRows>(
        StreamView view, TermFilter? filter, TRows plain, U uniform, int line, int writes)
        where TSources : struct, ISources<U> where TRows : struct, IRows
    {
        int skips = _skips;
        var rows = new Rows<TSources, U, TRows>(
            new(this, plain, uniform), filter, skips > 0 ? int.MaxValue : _fewestVectorRows);
        Runner.For(view, ref rows, inlined is null ? line : 0, writes, filter);
        if (skips > 0)
        {
            _skips = skips - 1;
        }
        else
        {
            _credit = (int)Math.Clamp(_credit + rows.Saved, 0, MostCredit);
            _skips = _credit > 0 ? 0 : PassesToSkip;
        }
    }

    private void RunJob<TSources, U, TRows>(
        StreamView view, TermFilter? filter, TRows plain, U uniform, int line, int writes)
        where TSources : struct, ISources<U> where TRows : struct, IRows =>
        JobRunner.Run(
            view, new Rows<TSources, U, TRows>(new(this, plain, uniform), filter, _fewestVectorRows),
            inlined is null ? line : 0, filter, writes);

    /// <summary>Visits one row at a time: in the inlined loop if that may run, and else by the delegate.</summary>
    private readonly record struct ScalarRows<U, TRows>(CompiledLoop Loop, TRows Plain, U Uniform) : IRows
        where TRows : struct, IRows
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Run<TSite>(ref Cursor cursor) where TSite : struct
        {
            if (!Loop.TryRunInlined(Uniform, ref cursor))
            {
                Plain.Run<TSite>(ref cursor);
            }
        }
    }

    /// <summary>Offers the program each run of at least <c>fewest</c> rows that the filter accepts.</summary>
    private struct Rows<TSources, U, TRows>(ScalarRows<U, TRows> scalar, TermFilter? filter, int fewest) : IRows
        where TSources : struct, ISources<U> where TRows : struct, IRows
    {
        /// <summary>About how many rows' time it costs to give the scalar loop one run instead of all.</summary>
        private const int Detour = 12;

        /// <summary>About how many rows' time the program has saved.</summary>
        public long Saved { get; private set; }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Run<TSite>(ref Cursor cursor) where TSite : struct
        {
            if (fewest == int.MaxValue && filter is null)
            {
                scalar.Run<TSite>(ref cursor);
            }
            else
            {
                RunEach<TSite>(ref cursor);
            }
        }

        private void RunEach<TSite>(ref Cursor cursor) where TSite : struct
        {
            for (bool more = true; more && filter.Seek(ref cursor); more = cursor.MoveNext())
            {
                if (cursor.Count >= fewest)
                {
                    Saved += scalar.Loop.Visit<TSources, U, ScalarRows<U, TRows>, TSite>(
                        scalar, scalar.Uniform, cursor);
                }
                else
                {
                    Cursor run = cursor.Slice(0, cursor.Count);
                    scalar.Run<TSite>(ref run);
                    Saved -= Detour;
                }
            }
        }
    }
}

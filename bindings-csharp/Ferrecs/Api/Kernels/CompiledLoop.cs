using System.ComponentModel;
using System.Diagnostics;
using System.Reflection.Metadata;
using System.Runtime.CompilerServices;

namespace Ferrecs.Generated;

/// <summary>The vector program of one lambda. Only the source generator's code uses this.</summary>
/// <remarks>
/// The program and the lambda give the same result for a row, so each stretch of rows goes to the faster. Threads share
/// the fields below without a lock, since any value of them is safe.
/// </remarks>
/// <param name="program">The program's text.</param>
/// <param name="isOptimized">Whether the lambda was compiled with optimizations.</param>
[EditorBrowsable(EditorBrowsableState.Never)]
public sealed partial class CompiledLoop(string program, bool isOptimized)
{
    /// <summary>How many passes go straight to the delegate, after one in which the program saved nothing.</summary>
    private const int PassesToSkip = 31;

    private readonly string _text = program ?? throw new ArgumentNullException(nameof(program));
    private VectorProgram? _program;
    private int _skips;

    /// <summary>Whether the program has run on any row.</summary>
    public bool HasRun { get; private set; }

    /// <summary>Fewer consecutive rows go to the delegate. Under hot reload all do, so that edits apply.</summary>
    internal int FewestRows { get; private set; } = MetadataUpdater.IsSupported ? int.MaxValue : 16;

    /// <summary>Visits the cursor's current rows in order, and returns how many of them the program sped up.</summary>
    /// <param name="plain">The loop over the delegate, for the rows that the program leaves.</param>
    /// <param name="uniform">What the delegate is given for each row.</param>
    /// <param name="cursor">Its columns are those of <typeparamref name="TSources"/>.</param>
    internal int Visit<TSources, U, TRows, TSite>(TRows plain, U uniform, in Cursor cursor)
        where TSources : struct, ISources<U> where TRows : struct, IRows where TSite : struct
    {
        VectorProgram bound = _program ?? Bind(TSources.Layouts);
        bool usable = bound.Layouts == TSources.Layouts && !Debugger.IsAttached &&
            AreDistinct(cursor.Block, bound.Layouts.Length - 1);
        int fewest = bound.FewestRows, gained = 0, pause = 1;
        for (int row = 0; row < cursor.Count;)
        {
            int left = cursor.Count - row;
            if (usable && left >= fewest)
            {
                int done = TSources.Run(bound, uniform, cursor.Slice(row, left));
                if (done > 0 && !HasRun)
                {
                    HasRun = true;
                }

                // While exits come too often to pay for the runs between them, the delegate takes ever more rows.
                pause = done >= fewest ? 1 : Math.Clamp(pause * 4, fewest * 2, 1 << 20);
                (row, gained) = (row + done, gained + (done >= fewest ? done : 0));
                left = Math.Min(left - done, pause);
            }

            if (left > 0)
            {
                Cursor rest = cursor.Slice(row, left);
                plain.Run<TSite>(ref rest);
                row += left;
            }
        }

        return gained;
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
        var bound = new VectorProgram(_text, layouts, isOptimized);
        Volatile.Write(ref _program, bound);
        FewestRows = bound.FewestRows;
        return bound;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool SkipsPass()
    {
        int skips = _skips;
        if (skips > 0)
        {
            _skips = skips - 1;
        }

        return skips > 0;
    }

    private void RunFor<TSources, U, TRows>(StreamView view, TRows plain, U uniform, int line)
        where TSources : struct, ISources<U> where TRows : struct, IRows
    {
        var rows = new Rows<TSources, U, TRows>(this, plain, uniform);
        Runner.For(view, ref rows, line);
        _skips = rows.Gain > 0 ? 0 : PassesToSkip;
    }

    private void RunJob<TSources, U, TRows>(StreamView view, TRows plain, U uniform, int line)
        where TSources : struct, ISources<U> where TRows : struct, IRows =>
        JobRunner.Run(view, new Rows<TSources, U, TRows>(this, plain, uniform), line);

    private struct Rows<TSources, U, TRows>(CompiledLoop loop, TRows plain, U uniform) : IRows
        where TSources : struct, ISources<U> where TRows : struct, IRows
    {
        /// <summary>
        /// About how many rows' time it costs to come here for a block that the delegate takes whole.
        /// </summary>
        private const int Detour = 8;

        /// <summary>The rows that the program sped up, less the detours.</summary>
        public long Gain { get; private set; }

        public void Run<TSite>(ref Cursor cursor) where TSite : struct
        {
            do
            {
                if (cursor.Count >= loop.FewestRows)
                {
                    Gain += loop.Visit<TSources, U, TRows, TSite>(plain, uniform, cursor);
                }
                else
                {
                    Cursor block = cursor.Slice(0, cursor.Count);
                    plain.Run<TSite>(ref block);
                    Gain -= Detour;
                }
            }
            while (cursor.MoveNext());
        }
    }
}

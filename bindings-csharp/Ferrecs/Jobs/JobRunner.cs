using System.Diagnostics;
using Ferrecs.Storage;
using Ferrecs.Streams;
using Ferrecs.Worlds;

namespace Ferrecs.Jobs;

/// <summary>Runs a loop in chunks on the core's thread pool.</summary>
/// <remarks>
/// Waking a worker takes longer than a small job does. So the caller first runs a few rows alone and times
/// them, and shares the rest only if that promises to take long enough.
/// </remarks>
internal abstract class JobRunner : IChunked
{
    private const int ChunksPerThread = 16;
    private const int SampleFraction = 32;
    private const long AlwaysShareRows = 1 << 16;

    private static readonly long s_worthSharing = Stopwatch.Frequency * 40 / 1_000_000;

    private JobChunk?[] _chunks = [];
    private int _used;
    private int _firstShared;
    private int _block;
    private int _row;

    protected Pass Pass { get; private set; }

    public static void Run<TRows>(StreamView view, in TRows rows, int line) where TRows : struct, IRows
    {
        view.RefuseWildcards("Job");
        Typed<TRows> job = Typed<TRows>.Rent(rows, line);
        Pass pass = view.Begin();
        bool completed = false;
        view.World.CountJob(1);
        try
        {
            job.Execute(pass);
            completed = true;
        }
        finally
        {
            view.World.CountJob(-1);
            job.Return();
            pass.End(completed);
        }
    }

    protected abstract void Visit(ref Cursor cursor);

    protected void Clear()
    {
        for (; _used > 0; _used--)
        {
            _chunks[_used - 1]!.Clear();
        }

        (Pass, _block, _row) = (default, 0, 0);
    }

    void IChunked.RunChunk(int index) => RunChunk(_chunks[_firstShared + index]!);

    private void Execute(in Pass pass)
    {
        Pass = pass;
        long left = 0;
        foreach (ref readonly Block block in pass.Blocks)
        {
            left += pass.RowsIn(block);
        }

        JobChunk? outer = ThreadContext.Current.Chunk;
        int threads = outer is null ? pass.World.ThreadCount : 1;
        if (threads > 1 && left is > 1 and < AlwaysShareRows)
        {
            long sample = Math.Max(1, left / SampleFraction);
            JobChunk first = Take(sample, outer);
            long start = Stopwatch.GetTimestamp();
            RunChunk(first);
            left -= sample;
            threads = (Stopwatch.GetTimestamp() - start) * left < s_worthSharing * sample ? 1 : threads;
        }

        if (threads > 1 && left > 1)
        {
            Share(left, threads);
        }
        else if (left > 0)
        {
            RunChunk(Take(left, outer));
        }

        HandOver(pass.World);
    }

    private void Share(long rows, int threads)
    {
        _firstShared = _used;
        for (long chunks = Math.Min(rows, threads * ChunksPerThread); chunks > 0; chunks--)
        {
            rows -= Take(rows / chunks, null).Range.Rows;
        }

        ThreadPoolCall.Run(this, threads, _used - _firstShared);
    }

    /// <summary>Makes the next rows a chunk.</summary>
    private JobChunk Take(long rows, JobChunk? outer)
    {
        JobChunk chunk = Arrays.Reach(ref _chunks, _used) ??= new JobChunk();
        (chunk.World, chunk.Outer, chunk.Range) = (Pass.World, outer, (_block, _row, rows));
        _used++;
        ReadOnlySpan<Block> blocks = Pass.Blocks;
        // Another thread may spawn meanwhile, so a second reading of a length could make the row negative.
        for (rows += _row; _block < blocks.Length && Pass.RowsIn(blocks[_block]) is var length && rows >= length; _block++)
        {
            rows -= length;
        }

        _row = (int)rows;
        return chunk;
    }

    private void RunChunk(JobChunk chunk)
    {
        ThreadContext? thread = null;
        try
        {
            (thread = ThreadContext.Current).Chunk = chunk;
            Cursor cursor = Pass.From(chunk.Range.Block, chunk.Range.Row, chunk.Range.Rows);
            if (cursor.MoveNext())
            {
                Visit(ref cursor);
            }
        }
        catch (Exception failure)
        {
            chunk.Failure = failure;
        }

        if (thread is not null)
        {
            chunk.End(thread);
        }
    }

    private void HandOver(WorldCore world)
    {
        List<Exception>? failures = null;
        for (int n = 0; n < _used; n++)
        {
            _chunks[n]!.HandOver(world);
            if (_chunks[n]!.Failure is { } failure)
            {
                (failures ??= []).Add(failure);
            }
        }

        if (failures is not null)
        {
            throw new AggregateException("The action of a Job threw. Each chunk of rows stopped at its first exception.", failures);
        }
    }

    private sealed class Typed<TRows> : JobRunner where TRows : struct, IRows
    {
        [ThreadStatic]
        private static Typed<TRows>? t_spare;

        private TRows _rows;
        private int _marker;

        public static Typed<TRows> Rent(in TRows rows, int line)
        {
            Typed<TRows> job = t_spare ?? new Typed<TRows>();
            (t_spare, job._rows, job._marker) = (null, rows, CallSites<TRows>.MarkerOf(line));
            return job;
        }

        public void Return()
        {
            Clear();
            (_rows, t_spare) = (default, this);
        }

        protected override void Visit(ref Cursor cursor)
        {
            TRows rows = _rows;
            CallSites.Run(ref rows, ref cursor, _marker);
        }
    }
}

using System.Diagnostics;
using System.Runtime.ExceptionServices;

namespace Ferrecs.Api;

/// <summary>Runs a loop in chunks on the core's thread pool.</summary>
/// <remarks>
/// Waking a worker takes longer than a small job does. So the caller first runs a few rows alone and times
/// them, and shares the rest only if that promises to take long enough.
/// </remarks>
internal abstract class JobRunner : IChunked
{
    private const int FewestChunksPerThread = 4;
    private const int MostChunksPerThread = 16;
    private const int SampleFraction = 32;
    private const long AlwaysShareRows = 1 << 16;

    private static readonly long s_worthSharing = Stopwatch.Frequency * 40 / 1_000_000;

    /// <summary>
    /// Handing a chunk to another processor takes about 0.4 µs, which shows beside less work than this.
    /// </summary>
    private static readonly long s_worthAChunk = Math.Max(1, s_worthSharing / 2);

    private JobChunk?[] _chunks = [];
    private Pass _pass;
    private RunningSystem? _system;
    private int _used;
    private int _firstShared;
    private int _run;
    private int _row;

    public static void Run<TRows>(
        StreamView view, in TRows rows, int line, TermFilter? filter = null, int writes = -1)
        where TRows : struct, IRows
    {
        view.RefuseWildcards("Job");
        view.World.Stamps?.CatchUpIndexes();
        Typed<TRows> job = Typed<TRows>.Rent(rows, line);
        Pass pass = view.Begin(Writes.AsSpans(writes), filter);
        bool completed = false;
        view.World.Jobs.Count(1);
        try
        {
            job.Execute(pass, filter);
            completed = true;
        }
        finally
        {
            view.World.Jobs.Count(-1);
            job.Return();
            pass.End(completed);
        }
    }

    void IChunked.RunChunk(int index) => RunChunk(_chunks[_firstShared + index]!);

    protected abstract void Visit(ref Cursor cursor);

    private void Clear()
    {
        for (; _used > 0; _used--)
        {
            _chunks[_used - 1]!.Clear();
        }

        (_pass, _system, _run, _row) = (default, null, 0, 0);
    }

    private void Execute(in Pass pass, TermFilter? filter)
    {
        _pass = pass;
        _system = RunningSystem.In(pass.World);
        long left = 0, refused = 0;
        for (int run = 0; run < pass.Runs; run++)
        {
            left += pass.RowsIn(run);
            bool isRefused = _system is not null && pass.Picked is null &&
                filter?.Accepts(pass.World, pass.Blocks[run].Archetype) == false;
            refused += isRefused ? pass.RowsIn(run) : 0;
        }

        _system?.CountLoopRows((int)(left - refused));
        JobChunk? outer = ThreadContext.Current.Chunk;
        int threads = outer is null ? pass.World.Jobs.ThreadCount : 1;
        long chunksPerThread = MostChunksPerThread;
        if (threads > 1 && left is > 1 and < AlwaysShareRows)
        {
            long sample = Math.Max(1, left / SampleFraction);
            JobChunk first = Take(sample, outer);
            long start = Stopwatch.GetTimestamp();
            RunChunk(first);
            left -= sample;
            long expected = (Stopwatch.GetTimestamp() - start) * left / sample;
            threads = expected < s_worthSharing ? 1 : threads;
            chunksPerThread =
                Math.Clamp(expected / (s_worthAChunk * threads), FewestChunksPerThread, MostChunksPerThread);
        }

        if (threads > 1 && left > 1)
        {
            Share(left, threads, Math.Min(left, threads * chunksPerThread));
        }
        else if (left > 0)
        {
            RunChunk(Take(left, outer));
        }

        HandOver(pass.World);
        ThrowFailures();
    }

    private void Share(long rows, int threads, long chunks)
    {
        _firstShared = _used;
        for (; chunks > 0; chunks--)
        {
            rows -= Take(rows / chunks, null).Range.Rows;
        }

        ThreadPoolCall.Run(this, threads, _used - _firstShared);
    }

    /// <summary>Makes the next rows a chunk.</summary>
    private JobChunk Take(long rows, JobChunk? outer)
    {
        JobChunk chunk = Arrays.Reach(ref _chunks, _used) ??= new JobChunk();
        (chunk.World, chunk.Outer, chunk.Range) = (_pass.World, outer, (_run, _row, rows));
        _used++;
        for (rows += _row; _run < _pass.Runs && rows >= _pass.RowsIn(_run); _run++)
        {
            rows -= _pass.RowsIn(_run);
        }

        _row = (int)rows;
        return chunk;
    }

    /// <summary>It throws nothing. Even a worker's first look at its context can run out of memory.</summary>
    private void RunChunk(JobChunk chunk)
    {
        try
        {
            ThreadContext thread = ThreadContext.Current;
            // What a worker writes is the system's doing, as it is on the calling thread.
            RunningSystem? own = thread.System;
            (thread.Chunk, thread.System) = (chunk, _system ?? own);
            try
            {
                Cursor cursor = _pass.From(chunk.Range.Run, chunk.Range.Row, chunk.Range.Rows);
                if (cursor.MoveNext())
                {
                    Visit(ref cursor);
                }
            }
            finally
            {
                thread.System = own;
                chunk.End(thread);
            }
        }
        catch (Exception failure)
        {
            chunk.Failure = failure;
        }
    }

    /// <summary>One chunk whose changes the world refuses does not cost the others theirs.</summary>
    private void HandOver(WorldCore world)
    {
        Exception? refusal = null;
        for (int n = 0; n < _used; n++)
        {
            try
            {
                _chunks[n]!.HandOver(world);
            }
            catch (Exception thrown)
            {
                refusal ??= thrown;
            }
        }

        if (refusal is not null)
        {
            ExceptionDispatchInfo.Throw(refusal);
        }
    }

    private void ThrowFailures()
    {
        List<Exception>? failures = null;
        for (int n = 0; n < _used; n++)
        {
            if (_chunks[n]!.Failure is { } failure)
            {
                (failures ??= []).Add(failure);
            }
        }

        if (failures is not null)
        {
            throw new AggregateException(
                "The action of a Job threw. Each chunk of rows stopped at its first exception.", failures);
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

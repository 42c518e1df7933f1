using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;

namespace Ferrecs.Systems;

/// <summary>
/// Runs systems that do not conflict side by side. Each is a chunk of a job, so what it records keeps the run order.
/// </summary>
internal sealed unsafe class ParallelWave(WorldCore world) : IChunked
{
    private readonly List<SystemRun?> _runs = [];
    private JobChunk?[] _chunks = [];
    private Turn* _turns;

    public void Clear() => _runs.Clear();

    /// <summary>Adds the system of the next turn, or null if that is no longer wanted.</summary>
    public void Add(SystemRun? run)
    {
        Arrays.Reach(ref _chunks, _runs.Count) ??= new JobChunk();
        _runs.Add(run);
    }

    public void Run(Span<Turn> turns)
    {
        // SAFETY: the turns are native memory, one for each run, which stays until the scheduler asks for the next.
        _turns = (Turn*)Unsafe.AsPointer(ref turns[0]);
        Exception? failure = null;
        bool completed = false;
        world.Stamps?.CatchUpIndexes();
        world.Locks.BeginRun();
        world.Jobs.Count(1);
        try
        {
            CheckAccess(true);
            ThreadPoolCall.Run(this, world.Jobs.ThreadCount, _runs.Count);
            CheckAccess(false);
            foreach (JobChunk? chunk in _chunks.AsSpan(0, _runs.Count))
            {
                failure ??= chunk!.Failure;
                chunk!.HandOver(world);
            }

            completed = failure is null;
        }
        finally
        {
            world.Jobs.Count(-1);
            CheckAccess(false);
            foreach (JobChunk? chunk in _chunks.AsSpan(0, _runs.Count))
            {
                chunk!.Clear();
            }

            _runs.Clear();
            world.Locks.EndRun(completed);
        }

        if (failure is not null)
        {
            ExceptionDispatchInfo.Throw(failure);
        }
    }

    public void RunChunk(int index)
    {
        JobChunk chunk = _chunks[index]!;
        long start = Stopwatch.GetTimestamp();
        try
        {
            ThreadContext thread = ThreadContext.Current;
            (chunk.World, chunk.Outer, thread.Chunk) = (world, thread.Chunk, chunk);
            try
            {
                _runs[index]?.Run(world.Locks, thread, ref _turns[index]);
            }
            finally
            {
                chunk.End(thread);
            }
        }
        catch (Exception failure)
        {
            chunk.Failure = failure;
        }

        _turns[index].Nanoseconds = Scheduler.NanosecondsBetween(start, Stopwatch.GetTimestamp());
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void CheckAccess(bool checks)
    {
        using WorldAccess access = world.Enter();
        world.Jobs.ChecksAccess = checks;
        WorldSlots.Publish(world);
    }
}

using System.Runtime.InteropServices;
using Ferrecs.Commands;
using Ferrecs.Worlds;

namespace Ferrecs.Jobs;

/// <summary>A run of a job's rows, and what its action queued. The job hands that to the world in the order of its chunks.</summary>
internal sealed class JobChunk
{
    private CommandWriter? _commands;
    private List<Action<World>>? _deferred;
    private List<(CommandBufferPool Pool, CommandBuffer Buffer)>? _buffers;

    public WorldCore? World { get; set; }

    /// <summary>The chunk of another world's job that this one runs inside.</summary>
    public JobChunk? Outer { get; set; }

    public (int Block, int Row, long Rows) Range { get; set; }

    public Exception? Failure { get; set; }

    public CommandWriter Commands => _commands ??= new();

    public void Defer(Action<World> action) => (_deferred ??= []).Add(action);

    /// <summary>The buffer that is a pool's <see cref="CommandBufferPool.Local"/> inside this chunk.</summary>
    public CommandBuffer BufferOf(CommandBufferPool pool)
    {
        foreach ((CommandBufferPool owner, CommandBuffer buffer) in CollectionsMarshal.AsSpan(_buffers))
        {
            if (owner == pool)
            {
                return buffer;
            }
        }

        (_buffers ??= []).Add((pool, pool.Lend()));
        return _buffers[^1].Buffer;
    }

    /// <summary>Call it on the thread that ran the chunk.</summary>
    public void End(ThreadContext thread)
    {
        thread.Chunk = Outer;
        foreach ((_, CommandBuffer buffer) in CollectionsMarshal.AsSpan(_buffers))
        {
            buffer.StepAside();
        }
    }

    public void HandOver(WorldCore world)
    {
        foreach ((CommandBufferPool pool, CommandBuffer buffer) in CollectionsMarshal.AsSpan(_buffers))
        {
            pool.TakeBack(buffer);
        }

        if (_commands is { IsEmpty: false })
        {
            world.Submit(_commands);
        }

        for (int n = 0; n < _deferred?.Count; n++)
        {
            world.Locks.Defer(_deferred[n]);
        }
    }

    public void Clear()
    {
        (World, Outer, Failure) = (null, null, null);
        _commands?.Clear();
        _deferred?.Clear();
        _buffers?.Clear();
    }
}

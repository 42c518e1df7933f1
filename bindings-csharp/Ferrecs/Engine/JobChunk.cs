using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>
/// Something that one chunk of a job records in, and that its pool takes back in the order of the chunks.
/// </summary>
internal interface IChunkBuffer
{
    object? Pool { get; }

    /// <summary>Runs on the chunk's thread, when that is done with it.</summary>
    void LeaveThread();

    void ReturnToPool();
}

/// <summary>
/// A run of a job's rows, and what its action queued. The job hands that to the world in the order of its chunks.
/// </summary>
internal sealed class JobChunk
{
    private CommandWriter? _commands;
    private List<Action<World>>? _deferred;
    private List<IChunkBuffer>? _buffers;
    private List<(ChangeLog Log, ArraySegment<Entity> Entities, ulong Key)>? _stamps;

    public WorldCore? World { get; set; }

    /// <summary>The chunk of another world's job that this one runs inside.</summary>
    public JobChunk? Outer { get; set; }

    public (int Run, int Row, long Rows) Range { get; set; }

    public Exception? Failure { get; set; }

    /// <summary>
    /// Whether columns are stamped only once the job is over, so that no piece of an archetype sees another's writes as
    /// a change.
    /// </summary>
    public bool DefersStamps { get; set; }

    public CommandWriter Commands => _commands ??= new();

    public void Defer(Action<World> action) => (_deferred ??= []).Add(action);

    public void DeferStamp(ChangeLog log, ArraySegment<Entity> entities, ulong key) =>
        (_stamps ??= []).Add((log, entities, key));

    /// <summary>The buffer that this chunk has of a pool's, if any.</summary>
    public IChunkBuffer? BufferOf(object pool)
    {
        foreach (IChunkBuffer buffer in CollectionsMarshal.AsSpan(_buffers))
        {
            if (buffer.Pool == pool)
            {
                return buffer;
            }
        }

        return null;
    }

    public T Add<T>(T buffer) where T : IChunkBuffer
    {
        (_buffers ??= []).Add(buffer);
        return buffer;
    }

    /// <summary>Call it on the thread that ran the chunk.</summary>
    public void End(ThreadContext thread)
    {
        thread.Chunk = Outer;
        foreach (IChunkBuffer buffer in CollectionsMarshal.AsSpan(_buffers))
        {
            buffer.LeaveThread();
        }
    }

    public void HandOver(WorldCore world)
    {
        foreach ((ChangeLog log, ArraySegment<Entity> entities, ulong key) in CollectionsMarshal.AsSpan(_stamps))
        {
            log.Lend(entities, key);
        }

        foreach (IChunkBuffer buffer in CollectionsMarshal.AsSpan(_buffers))
        {
            buffer.ReturnToPool();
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
        (World, Outer, Failure, DefersStamps) = (null, null, null, false);
        _stamps?.Clear();
        _commands?.Clear();
        _deferred?.Clear();
        _buffers?.Clear();
    }
}

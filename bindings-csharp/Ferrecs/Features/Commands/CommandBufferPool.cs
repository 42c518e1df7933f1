namespace Ferrecs;

/// <summary>
/// Command buffers for parallel code. They flush in an order that does not depend on the number of threads.
/// </summary>
public sealed class CommandBufferPool : IDisposable
{
    private readonly CommandBuffer _local;
    private readonly SortedList<int, CommandBuffer> _rented = [];
    private readonly Stack<CommandBuffer> _spares = [];
    private bool _disposed;

    /// <summary>Makes a pool without commands.</summary>
    public CommandBufferPool() => _local = new CommandBuffer(this);

    /// <summary>
    /// Inside a Job, the buffer of the current chunk of rows, good for that call of the action. Outside, the one for
    /// the world's own thread.
    /// </summary>
    public CommandBuffer Local
    {
        get
        {
            ObjectDisposedException.ThrowIf(_disposed, this);
            return ThreadContext.Current.Chunk is { } chunk
                ? (CommandBuffer?)chunk.BufferOf(this) ?? chunk.Add(Lend())
                : _local;
        }
    }

    /// <summary>Takes a buffer for any thread. Rented buffers flush after the local ones, by ascending id.</summary>
    /// <exception cref="InvalidOperationException">The id has a buffer already.</exception>
    public CommandBuffer Rent(int systemId)
    {
        lock (_spares)
        {
            ObjectDisposedException.ThrowIf(_disposed, this);
            return _rented.ContainsKey(systemId)
                ? throw new InvalidOperationException(
                    $"A buffer is rented for the id {systemId} already. Keep using that one, or Return it first.")
                : _rented[systemId] = Lend();
        }
    }

    /// <summary>Gives back a rented buffer, if there is one, and discards its commands.</summary>
    public void Return(int systemId)
    {
        lock (_spares)
        {
            ObjectDisposedException.ThrowIf(_disposed, this);
            if (_rented.Remove(systemId, out CommandBuffer? buffer))
            {
                buffer.Clear();
                _spares.Push(buffer);
            }
        }
    }

    /// <summary>
    /// Applies all buffers as one flush: the local commands in program order, and then the rented. Every buffer goes
    /// back to the pool.
    /// </summary>
    /// <returns>The entity of each placeholder.</returns>
    public Dictionary<int, Entity> FlushAll(World world)
    {
        var spawned = new Dictionary<int, Entity>();
        PlaybackAll(world, spawned);
        return spawned;
    }

    /// <summary>
    /// The same as <see cref="FlushAll"/>, without allocating. It clears and fills <paramref name="spawned"/>, if
    /// given.
    /// </summary>
    public void PlaybackAll(World world, Dictionary<int, Entity>? spawned = null)
    {
        ObjectDisposedException.ThrowIf(_disposed, this);
        _local.Admit(world);
        Gather();
        _local.Apply(world.Core, spawned);
    }

    /// <summary>Discards all commands, and takes back the rented buffers.</summary>
    public void Clear()
    {
        ObjectDisposedException.ThrowIf(_disposed, this);
        Gather();
        _local.Clear();
    }

    /// <summary>
    /// Discards all commands, and ends the use of the pool and its buffers. Doing so again does nothing.
    /// </summary>
    public void Dispose()
    {
        if (!_disposed)
        {
            Clear();
            _disposed = true;
            _local.Retire();
            while (_spares.TryPop(out CommandBuffer? spare))
            {
                spare.Retire();
            }
        }
    }

    internal CommandBuffer Lend()
    {
        lock (_spares)
        {
            return _spares.TryPop(out CommandBuffer? spare) ? spare : new CommandBuffer(this);
        }
    }

    /// <summary>
    /// Takes back a chunk's buffer. Its commands follow those that the job's caller has recorded so far.
    /// </summary>
    internal void TakeBack(CommandBuffer buffer)
    {
        if (!_disposed)
        {
            Absorb(Local, buffer);
        }
    }

    private void Gather()
    {
        lock (_spares)
        {
            // If one is refused, those before it must not be both rented and spare.
            for (; _rented.Count > 0; _rented.RemoveAt(0))
            {
                Absorb(_local, _rented.GetValueAtIndex(0));
            }
        }
    }

    private void Absorb(CommandBuffer into, CommandBuffer buffer)
    {
        into.TakeFrom(buffer);
        lock (_spares)
        {
            _spares.Push(buffer);
        }
    }
}

namespace Ferrecs.Api;

/// <summary>One world's spare arrays, in which loops note what there was at their start.</summary>
/// <remarks>An array that never comes back is left to the garbage collector, so a loop may be abandoned.</remarks>
internal sealed class BufferPool<T>(WorldCore world) where T : unmanaged
{
    private readonly Stack<Buffer> _spares = new();

    /// <summary>The pool keeps this one while it is out, so that the outermost loop needs no guard to end.</summary>
    private Buffer? _first;

    /// <summary>An array of at least this length, with any contents.</summary>
    public Rented Rent(WorldAccess _, int length)
    {
        Buffer first = _first ??= new(this);
        Buffer buffer = !first.IsOut ? first : _spares.TryPop(out Buffer? spare) ? spare : new(this);
        if (buffer.Items.Length < length)
        {
            buffer.Items = new T[Math.Max(length, Math.Min(buffer.Items.Length * 2L, Array.MaxLength))];
        }

        return new Rented(buffer, ++buffer.Ticket);
    }

    private void Keep(Buffer buffer)
    {
        using WorldAccess access = world.Enter();
        try
        {
            _spares.Push(buffer);
        }
        catch (OutOfMemoryException)
        {
            // The caller may still have a lock to release, and the pool works without this array.
        }
    }

    /// <summary>One use of an array. Returning it, or a copy, again does nothing.</summary>
    public readonly struct Rented(Buffer? buffer, long ticket)
    {
        /// <summary>The array, or null once it has been returned.</summary>
        public T[]? Items => buffer?.Ticket == ticket ? buffer.Items : null;

        public void Return()
        {
            if (buffer?.Ticket == ticket)
            {
                bool isFirst = buffer == buffer.Pool._first;
                Volatile.Write(ref buffer.Ticket, ticket + 1);
                if (!isFirst)
                {
                    buffer.Pool.Keep(buffer);
                }
            }
        }
    }

    public sealed class Buffer(BufferPool<T> pool)
    {
        /// <summary>Goes up with each rental and each return.</summary>
        public long Ticket;

        public BufferPool<T> Pool => pool;

        public T[] Items { get; set; } = [];

        public bool IsOut => (Volatile.Read(ref Ticket) & 1) != 0;
    }
}

/// <summary>The pools of one world, by what their arrays hold.</summary>
internal sealed class LoopBuffers(WorldCore world) : IFeature<LoopBuffers>
{
    /// <summary>The lengths at the start of a <see cref="RowWalk"/>, by block.</summary>
    public BufferPool<int> WalkLengths { get; } = new(world);

    /// <summary>The entities and keys of a <see cref="PickedWalk"/>.</summary>
    public BufferPool<ulong> PickedKeys { get; } = new(world);

    /// <summary>The entities of an <see cref="EntityWalk"/>.</summary>
    public BufferPool<Entity> Relatives { get; } = new(world);

    public static LoopBuffers Create(WorldCore world) => new(world);
}

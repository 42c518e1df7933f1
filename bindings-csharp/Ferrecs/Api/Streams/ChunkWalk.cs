namespace Ferrecs.Systems;

/// <summary>The chunks of a query or stream, for <c>foreach</c>.</summary>
public readonly struct ChunkWalk
{
    private readonly StreamView? _view;
    private readonly ArchetypeFilter? _filter;

    internal ChunkWalk(StreamView view, ArchetypeFilter? filter) => (_view, _filter) = (view, filter);

    /// <summary>Locks the world until the result reaches its end or is disposed, as <c>foreach</c> does.</summary>
    public Enumerator GetEnumerator() => new(_view ?? throw Errors.Default(nameof(ChunkWalk), "Chunks()"), _filter);

    /// <summary>Walks the chunks.</summary>
    public ref struct Enumerator
    {
        private readonly StreamView? _view;
        private readonly ArchetypeFilter? _filter;
        private readonly long _ticket;
        private readonly BufferPool<ArchetypeState>.Rented _lengths;
        private Cursor _cursor;
        private bool _isOnFirst;

        internal Enumerator(StreamView view, ArchetypeFilter? filter)
        {
            // A copy of this struct can be disposed too, so the pass's lock is swapped for one with a ticket.
            Pass pass = view.BeginFixed(writes: 0);
            (_view, _filter, _lengths, _ticket) = (view, filter, pass.FixedLengths, view.World.Locks.Adopt());
            _cursor = pass.All();
            _isOnFirst = _cursor.MoveNext();
        }

        /// <summary>The current chunk.</summary>
        public EntityChunk Current { get; private set; }

        /// <summary>Goes to the next archetype that has rows.</summary>
        public bool MoveNext()
        {
            bool moved = (_isOnFirst || _cursor.MoveNext()) && _filter.Seek(ref _cursor);
            Current = moved
                ? new EntityChunk(_cursor.World, _cursor.World.Archetypes[_cursor.Block.Archetype], _cursor.Count)
                : default;
            _isOnFirst = false;
            if (!moved)
            {
                Dispose();
            }

            return moved;
        }

        /// <summary>Releases the lock. If it was the last, the queued changes apply.</summary>
        public void Dispose()
        {
            if (_view is { } view)
            {
                (BufferPool<ArchetypeState>.Rented lengths, long ticket) = (_lengths, _ticket);
                view.NoteEmpties(_cursor.Empties);
                this = default;
                lengths.Return();
                view.World.Locks.Close(ticket);
            }
        }
    }
}

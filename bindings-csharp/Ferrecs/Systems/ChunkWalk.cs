using Ferrecs.Streams;

namespace Ferrecs.Systems;

/// <summary>The chunks of a query or stream, for <c>foreach</c>.</summary>
public readonly struct ChunkWalk
{
    private readonly StreamView? _view;
    private readonly ArchetypeFilter? _filter;

    internal ChunkWalk(StreamView view, ArchetypeFilter? filter) => (_view, _filter) = (view, filter);

    /// <summary>Locks the world until the result is disposed, as <c>foreach</c> does.</summary>
    public Enumerator GetEnumerator() => new(_view ?? throw Errors.Default(nameof(ChunkWalk), "Chunks()"), _filter);

    /// <summary>Walks the chunks.</summary>
    public ref struct Enumerator
    {
        private readonly StreamView? _view;
        private readonly ArchetypeFilter? _filter;
        private readonly long _ticket;
        private Cursor _cursor;

        internal Enumerator(StreamView view, ArchetypeFilter? filter)
        {
            // A copy of this struct can be disposed too, so the pass's lock is swapped for one with a ticket.
            Pass pass = view.Begin(writes: 0);
            (_view, _filter, _ticket) = (view, filter, view.World.Locks.Adopt());
            _cursor = pass.All();
        }

        /// <summary>The current chunk.</summary>
        public EntityChunk Current { get; private set; }

        /// <summary>Goes to the next archetype that has rows.</summary>
        public bool MoveNext()
        {
            bool moved = _cursor.MoveNext() && _filter.Seek(ref _cursor);
            Current = moved ? new EntityChunk(_cursor.World, _cursor.World.Archetypes[_cursor.Block.Archetype], _cursor.Count) : default;
            return moved;
        }

        /// <summary>Releases the lock. If it was the last, the queued changes apply.</summary>
        public void Dispose()
        {
            _view?.NoteEmpties(_cursor.Empties);
            _cursor = default;
            _view?.World.Locks.Close(_ticket);
        }
    }
}

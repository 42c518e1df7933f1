using System.Runtime.CompilerServices;
using System.Runtime.Versioning;

namespace Ferrecs.Systems;

/// <summary>Visits one chunk of a job.</summary>
public delegate void ChunkAction(EntityChunk chunk);

/// <summary>Visits one chunk of a job, with a value that is the same for all chunks.</summary>
public delegate void ChunkAction<in U>(U uniform, EntityChunk chunk);

/// <summary>The chunks of a query or stream, for <c>foreach</c> or a job.</summary>
public readonly struct ChunkWalk
{
    private readonly StreamView? _view;
    private readonly TermFilter? _filter;

    internal ChunkWalk(StreamView view, TermFilter? filter) => (_view, _filter) = (view, filter);

    private StreamView View => _view ?? throw Errors.Default(nameof(ChunkWalk), "Chunks()");

    /// <summary>Visits every row once, in chunks, on several threads if the work is worth it.</summary>
    /// <remarks>
    /// An archetype may come in several chunks, whose sizes vary from run to run. Changes that the action queues apply
    /// in row order, whatever the thread count.
    /// </remarks>
    /// <exception cref="AggregateException">The action threw.</exception>
    [UnsupportedOSPlatform("browser")]
    public void Job(ChunkAction action) =>
        Job(action ?? throw new ArgumentNullException(nameof(action)), static (action, chunk) => action(chunk));

    /// <inheritdoc cref="Job(ChunkAction)"/>
    [UnsupportedOSPlatform("browser")]
    public void Job<U>(U uniform, ChunkAction<U> action)
    {
        ArgumentNullException.ThrowIfNull(action);
        JobRunner.Run(View, new JobRows<U>(_filter, uniform, action), 0, _filter, writes: 0);
    }

    /// <summary>Locks the world until the result reaches its end or is disposed, as <c>foreach</c> does.</summary>
    public Enumerator GetEnumerator() => new(View, _filter);

    /// <summary>Walks the chunks.</summary>
    public ref struct Enumerator
    {
        private readonly TermFilter? _filter;
        private readonly long _ticket;
        private readonly (PickedRows? Rows, long Ticket) _picked;
        private StreamView? _view;
        private Cursor _cursor;
        private int _rows;

        internal Enumerator(StreamView view, TermFilter? filter)
        {
            // A copy of this struct can be disposed too, so the pass's lock is swapped for one with a ticket.
            Pass pass = view.Begin(writes: 0, filter);
            _picked = (pass.Picked, pass.Picked?.Ticket ?? 0);
            (_view, _filter, _ticket) = (view, filter, view.World.Locks.Adopt());
            _cursor = pass.All();
        }

        /// <summary>The current chunk.</summary>
        public readonly EntityChunk Current
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => _view is null || _cursor.Count == 0 ? default : new EntityChunk(in _cursor);
        }

        /// <summary>Goes to the next archetype that has rows.</summary>
        public bool MoveNext()
        {
            if (_view is not null && _cursor.MoveNext() && _filter.Seek(ref _cursor))
            {
                _rows += _cursor.Count;
                return true;
            }

            Dispose();
            return false;
        }

        /// <summary>Releases the lock. If it was the last, the queued changes apply.</summary>
        public void Dispose()
        {
            if (_view is { } view)
            {
                RunningSystem.In(view.World)?.CountLoopRows(_rows);
                _picked.Rows?.Return(_picked.Ticket);
                view.World.Stamps?.EndSpans();
                _view = null;
                view.EndPass(_ticket);
            }
        }
    }

    private readonly struct JobRows<U>(TermFilter? filter, U uniform, ChunkAction<U> action) : IRows
    {
        public void Run<TSite>(ref Cursor cursor) where TSite : struct
        {
            ThreadContext.Current.Chunk!.DefersStamps = true;
            for (bool more = true; more && filter.Seek(ref cursor); more = cursor.MoveNext())
            {
                action(uniform, new EntityChunk(cursor));
            }
        }
    }
}

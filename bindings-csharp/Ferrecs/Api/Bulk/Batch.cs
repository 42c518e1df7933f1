using Ferrecs.CRUD;

namespace Ferrecs;

/// <summary>
/// Additions and removals that apply to all entities of a query as one step, a whole column at a time. Copies share one
/// state.
/// </summary>
/// <remarks>
/// Each is checked against the query's terms, not its contents, and one that does not fit gives
/// <see cref="InvalidOperationException"/>.
/// </remarks>
public readonly partial struct Batch : IDisposable, IAddRemove<Batch>
{
    private readonly State? _state;

    internal Batch(NativeQuery query, (StreamView, StreamFilter)? filtered, AddConflict add, RemoveConflict remove) =>
        _state = new State(query, filtered)
        {
            Writer = CommandWriter.Rent(Op.Batch, add.ToMode() | remove.ToMode(), query.Id),
        };

    /// <summary>
    /// Applies the batch to the entities that match now, or, in a locked world, to those that match at the last unlock.
    /// </summary>
    /// <remarks>The predicates of a filtered stream run now in either case.</remarks>
    public void Submit()
    {
        CommandWriter writer = TakeWriter();
        using FilteredQuery filtered =
            _state!.Filtered is var (view, filter) ? FilteredQuery.Of(view, filter, "Batch") : default;
        writer.Subject = filtered.Id ?? _state.Query.Id;
        _state.Query.World.SubmitRented(writer);
        GC.KeepAlive(_state);
    }

    /// <summary>Abandons a batch that was not submitted. Otherwise it does nothing.</summary>
    public void Dispose() => _state?.Writer = null;

    private Batch With<T>(T value, Match match) => Extend((value, match), static (writer, item) =>
    {
        Submission.CheckAddition(item.value, item.match);
        writer.Add(item.value, item.match);
    });

    private Batch Without<T>(Match match) =>
        Extend(match, static (writer, match) => writer.Remove(ComponentType<T>.Instance, match));

    /// <summary>
    /// Whoever has the writer has it alone, whatever other threads or a link's own code do with the batch meanwhile.
    /// </summary>
    private CommandWriter TakeWriter() =>
        Interlocked.Exchange(ref (_state ?? throw Errors.Default("Batch", "Query.Batch")).Writer, null)
        ?? throw new ObjectDisposedException(
            nameof(Batch), "The batch has been submitted or disposed, or another call is using it. Start a new one.");

    private Batch Extend<TItem>(TItem item, Action<CommandWriter, TItem> write)
    {
        CommandWriter writer = TakeWriter();
        CommandWriter.Mark before = writer.Position;
        try
        {
            write(writer, item);
            using FilteredQuery filtered =
                _state!.Filtered is var (view, filter) ? FilteredQuery.OfArchetypes(view, filter) : default;
            writer.Subject = filtered.Id ?? _state.Query.Id;
            writer.PinLinks(_state.Query.World);
            using WorldAccess access = _state.Query.World.Enter();
            writer.Stage(access);
            access.BatchCheck(writer.Words, writer.Values);
            return this;
        }
        catch
        {
            writer.Rewind(before);
            throw;
        }
        finally
        {
            Volatile.Write(ref _state!.Writer, writer);
        }
    }

    private sealed class State(NativeQuery query, (StreamView, StreamFilter)? filtered)
    {
        public CommandWriter? Writer;

        public NativeQuery Query => query;

        public (StreamView View, StreamFilter StreamFilter)? Filtered => filtered;
    }
}

using Ferrecs.Commands;
using Ferrecs.Components;
using Ferrecs.CRUD;
using Ferrecs.Interop;
using Ferrecs.Queries;
using Ferrecs.Worlds;

namespace Ferrecs;

/// <summary>Additions and removals that apply to all entities of a query as one step, a whole column at a time. Copies share one state.</summary>
/// <remarks>Each is checked against the query's terms, not its contents, and one that does not fit gives <see cref="InvalidOperationException"/>.</remarks>
public readonly partial struct Batch : IDisposable, IAddRemove<Batch>
{
    private readonly State? _state;

    internal Batch(NativeQuery query, Ferrecs.AddConflict add, Ferrecs.RemoveConflict remove) =>
        _state = new State(query) { Writer = CommandWriter.Rent(Op.Batch, add.ToMode() | remove.ToMode(), query.Id) };

#if NET9_0_OR_GREATER
    /// <summary>An older name for <see cref="Ferrecs.AddConflict"/>.</summary>
    public enum AddConflict
    {
        /// <inheritdoc cref="Ferrecs.AddConflict.Strict"/>
        Strict = 0,

        /// <inheritdoc cref="Ferrecs.AddConflict.Preserve"/>
        Preserve,

        /// <inheritdoc cref="Ferrecs.AddConflict.Replace"/>
        Replace,
    }

    /// <summary>An older name for <see cref="Ferrecs.RemoveConflict"/>.</summary>
    public enum RemoveConflict
    {
        /// <inheritdoc cref="Ferrecs.RemoveConflict.Strict"/>
        Strict = 0,

        /// <inheritdoc cref="Ferrecs.RemoveConflict.Allow"/>
        Allow,
    }
#endif

    /// <summary>Applies the batch to the entities that match now, or, in a locked world, to those that match at the last unlock.</summary>
    public void Submit()
    {
        CommandWriter writer = TakeWriter();
        _state!.Query.World.SubmitRented(writer);
        GC.KeepAlive(_state);
    }

    /// <summary>Abandons a batch that was not submitted. Otherwise it does nothing.</summary>
    public void Dispose() => _state?.Writer = null;

    private Batch With<T>(T value, Match match) => Extend((value, match), static (writer, item) =>
    {
        Submission.CheckAddition(item.value, item.match);
        writer.Add(item.value, item.match);
    });

    private Batch Without<T>(Match match) => Extend(match, static (writer, match) => writer.Remove(ComponentType<T>.Instance, match));

    /// <summary>Whoever has the writer has it alone, whatever other threads or a link's own code do with the batch meanwhile.</summary>
    private CommandWriter TakeWriter() => Interlocked.Exchange(ref (_state ?? throw Errors.Default("Batch", "Query.Batch")).Writer, null)
        ?? throw new ObjectDisposedException(nameof(Batch), "The batch has been submitted or disposed, or another call is using it. Start a new one.");

    private unsafe Batch Extend<TItem>(TItem item, Action<CommandWriter, TItem> write)
    {
        CommandWriter writer = TakeWriter();
        CommandWriter.Mark before = writer.Position;
        try
        {
            write(writer, item);
            _state!.Query.World.Send(writer, &Call);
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

        static uint Call(nint handle, nint commands, ref WorldCore _) => Native.ferrecs_batch_check(handle, commands);
    }

    private sealed class State(NativeQuery query)
    {
        public CommandWriter? Writer;

        public NativeQuery Query => query;
    }
}

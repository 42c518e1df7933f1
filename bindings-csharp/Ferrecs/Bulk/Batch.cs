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

    private CommandWriter Writer => (_state ?? throw Errors.Default("Batch", "Query.Batch")).Writer
        ?? throw new ObjectDisposedException(nameof(Batch), "The batch has been submitted or disposed. Start a new one.");

    /// <summary>Applies the batch to the entities that match now, or, in a locked world, to those that match at the last unlock.</summary>
    public void Submit()
    {
        CommandWriter writer = Writer;
        _state!.Writer = null;
        _state.Query.World.SubmitRented(writer);
        GC.KeepAlive(_state);
    }

    /// <summary>Abandons a batch that was not submitted. Otherwise it does nothing.</summary>
    public void Dispose() => _state?.Writer = null;

    private Batch With<T>(T value, Match match)
    {
        CommandWriter.Mark before = Writer.Position;
        Submission.CheckAddition(value, match);
        return Check(Writer.Add(value, match), before);
    }

    private Batch Without<T>(Match match)
    {
        CommandWriter.Mark before = Writer.Position;
        return Check(Writer.Remove(ComponentType<T>.Instance, match), before);
    }

    private unsafe Batch Check(CommandWriter writer, CommandWriter.Mark before)
    {
        try
        {
            _state!.Query.World.Send(writer, &Call);
            return this;
        }
        catch
        {
            writer.Rewind(before);
            throw;
        }

        static uint Call(nint handle, nint commands, ref WorldCore _) => Native.ferrecs_batch_check(handle, commands);
    }

    private sealed class State(NativeQuery query)
    {
        public NativeQuery Query => query;

        public CommandWriter? Writer { get; set; }
    }
}

using Ferrecs.Commands;
using Ferrecs.Worlds;

namespace Ferrecs.Jobs;

/// <summary>A run of a job's rows, and what its action queued. The job hands that to the world in the order of its chunks.</summary>
internal sealed class JobChunk
{
    private CommandWriter? _commands;
    private List<Action<World>>? _deferred;

    public WorldCore? World { get; set; }

    /// <summary>The chunk of another world's job that this one runs inside.</summary>
    public JobChunk? Outer { get; set; }

    public (int Block, int Row, long Rows) Range { get; set; }

    public Exception? Failure { get; set; }

    public CommandWriter Commands => _commands ??= new();

    public void Defer(Action<World> action) => (_deferred ??= []).Add(action);

    public void HandOver(WorldCore world)
    {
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
    }
}

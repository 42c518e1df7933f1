using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>One thread's hold on a world's guard, and the only way to the world's native calls.</summary>
/// <remarks>
/// The calls are generated from the library's exports. One that can fail gives false, and <see cref="Dispose"/>
/// throws for it once the guard is released, because wording an error and firing observers both run user code.
/// </remarks>
/// <param name="world">The world.</param>
/// <param name="biased">This thread's context if it has the guard's bias, and null if it holds the monitor.</param>
internal readonly ref partial struct WorldAccess(WorldCore world, ThreadContext? biased)
{
    public WorldCore World => world;

    /// <summary>
    /// Releases the guard. Then it lets the observers that are due run, and throws the first failure.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Dispose()
    {
        if (world.NeedsFlush)
        {
            ExitAndFlush(this);
        }
        else
        {
            Exit();
        }
    }

    /// <summary>
    /// Only releases the guard. It is for the engine's hot paths, since a <c>using</c> stops inlining.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Exit()
    {
        if (biased is null)
        {
            world.EndTurn();
        }
        else
        {
            biased.Busy = 0;
        }
    }

    /// <summary>
    /// Takes over from <see cref="Dispose"/>: the caller throws the result, and calls <see cref="Locks.Flush"/>.
    /// </summary>
    public Failure? PostponeFlush() => world.TakeFailure();

    /// <summary>Says which of the user's calls has failed, for the message of a locked world.</summary>
    public void NameFailure(string call) => world.Failure?.Call = call;

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void ExitAndFlush(WorldAccess access)
    {
        Failure? failure = access.PostponeFlush();
        access.Exit();
        access.World.Locks.Flush(failure?.ToException());
    }
}

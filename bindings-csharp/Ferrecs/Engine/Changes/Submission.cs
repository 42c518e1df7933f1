using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>The general path of every change: commands go to the core, which runs or queues them.</summary>
internal static class Submission
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void CheckValue<T>(in T value)
    {
        if (!typeof(T).IsValueType && value is null)
        {
            throw Errors.NullComponent(ComponentType<T>.Instance);
        }
    }

    /// <summary>The checks on an addition that hold in any world.</summary>
    public static void CheckAddition<T>(in T value, Match match)
    {
        CheckValue(value);
        if (!typeof(T).IsValueType && ComponentType<T>.Instance.IsBehavior)
        {
            Hooks.CheckBehavior(value!);
        }

        if (match.IsWildcard)
        {
            throw Errors.WildcardKey(ComponentType<T>.Instance, match);
        }

        if (match.IsLink && match.Linked is null)
        {
            throw Errors.NullComponent(ComponentType<T>.Instance);
        }
    }

    /// <summary>
    /// The core makes these checks too, but it sees a job's commands only after the call that made them.
    /// </summary>
    public static void CheckAddition<T>(this WorldCore world, in T value, Match match = default)
    {
        CheckAddition(value, match);
        world.Types.Check(ComponentType<T>.Instance);
        if (Keys.IsRelation(match.Key) && !world.Owns(new Entity(match.Key)))
        {
            throw Errors.ForeignTarget(ComponentType<T>.Instance, match);
        }
    }

    /// <summary>Submits the commands of a rented writer, and returns it.</summary>
    public static void SubmitRented(this WorldCore world, CommandWriter writer, bool isStructural = true)
    {
        try
        {
            world.Submit(writer, isStructural);
        }
        finally
        {
            writer.Return();
        }
    }

    /// <summary>
    /// Runs or queues the commands. Those of a job's worker wait in its chunk, so that their order is the rows'.
    /// </summary>
    public static void Submit(this WorldCore world, CommandWriter writer, bool isStructural = true)
    {
        if (isStructural)
        {
            RunningSystem.RefuseInParallel(world, "Changing an entity");
        }

        if (ThreadContext.Current.ChunkIn(world) is { } chunk)
        {
            chunk.Commands.Append(writer);
            return;
        }

        writer.PinLinks(world);
        using WorldAccess access = world.Enter();
        writer.Stage(access);
        access.Submit(writer.Words, writer.Values);
    }
}

using System.Runtime.CompilerServices;
using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Systems;
using Ferrecs.Worlds;

namespace Ferrecs.Commands;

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
        if (!typeof(T).IsValueType && value is Behavior { Entity.Alive: true } behavior && ComponentType<T>.Instance.IsBehavior)
        {
            throw Behavior.Taken(behavior);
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

    /// <summary>The core makes these checks too, but it sees a job's commands only after the call that made them.</summary>
    public static void CheckAddition<T>(this WorldCore world, in T value, Match match = default)
    {
        CheckAddition(value, match);
        world.Ownership.Check(ComponentType<T>.Instance);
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

    /// <summary>Runs or queues the commands. Those of a job's worker wait in its chunk, so that their order is the rows'.</summary>
    public static unsafe void Submit(this WorldCore world, CommandWriter writer, bool isStructural = true)
    {
        if (isStructural)
        {
            SystemRun.RefuseInParallel(world, "Changing an entity");
        }

        if (ThreadContext.Current.ChunkIn(world) is { } chunk)
        {
            chunk.Commands.Append(writer);
            return;
        }

        world.Send(writer, &Call);

        static uint Call(nint handle, nint commands, ref WorldCore _) => Native.ferrecs_submit(handle, commands);
    }

    /// <summary>Passes the commands to a native function, and throws what it reports.</summary>
    public static unsafe void Send(this WorldCore world, CommandWriter writer, delegate*<nint, nint, ref WorldCore, uint> call)
    {
        writer.PinLinks(world);
        Outcome? failure;
        using (world.Enter())
        {
            failure = world.SendGuarded(writer, ref world, call);
        }

        world.Conclude(failure);
    }

    /// <summary>The part of <see cref="Send"/> that needs the guard. The writer's links are pinned.</summary>
    public static unsafe Outcome? SendGuarded<TState>(this WorldCore world, CommandWriter writer, ref TState state, delegate*<nint, nint, ref TState, uint> call)
    {
        writer.Stage(world);
        uint status = writer.Send(world.Handle, ref state, call);
        writer.UnpinLinks(world);
        return world.Finish(status);
    }
}

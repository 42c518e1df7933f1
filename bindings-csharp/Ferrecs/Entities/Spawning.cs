using System.Runtime.CompilerServices;
using Ferrecs.Commands;
using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.Entities;

/// <summary>Creates entities by the general path.</summary>
internal static class Spawning
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Entity Bare(WorldCore world)
    {
        Entity entity = QuickChange.Spawn(world);
        return entity != default ? entity : General(world);

        [MethodImpl(MethodImplOptions.NoInlining)]
        static Entity General(WorldCore world) => Rented(world, CommandWriter.Rent(Op.Change, Mode.Strict, 0));
    }

    /// <summary>Spawns one entity with the items of a rented writer, and returns the writer.</summary>
    public static Entity Rented(WorldCore world, CommandWriter template)
    {
        try
        {
            using NewRows rows = Many(world, template, 1);
            return rows.First;
        }
        finally
        {
            template.Return();
        }
    }

    /// <summary>Spawns at least one entity with the items of one command. The result holds the guard.</summary>
    public static unsafe NewRows Many(WorldCore world, CommandWriter template, int count)
    {
        Admit(world);
        template.PinLinks(world);
        var request = (Count: count, First: default(Entity));
        Guard guard = world.Enter();
        Outcome? failure;
        try
        {
            failure = world.SendGuarded(template, ref request, &Call);
        }
        catch
        {
            guard.Dispose();
            throw;
        }

        if (failure is not null)
        {
            guard.Dispose();
            world.Conclude(failure);
        }

        return new NewRows(world, guard, template, request.First, count);

        static uint Call(nint handle, nint commands, ref (int Count, Entity First) request)
        {
            Entity first = default;
            uint status = Native.ferrecs_spawn(handle, commands, (uint)request.Count, (nint)(&first));
            request.First = first;
            return status;
        }
    }

    public static unsafe Entity Duplicate(Entity original, bool descendants)
    {
        WorldCore world = WorldSlots.Of(original);
        Admit(world);
        Entity copy;
        world.Call((original, descendants, (nint)(&copy)), static (handle, call) =>
            Native.ferrecs_duplicate(handle, call.original.ToRaw(), call.descendants ? 1u : 0u, call.Item3));
        return copy;
    }

    public static void Admit(WorldCore world)
    {
        world.RefuseIfDisposed();
        world.RefuseInJob("Spawning", "Record the spawn in a CommandBufferPool's Local buffer, and play that back after the Job.");
    }
}

/// <summary>Entities just spawned, in consecutive rows. It holds the guard, so nothing sees them before their values are written.</summary>
internal readonly ref struct NewRows
{
    private readonly WorldCore _world;
    private readonly Guard _guard;
    private readonly CommandWriter _template;
    private readonly int _count;

    public NewRows(WorldCore world, Guard guard, CommandWriter template, Entity first, int count)
    {
        (_world, _template, First, _count) = (world, template, first, count);
        _guard = guard;
    }

    public Entity First { get; }

    /// <summary>Copies the handles, if <paramref name="destination"/> is not empty.</summary>
    public void CopyTo(Span<Entity> destination)
    {
        if (!destination.IsEmpty)
        {
            Record place = _world.Heap.PlaceOf(0, First);
            _world.Archetypes.Guarded(place.Archetype).Entities.AsSpan(place.Row, _count).CopyTo(destination);
        }
    }

    /// <summary>The new rows of the column that an item of the template added.</summary>
    public Span<T> Values<T>(int item)
    {
        ComponentType type = ComponentType<T>.Instance;
        Record place = _world.Heap.PlaceOf(_world.Ownership.AspectOf(type).Id, First);
        return ((T[])_world.Archetypes.Guarded(place.Archetype).Find(type, _template.KeyOf(item))!).AsSpan(place.Row, _count);
    }

    /// <summary>Leaves the guard, and lets observers see the entities.</summary>
    public void Dispose()
    {
        _guard.Dispose();
        _world.Conclude(null);
    }
}

using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Observers;
using Ferrecs.Reflection;
using Ferrecs.Systems;
using Ferrecs.Worlds;

namespace Ferrecs.Snapshots;

/// <summary>Puts a snapshot back. All that runs user code and may fail comes before the one step that changes the world.</summary>
internal static unsafe class Restoring
{
    public static void Run(WorldCore world, WorldSnapshot snapshot, bool notify)
    {
        List<Exception>? observed = null;
        List<ComponentType>? behaviors = null;
        Outcome? failure;
        using (WorldSnapshot.Use use = snapshot.Enter())
        {
            Image image = use.Image;
            Prepare(world, image);
            int pinned = 0;
            try
            {
                Decode(image);
                for (; pinned < image.Links.Length; pinned++)
                {
                    image.Keys[pinned] = world.Links.Pin(image.Links[pinned]);
                }

                failure = notify ? CommitAfterFarewell(world, image, ref behaviors, ref observed) : Commit(world, image, ref behaviors);
            }
            finally
            {
                image.ForgetCopies();
                while (--pinned >= 0)
                {
                    world.Links.Unpin(image.Keys[pinned]);
                }
            }
        }

        // Observers that have heard of the removals hear of the old state again if it has stayed.
        if (failure is null || notify)
        {
            behaviors?.ForEach(world.EnrolBehavior);
            world.Rollback.TellListeners(ref observed);
        }

        using (world.Enter())
        {
            Outcome? greeting = world.Finish(notify && !world.IsDisposed ? Native.ferrecs_greet(world.Handle) : (uint)Status.Ok);
            failure ??= greeting;
        }

        world.Locks.Drain(failure?.ToException(world), observed: observed);
    }

    private static void EnrolBehavior(this WorldCore world, ComponentType type) => ObserverTable.Of(world).Behaviors.Enrol(world, type);

    private static void Prepare(WorldCore world, Image image)
    {
        image.RefuseIfBroken();
        if (image.Source != Image.FromBytes && image.Source != world.Facade.Number)
        {
            throw new ArgumentException(
                "The snapshot is of another World, whose entities its components may hold. To move it, restore WorldSnapshot.FromBytes(snapshot.ToBytes()).");
        }

        nint schemas = SchemaTable.Sync();
        Outcome? failure;
        using (world.Enter())
        {
            Rollback.Of(world, "Restore");
            failure = Outcome.Of(Native.ferrecs_image_prepare(image.Handle, world.Handle, schemas), world);
        }

        image.List();
        failure?.Throw(world);
    }

    /// <summary>Makes the objects, which runs their constructors.</summary>
    private static void Decode(Image image)
    {
        for (int n = 0; n < image.Cells.Length; n++)
        {
            if (image.Cells[n] is { wire: not 0 } cells)
            {
                ComponentType type = ComponentType.FromToken(cells.token)!;
                var reader = new WireReader(cells.length <= int.MaxValue ? new((void*)cells.wire, (int)cells.length)
                    : throw new NotSupportedException($"The values of {type} in one archetype take more than 2 GB, which is the limit. Keep large data in a transient type."));
                (type.Codec ?? SchemaTable.CodecOf(type)).Read(image.ValuesOf(n), 0, (int)cells.count, ref reader);
            }
        }

        for (int n = 0; image.Source == Image.FromBytes && n < image.Links.Length; n++)
        {
            image.Links[n] = Match.Link(new string((char*)image.NativeLinks[n].text, 0, (int)image.NativeLinks[n].length));
        }
    }

    private static Outcome? Commit(WorldCore world, Image image, ref List<ComponentType>? behaviors)
    {
        using Guard guard = world.Enter();
        Rollback.Of(world, "Restore");
        return Replace(world, image, ref behaviors);
    }

    /// <summary>Calls the observers of removals under one lock, and replaces the world in the step that releases it.</summary>
    private static Outcome? CommitAfterFarewell(WorldCore world, Image image, ref List<ComponentType>? behaviors, ref List<Exception>? observed)
    {
        using (world.Enter())
        {
            Rollback.Of(world, "Restore");
            Outcome.Of(Native.ferrecs_farewell_begin(world.Handle))?.Throw();
            world.Locks.Runners++;
        }

        while (true)
        {
            Firing due;
            Observer? observer;
            using (world.Enter())
            {
                Native.ferrecs_farewell_next(world.Handle, (nint)(&due));
                if (due.entity == 0)
                {
                    world.Locks.Runners--;
                    return Replace(world, image, ref behaviors);
                }

                observer = ObserverTable.Of(world).Prepare(due);
            }

            try
            {
                observer?.Fire(world, due);
            }
            catch (Exception failure)
            {
                (observed ??= []).Add(failure);
            }
        }
    }

    /// <summary>Needs the guard.</summary>
    private static Outcome? Replace(WorldCore world, Image image, ref List<ComponentType>? behaviors)
    {
        List<Behavior>? leaving = world.Observers?.Behaviors.AllIn(world);
        fixed (ulong* keys = image.Keys)
        {
            if (world.Finish(Native.ferrecs_image_restore(image.Handle, world.Handle, (nint)keys, (uint)image.Keys.Length)) is { } failure)
            {
                return failure;
            }
        }

        leaving?.ForEach(static behavior => behavior.Entity = default);
        image.List();
        for (int n = 0; n < image.ColumnCount; n++)
        {
            ImageCells cells = image.Cells[n];
            Array.Copy(image.ValuesOf(n), world.Heap[cells.block], cells.count);
            if (world.Heap.TypeOf(cells.block) is { IsBehavior: true } type)
            {
                (behaviors ??= []).Add(type);
                Adopt((Behavior?[])world.Heap[cells.block], cells);
            }
        }

        ReplaceResources(world, image);
        return null;
    }

    private static void Adopt(Behavior?[] behaviors, in ImageCells cells)
    {
        var waiting = new ReadOnlySpan<int>((void*)cells.waiting, (int)cells.waiting_count);
        for (int row = 0; row < cells.count; row++)
        {
            if (behaviors[row] is { } behavior)
            {
                (behavior.Entity, behavior.HasStarted) = (((Entity*)cells.entities)[row], waiting.BinarySearch(row) < 0);
            }
        }
    }

    /// <summary>A resource that stays keeps its box, so references to it stay good. Bytes say nothing of transient ones, which therefore stay.</summary>
    private static void ReplaceResources(WorldCore world, Image image)
    {
        for (int number = 0; number < world.Resources?.NumberLimit; number++)
        {
            if (world.Resources.BoxAt(number) is not null && ComponentType.FromNumber(number) is var type &&
                !Has(image.Cells[image.ColumnCount..], type) && !(image.Source == Image.FromBytes && type.Codec?.IsTransient == true))
            {
                world.Resources.Drop(type);
            }
        }

        for (int n = image.ColumnCount; n < image.Cells.Length; n++)
        {
            Resources.Of(world).Put(ComponentType.FromToken(image.Cells[n].token)!, image.ValuesOf(n), 0);
        }
    }

    private static bool Has(ReadOnlySpan<ImageCells> resources, ComponentType type)
    {
        foreach (ref readonly ImageCells resource in resources)
        {
            if (resource.token == type.Token)
            {
                return true;
            }
        }

        return false;
    }
}

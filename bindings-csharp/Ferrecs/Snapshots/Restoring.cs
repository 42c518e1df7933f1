using Ferrecs.Components;
using Ferrecs.Copying;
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
            SnapshotHandle native = use.Snapshot;
            Prepare(world, native);
            int pinned = 0;
            try
            {
                Stage(world, native);
                for (; pinned < native.Links.Length; pinned++)
                {
                    native.Keys[pinned] = world.Links.Pin(native.Links[pinned]);
                }

                failure = Commit(world, native, notify, ref behaviors, ref observed);
            }
            finally
            {
                native.Objects.ClearStaged();
                while (--pinned >= 0)
                {
                    world.Links.Unpin(native.Keys[pinned]);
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

    private static void Prepare(WorldCore world, SnapshotHandle native)
    {
        native.RefuseIfBroken();
        if (native.Source != SnapshotHandle.FromBytes && native.Source != world.Facade.Number)
        {
            throw new ArgumentException(
                "The snapshot is of another World, whose entities its components may hold. To move it, restore WorldSnapshot.FromBytes(snapshot.ToBytes()).");
        }

        nint schemas = SchemaTable.Sync();
        Outcome? failure;
        using (world.Enter())
        {
            world.RefuseIfDisposed();
            failure = Outcome.Of(Native.ferrecs_snapshot_prepare(native.Handle, world.Handle, schemas), world, "Restore");
        }

        native.List();
        failure?.Throw(world);
    }

    /// <summary>Makes the world's new objects, which runs constructors and the code that hashes keys.</summary>
    private static void Stage(WorldCore world, SnapshotHandle native)
    {
        SnapshotBytes.Stage(native);
        Copier copier = world.Rollback.RentCopier();
        try
        {
            native.Objects.StageKept(native.Cells, copier);
            copier.Finish();
        }
        finally
        {
            world.Rollback.Return(copier);
        }
    }

    private static Outcome? Commit(WorldCore world, SnapshotHandle native, bool notify, ref List<ComponentType>? behaviors, ref List<Exception>? observed)
    {
        using Guard guard = notify ? Farewell.Run(world, "Restore", ref observed) : world.Enter();
        if (!notify)
        {
            Farewell.RefuseUnlessAtRest(world, "Restore");
        }

        return Replace(world, native, ref behaviors);
    }

    /// <summary>Needs the guard.</summary>
    private static Outcome? Replace(WorldCore world, SnapshotHandle native, ref List<ComponentType>? behaviors)
    {
        List<Behavior>? leaving = world.Observers?.Behaviors.AllIn(world);
        fixed (ulong* keys = native.Keys)
        {
            if (world.Finish(Native.ferrecs_snapshot_restore(native.Handle, world.Handle, (nint)keys, (uint)native.Keys.Length)) is { } failure)
            {
                return failure;
            }
        }

        leaving?.ForEach(static behavior => behavior.Entity = default);
        native.List();
        for (int n = 0; n < native.ColumnCount; n++)
        {
            SnapshotCells cells = native.Cells[n];
            Array.Copy(native.Objects.Staged(n, cells), world.Heap[cells.block], cells.count);
            if (world.Heap.TypeOf(cells.block) is { IsBehavior: true } type)
            {
                (behaviors ??= []).Add(type);
                Adopt((Behavior?[])world.Heap[cells.block], cells);
            }
        }

        foreach (uint token in native.Source == SnapshotHandle.FromBytes ? native.Tracked : [])
        {
            ChangeStamps.Report(world, ComponentType.FromToken(token)!);
        }

        ReplaceResources(world, native);
        return null;
    }

    private static void Adopt(Behavior?[] behaviors, in SnapshotCells cells)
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
    private static void ReplaceResources(WorldCore world, SnapshotHandle native)
    {
        for (int number = 0; number < world.Resources?.NumberLimit; number++)
        {
            if (world.Resources.BoxAt(number) is not null && ComponentType.FromNumber(number) is var type &&
                !Has(native.Cells[native.ColumnCount..], type) && !(native.Source == SnapshotHandle.FromBytes && type.Codec?.IsTransient == true))
            {
                world.Resources.Drop(type);
            }
        }

        for (int n = native.ColumnCount; n < native.Cells.Length; n++)
        {
            Resources.Of(world).Put(ComponentType.FromToken(native.Cells[n].token)!, native.Objects.Staged(n, native.Cells[n]), 0);
        }
    }

    private static bool Has(ReadOnlySpan<SnapshotCells> resources, ComponentType type)
    {
        foreach (ref readonly SnapshotCells resource in resources)
        {
            if (resource.token == type.Token)
            {
                return true;
            }
        }

        return false;
    }
}

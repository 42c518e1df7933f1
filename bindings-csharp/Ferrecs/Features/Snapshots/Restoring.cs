using System.Runtime.InteropServices;
using Ferrecs.Copying;
using Ferrecs.Reflection;
using Ferrecs.Systems;

namespace Ferrecs.Snapshots;

/// <summary>
/// Puts a snapshot back. All that runs user code and may fail comes before the one step that changes the world.
/// </summary>
internal static unsafe class Restoring
{
    public static void Run(WorldCore world, WorldSnapshot snapshot, bool notify)
    {
        List<Exception>? observed = null;
        List<ComponentType>? behaviors = null;
        Failure? failure;
        using (WorldSnapshot.Use use = snapshot.Enter())
        {
            SnapshotHandle native = use.Snapshot;
            nint schemas = Prepare(world, native);
            int pinned = 0;
            try
            {
                Stage(world, native);
                for (; pinned < native.Links.Length; pinned++)
                {
                    native.Keys[pinned] = world.Links.Pin(native.Links[pinned]);
                }

                using WorldAccess access =
                    notify ? Replacement.Announce(world, "Restore", ref observed) : world.Enter();
                if (!notify)
                {
                    Replacement.RefuseUnlessAtRest(access, "Restore");
                }

                Replace(access, native, schemas, ref behaviors);
                failure = access.PostponeFlush();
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
            foreach (ComponentType type in CollectionsMarshal.AsSpan(behaviors))
            {
                world.Features.Of<Behaviors>().Enrol(world, type);
            }

            world.Features.Notify(static hooks => hooks.OnRestored(), ref observed);
        }

        if (notify && !world.IsDisposed)
        {
            using WorldAccess access = world.Enter();
            access.AnnounceAll();
        }

        world.Locks.Flush(failure?.ToException(), observed: observed);
    }

    private static nint Prepare(WorldCore world, SnapshotHandle native)
    {
        native.RefuseIfBroken();
        if (native.Source != SnapshotHandle.FromBytes && native.Source != world.Facade.Number)
        {
            throw new ArgumentException(
                "The snapshot is of another World, whose entities its components may hold. " +
                "To move it, restore WorldSnapshot.FromBytes(snapshot.ToBytes()).");
        }

        nint schemas = SchemaTable.Sync();
        using WorldAccess access = world.Enter();
        world.RefuseIfDisposed();
        access.SnapshotPrepare(native.Handle, schemas);
        access.NameFailure("Restore");
        native.List();
        return schemas;
    }

    /// <summary>Makes the world's new objects, which runs constructors and the code that hashes keys.</summary>
    private static void Stage(WorldCore world, SnapshotHandle native)
    {
        if (native.Source == SnapshotHandle.FromBytes)
        {
            SnapshotBytes.Stage(native);
            return;
        }

        Copier copier = world.Features.Of<Rollback>().RentCopier();
        try
        {
            native.Objects.StageKept(native.Cells, copier);
            copier.Finish();
        }
        finally
        {
            world.Features.Of<Rollback>().Return(copier);
        }
    }

    private static void Replace(
        WorldAccess access, SnapshotHandle native, nint schemas, ref List<ComponentType>? behaviors)
    {
        WorldCore world = access.World;
        List<Behavior>? leaving = world.Features.Find<Behaviors>()?.AllIn(access);
        if (!access.SnapshotRestore(native.Handle, schemas, native.Keys))
        {
            return;
        }

        leaving?.ForEach(static behavior => behavior.Entity = default);
        native.List();
        for (int n = 0; n < native.Cells.Length; n++)
        {
            SnapshotCells cells = native.Cells[n];
            Array.Copy(native.Objects.Staged(n, cells), 0, world.Heap[cells.block], cells.first, cells.count);
            if (n < native.ColumnCount && world.Heap.TypeOf(cells.block) is { IsBehavior: true } type)
            {
                (behaviors ??= []).Add(type);
                Adopt((Behavior?[])world.Heap[cells.block], cells);
            }
        }

        foreach (uint token in native.Source == SnapshotHandle.FromBytes ? native.Tracked : [])
        {
            ChangeStamps.Report(access, ComponentType.FromToken(token)!);
        }
    }

    private static void Adopt(Behavior?[] behaviors, in SnapshotCells cells)
    {
        // SAFETY: the snapshot keeps the waiting rows, and an entity for each row, until it is next used.
        var waiting = new ReadOnlySpan<int>((void*)cells.waiting, (int)cells.waiting_count);
        for (int row = 0; row < cells.count; row++)
        {
            if (behaviors[row] is { } behavior)
            {
                (behavior.Entity, behavior.HasStarted) =
                    (((Entity*)cells.entities)[row], waiting.BinarySearch(row) < 0);
            }
        }
    }
}

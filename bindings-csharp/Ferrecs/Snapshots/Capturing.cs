using Ferrecs.Components;
using Ferrecs.Copying;
using Ferrecs.Interop;
using Ferrecs.Reflection;
using Ferrecs.Worlds;

namespace Ferrecs.Snapshots;

/// <summary>Takes a snapshot: C# copies the objects, and then the core copies all else.</summary>
internal static class Capturing
{
    public static void Run(WorldCore world, SnapshotHandle native)
    {
        SchemaTable.Sync();
        Copier copier = world.Rollback.RentCopier();
        Outcome? failure;
        try
        {
            using (world.Enter())
            {
                failure = Capture(world, native, copier);
            }

            if (failure is null && copier.IsUnfinished)
            {
                native.Source = SnapshotHandle.Broken;
                copier.Finish();
                native.Source = world.Facade.Number;
            }
        }
        finally
        {
            native.Objects.ClearStaged();
            world.Rollback.Return(copier);
        }

        failure?.Throw(world);
    }

    /// <summary>Needs the guard.</summary>
    private static unsafe Outcome? Capture(WorldCore world, SnapshotHandle native, Copier copier)
    {
        world.RefuseIfDisposed();
        WorldHost host = world.Rollback.Host;
        SnapshotCells* cells;
        int count;
        uint status =
            Native.ferrecs_snapshot_survey(native.Handle, world.Handle, host.Calls, (nint)(&cells), (nint)(&count));
        if (status == (uint)Status.Ok)
        {
            // SAFETY: the survey has listed so many cells, which stay until the next one.
            native.Objects.StageFrom(world, new ReadOnlySpan<SnapshotCells>(cells, count), copier);
            status = Native.ferrecs_snapshot_commit(native.Handle, world.Handle);
        }

        if (status != (uint)Status.Ok)
        {
            return host.OutcomeOf(status, "Snapshot");
        }

        native.Source = SnapshotHandle.Broken;
        native.Objects.KeepStaged(copier);
        native.List();
        native.ForgetLinks();
        for (int link = 0; link < native.Links.Length; link++)
        {
            native.Links[link] = world.MatchOf(native.NativeLinks[link].key);
        }

        NoteWaitingBehaviors(world, native);
        native.Source = world.Facade.Number;
        return null;
    }

    private static void NoteWaitingBehaviors(WorldCore world, SnapshotHandle native)
    {
        for (int n = 0; n < native.ColumnCount; n++)
        {
            SnapshotCells cells = native.Cells[n];
            for (uint row = 0; row < cells.count && ComponentType.FromToken(cells.token)!.IsBehavior; row++)
            {
                if (((Behavior?[])world.Heap[cells.block])[row] is { HasStarted: false })
                {
                    Native.ferrecs_snapshot_note_waiting(native.Handle, (uint)n, row);
                }
            }
        }
    }
}

using Ferrecs.Copying;
using Ferrecs.Reflection;

namespace Ferrecs.Snapshots;

/// <summary>Takes a snapshot: C# copies the objects, and then the core copies all else.</summary>
internal static class Capturing
{
    public static void Run(WorldCore world, SnapshotHandle native)
    {
        SchemaTable.Sync();
        Rollback rollback = world.Features.Of<Rollback>();
        Copier copier = rollback.RentCopier();
        try
        {
            using (WorldAccess access = world.Enter())
            {
                Capture(access, native, copier);
                access.NameFailure("Snapshot");
            }

            if (copier.IsUnfinished)
            {
                native.Source = SnapshotHandle.Broken;
                copier.Finish();
                native.Source = world.Facade.Number;
            }
        }
        finally
        {
            native.Objects.ClearStaged();
            rollback.Return(copier);
        }
    }

    private static void Capture(WorldAccess access, SnapshotHandle native, Copier copier)
    {
        WorldCore world = access.World;
        world.RefuseIfDisposed();
        if (!access.SnapshotSurvey(native.Handle, out Span<SnapshotCells> cells))
        {
            return;
        }

        native.Objects.StageFrom(access, cells, copier);
        if (!access.SnapshotCommit(native.Handle))
        {
            return;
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
    }

    private static void NoteWaitingBehaviors(WorldCore world, SnapshotHandle native)
    {
        for (int n = 0; n < native.ColumnCount; n++)
        {
            SnapshotCells cells = native.Cells[n];
            for (int row = 0; row < cells.count && ComponentType.FromToken(cells.token)!.IsBehavior; row++)
            {
                if (((Behavior?[])world.Heap[cells.block])[row] is { HasStarted: false })
                {
                    Library.SnapshotNoteWaiting(native.Handle, n, row);
                }
            }
        }
    }
}

using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Reflection;
using Ferrecs.Worlds;

namespace Ferrecs.Snapshots;

/// <summary>Takes a snapshot: the core copies all that it can, and C# adds what is kept by reference.</summary>
internal static class Capturing
{
    public static void Run(WorldCore world, SnapshotHandle native)
    {
        nint schemas = SchemaTable.Sync();
        Outcome? failure;
        using (world.Enter())
        {
            world.RefuseIfDisposed();
            WorldHost host = world.Rollback.Host;
            failure = host.OutcomeOf(Native.ferrecs_snapshot_capture(native.Handle, world.Handle, schemas, host.Calls), "Snapshot");
            if (failure is null)
            {
                native.Source = SnapshotHandle.Broken;
                KeepObjects(world, native);
                native.Source = world.Facade.Number;
            }
        }

        failure?.Throw(world);
    }

    private static void KeepObjects(WorldCore world, SnapshotHandle native)
    {
        native.List();
        native.ForgetObjects();
        for (int link = 0; link < native.Links.Length; link++)
        {
            native.Links[link] = world.MatchOf(native.NativeLinks[link].key);
        }

        for (int n = 0; n < native.Cells.Length; n++)
        {
            SnapshotCells cells = native.Cells[n];
            ComponentType type = ComponentType.FromToken(cells.token)!;
            if (cells.wire == 0 && n < native.ColumnCount)
            {
                Array.Copy(world.Heap[cells.block], native.ValuesOf(n), cells.count);
            }
            else if (cells.wire == 0)
            {
                native.ValuesOf(n).SetValue(world.Resources!.BoxAt(type.Number)!.Value, 0);
            }

            for (uint row = 0; type.IsBehavior && n < native.ColumnCount && row < cells.count; row++)
            {
                if (((Behavior?[])world.Heap[cells.block])[row] is { HasStarted: false })
                {
                    Native.ferrecs_snapshot_note_waiting(native.Handle, (uint)n, row);
                }
            }
        }
    }
}

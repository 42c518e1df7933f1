using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Reflection;
using Ferrecs.Worlds;

namespace Ferrecs.Snapshots;

/// <summary>Takes a snapshot: the core copies all that it can, and C# adds what is kept by reference.</summary>
internal static class Capturing
{
    public static void Run(WorldCore world, Image image)
    {
        nint schemas = SchemaTable.Sync();
        Outcome? failure;
        Exception? caught;
        using (world.Enter())
        {
            WorldHost host = Rollback.Of(world, "Snapshot").Host;
            failure = Outcome.Of(Native.ferrecs_image_capture(image.Handle, world.Handle, schemas, host.Calls), world);
            caught = host.TakeCaught();
            if (failure is null)
            {
                image.Source = Image.Broken;
                KeepObjects(world, image);
                image.Source = world.Facade.Number;
            }
        }

        if (caught is not null)
        {
            System.Runtime.ExceptionServices.ExceptionDispatchInfo.Throw(caught);
        }

        failure?.Throw(world);
    }

    private static void KeepObjects(WorldCore world, Image image)
    {
        image.List();
        image.ForgetObjects();
        for (int link = 0; link < image.Links.Length; link++)
        {
            image.Links[link] = world.MatchOf(image.NativeLinks[link].key);
        }

        for (int n = 0; n < image.Cells.Length; n++)
        {
            ImageCells cells = image.Cells[n];
            ComponentType type = ComponentType.FromToken(cells.token)!;
            if (cells.wire == 0 && n < image.ColumnCount)
            {
                Array.Copy(world.Heap[cells.block], image.ValuesOf(n), cells.count);
            }
            else if (cells.wire == 0)
            {
                image.ValuesOf(n).SetValue(world.Resources!.BoxAt(type.Number)!.Value, 0);
            }

            for (uint row = 0; type.IsBehavior && n < image.ColumnCount && row < cells.count; row++)
            {
                if (((Behavior?[])world.Heap[cells.block])[row] is { HasStarted: false })
                {
                    Native.ferrecs_image_note_waiting(image.Handle, (uint)n, row);
                }
            }
        }
    }
}

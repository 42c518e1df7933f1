using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.Interop;
using Ferrecs.Worlds;

namespace Ferrecs.Storage;

/// <summary>Does the C# half of a change: what the core's journal says happened to the columns.</summary>
internal static class Notices
{
    /// <summary>Call it under the guard, after every native call that may have changed the world.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Apply(WorldCore world) => ApplyInline(world);

    /// <inheritdoc cref="Apply"/>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static unsafe void ApplyInline(WorldCore world)
    {
        nuint count;
        var notice = (Notice*)Native.ferrecs_notices_take_quick(world.Handle, (nint)(&count));
        ColumnHeap heap = world.Heap;
        for (; count > 0; count--, notice++)
        {
            if (notice->Kind == NoticeKind.Transfer)
            {
                heap.Transfer(notice->Source, notice->SourceRow, notice->Count, notice->Target, notice->TargetRow);
            }
            else
            {
                ApplyRare(world, heap, in *notice);
            }
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void ApplyRare(WorldCore world, ColumnHeap heap, in Notice notice)
    {
        switch (notice.Kind)
        {
            case NoticeKind.Copy:
                Array.Copy(heap[notice.Source], notice.SourceRow, heap[notice.Target], notice.TargetRow, notice.Count);
                break;
            case NoticeKind.Clear:
                Array.Clear(heap[notice.Source], notice.SourceRow, notice.Count);
                break;
            case NoticeKind.Put:
                world.Staged.Of(heap.TypeOf(notice.Target)).Fill(notice.SourceRow, heap[notice.Target], notice.TargetRow, notice.Count);
                break;
            case NoticeKind.Swap:
                world.Staged.Of(heap.TypeOf(notice.Target)).Swap(notice.SourceRow, heap[notice.Target], notice.TargetRow);
                break;
            case NoticeKind.Release:
                heap.Release(notice.Source, reusable: notice.Count == 1);
                break;
            case NoticeKind.ArchetypeChanged:
                world.Archetypes.Invalidate((int)notice.Source);
                break;
            case NoticeKind.RecordsMoved:
                heap.MoveRecords((int)notice.Source, notice.Target);
                WorldSlots.Publish(world);
                break;
            case NoticeKind.StatesMoved:
                heap.States = (ArchetypeState[])heap[notice.Target];
                break;
            case NoticeKind.NodesMoved:
                heap.Nodes = (Hierarchy.Node[])heap[notice.Target];
                break;
            case NoticeKind.BitsMoved:
                world.Switches.Move(notice.Source, (ulong[])heap[notice.Target]);
                break;
            case >= NoticeKind.BeginCopy and <= NoticeKind.EndCopy:
                world.Copies.Apply(
                    notice.Kind, notice.Source, notice.SourceRow, notice.Target, notice.TargetRow, notice.Count);
                break;
            case NoticeKind.KeyReleased:
                world.Links.Suspect((ulong)(uint)notice.SourceRow << 32 | notice.Source);
                break;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    private readonly record struct Notice(NoticeKind Kind, uint Source, int SourceRow, uint Target, int TargetRow, int Count);
}

using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>Does the C# half of a change: what the core's journal says happened to the columns.</summary>
internal static class Notices
{
    /// <summary>Call it after every native call that may have changed the world.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static void Apply(WorldAccess access)
    {
        ColumnHeap heap = access.World.Heap;
        foreach (ref readonly Notice notice in access.NoticesTake())
        {
            if (notice.Kind == NoticeKind.Transfer)
            {
                heap.Transfer(
                    (uint)notice.Source, notice.SourceRow, notice.Count, (uint)notice.Target, notice.TargetRow);
            }
            else
            {
                ApplyRare(access, notice);
            }
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void ApplyRare(WorldAccess access, in Notice notice)
    {
        (WorldCore world, ColumnHeap heap) = (access.World, access.World.Heap);
        (uint source, uint target) = ((uint)notice.Source, (uint)notice.Target);
        switch (notice.Kind)
        {
            case NoticeKind.Copy:
                Array.Copy(heap[source], notice.SourceRow, heap[target], notice.TargetRow, notice.Count);
                break;
            case NoticeKind.Clear:
                Array.Clear(heap[source], notice.SourceRow, notice.Count);
                break;
            case NoticeKind.Put:
                world.Staged.Of(heap.TypeOf(target)).Fill(
                    notice.SourceRow, heap[target], notice.TargetRow, notice.Count);
                break;
            case NoticeKind.Swap:
                world.Staged.Of(heap.TypeOf(target)).Swap(notice.SourceRow, heap[target], notice.TargetRow);
                break;
            case NoticeKind.Release:
                heap.Release(source, reusable: notice.Count == 1);
                break;
            case NoticeKind.ArchetypeChanged:
                world.Archetypes.Invalidate(notice.Source);
                break;
            case NoticeKind.RecordsMoved:
                heap.MoveRecords(notice.Source, target);
                WorldSlots.Publish(world);
                break;
            case NoticeKind.StatesMoved:
                heap.States = (ArchetypeState[])heap[target];
                break;
            case NoticeKind.NodesMoved:
                heap.Nodes = (Node[])heap[target];
                break;
            case NoticeKind.BitsMoved:
                heap.Enabled.Move(notice.Source, (ulong[])heap[target]);
                break;
            case NoticeKind.TypeChanged when ComponentType.FromToken(source) is { } type:
                world.Types.KnownSetOf(type)?.Refresh(access);
                if (target != 0 && heap[target] is ulong[] words)
                {
                    world.Stamps?.Of(type)?.Words = words;
                }

                break;
            case NoticeKind.ResourceChanged when ComponentType.FromToken(source) is { } type:
                heap.Resources.Forget(type);
                break;
            case >= NoticeKind.BeginCopy and <= NoticeKind.EndCopy:
                world.Copier(access).Apply(notice);
                break;
            case NoticeKind.KeyReleased:
                world.Links.Suspect(access, (ulong)(uint)notice.SourceRow << 32 | source);
                break;
        }
    }
}

using System.Runtime.InteropServices;
using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Storage;

namespace Ferrecs.Copying;

/// <summary>
/// Copies the objects of one world's duplicates and instances, as the core's journal says. It needs the guard.
/// </summary>
internal sealed class CopyNotices(ColumnHeap heap)
{
    private readonly Copier _copier = new();
    private Exception? _failure;

    /// <summary>Whether <see cref="TakeUnfinished"/> has something.</summary>
    public bool IsUnfinished => _copier.IsUnfinished || _failure is not null;

    /// <summary>
    /// Tells the core where an unmanaged type has entities. It gives their number, or -1 after a failure.
    /// </summary>
    [UnmanagedCallersOnly]
    public static unsafe int ListEntityFields(uint token, int* offsets, int room)
    {
        try
        {
            int[] all = CopyPlans.EntityFieldsOf(ComponentType.FromToken(token)!);

            // SAFETY: the core has room for so many offsets.
            all.AsSpan(0, Math.Min(all.Length, room)).CopyTo(new Span<int>(offsets, room));
            return all.Length;
        }
        catch (Exception)
        {
            return -1;
        }
    }

    /// <summary>The rest of the journal must be applied whatever happens, so a failure is kept for later.</summary>
    public void Apply(NoticeKind kind, uint source, int sourceRow, uint target, int targetRow, int count)
    {
        try
        {
            switch (kind)
            {
                case NoticeKind.BeginCopy:
                    _copier.Begin(count == 0 ? CopyKind.Duplicate : CopyKind.Whole);
                    break;
                case NoticeKind.MapEntity:
                    _copier.Entities[EntityOf(source, sourceRow)] = EntityOf(target, targetRow);
                    break;
                case NoticeKind.KeepObject:
                    _copier.Keep(heap[source], sourceRow, count);
                    break;
                case NoticeKind.CopyObjects when _failure is null:
                    _copier.Detach(heap[source], sourceRow, count);
                    break;
                case NoticeKind.EndCopy:
                    _copier.End();
                    break;
            }
        }
        catch (Exception failure)
        {
            _failure ??= failure;
        }
    }

    /// <summary>What must run outside the guard before any observer does. It throws what has failed.</summary>
    public Action? TakeUnfinished() => IsUnfinished ? Then(_copier.TakeUnfinished(), TakeFailure()) : null;

    private static Action Then(Action? finish, Exception? failure) => () =>
    {
        finish?.Invoke();
        if (failure is not null)
        {
            System.Runtime.ExceptionServices.ExceptionDispatchInfo.Throw(failure);
        }
    };

    private static Entity EntityOf(uint low, int high) => new((ulong)(uint)high << 32 | low);

    private Exception? TakeFailure() => Interlocked.Exchange(ref _failure, null);
}

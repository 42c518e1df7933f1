namespace Ferrecs.Copying;

/// <summary>Copies the objects of one world's duplicates and instances, as the core's journal says.</summary>
internal sealed class CopyNotices(ColumnHeap heap) : ICopyHook
{
    private readonly Copier _copier = new();
    private Exception? _failure;

    public bool IsUnfinished => _copier.IsUnfinished || _failure is not null;

    /// <summary>The rest of the journal must be applied whatever happens, so a failure is kept for later.</summary>
    public void Apply(in Notice notice)
    {
        (uint source, int sourceRow, int count) = ((uint)notice.Source, notice.SourceRow, notice.Count);
        try
        {
            switch (notice.Kind)
            {
                case NoticeKind.BeginCopy:
                    _copier.Begin(count == 0 ? CopyKind.Duplicate : CopyKind.Whole);
                    break;
                case NoticeKind.MapEntity:
                    _copier.Entities[EntityOf(source, sourceRow)] = EntityOf((uint)notice.Target, notice.TargetRow);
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

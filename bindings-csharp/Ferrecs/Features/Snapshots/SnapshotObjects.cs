using Ferrecs.Copying;

namespace Ferrecs.Snapshots;

/// <summary>A snapshot's own copies of managed values: an array for each of its <see cref="SnapshotCells"/>.</summary>
/// <remarks>Nothing changes them. A capture and a restore build their values in a second set of arrays.</remarks>
internal sealed class SnapshotObjects
{
    private Array?[] _kept = [];
    private Array?[] _staged = [];

    /// <summary>The <see cref="Copier.Repeated"/> of the kept values, which spares a restore most lookups.</summary>
    private ulong _repeated;

    /// <summary>The values of some cells, unless the snapshot is from bytes.</summary>
    public Array Kept(int position) => _kept[position]!;

    /// <summary>The array in which the values of some cells are built.</summary>
    public Array Staged(int position, in SnapshotCells cells)
    {
        (ComponentType type, int count) = (ComponentType.FromToken(cells.token)!, (int)cells.count);
        ref Array? values = ref Arrays.Reach(ref _staged, position);
        bool fits = values?.Length >= count && values.GetType().GetElementType() == type.Type;
        return fits ? values! : values = type.Allocate(count + count / 8);
    }

    /// <summary>Stages copies of a world's values.</summary>
    public void StageFrom(WorldAccess access, ReadOnlySpan<SnapshotCells> all, Copier copier)
    {
        for (int n = 0; n < all.Length; n++)
        {
            Array.Copy(access.World.Heap[all[n].block], Staged(n, all[n]), all[n].count);
        }

        Detach(all, copier, CopyKind.Capture, Copier.AllTypes);
    }

    /// <summary>
    /// Keeps what <see cref="StageFrom"/> has staged with this copier, in place of the earlier values.
    /// </summary>
    public void KeepStaged(Copier copier) => (_kept, _staged, _repeated) = (_staged, _kept, copier.Repeated);

    /// <summary>Stages copies of the kept values.</summary>
    public void StageKept(ReadOnlySpan<SnapshotCells> all, Copier copier)
    {
        for (int n = 0; n < all.Length; n++)
        {
            Array.Copy(Kept(n), Staged(n, all[n]), all[n].count);
        }

        Detach(all, copier, CopyKind.Whole, _repeated);
    }

    public void Release() => (_kept, _staged) = ([], []);

    public void ClearStaged()
    {
        foreach (Array? values in _staged)
        {
            if (values is not null)
            {
                Array.Clear(values);
            }
        }
    }

    /// <summary>A linked object keeps its identity also where a component refers to it.</summary>
    private void Detach(ReadOnlySpan<SnapshotCells> all, Copier copier, CopyKind kind, ulong mayRepeat)
    {
        copier.Begin(kind, mayRepeat);
        try
        {
            for (int n = 0; n < all.Length; n++)
            {
                if (all[n] is { is_link: not 0 } links)
                {
                    copier.Keep(_staged[n]!, 0, (int)links.count);
                }
            }

            for (int n = 0; n < all.Length; n++)
            {
                if (all[n] is { is_link: 0 } values)
                {
                    copier.Detach(_staged[n]!, 0, (int)values.count);
                }
            }
        }
        finally
        {
            copier.End();
        }
    }
}

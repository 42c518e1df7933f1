namespace Ferrecs.Engine;

/// <summary>
/// Keeps its own references to a world's records and to the tables of a <see cref="ColumnCache{T}"/>.
/// </summary>
internal interface IColumnReader
{
    /// <summary>Takes the current arrays. It runs under the guard, and needs no memory.</summary>
    void Refresh();
}

/// <summary>One world's lookups, of which each type has at most one.</summary>
internal struct ColumnReaders
{
    private List<IColumnReader>? _all;

    public ComponentLookup<T> Of<T>(WorldAccess access) where T : notnull
    {
        if ((_all ??= []).Find(static reader => reader is ComponentLookup<T>) is not { } lookup)
        {
            _all.Add(lookup = new ComponentLookup<T>(access.World));
            lookup.Refresh();
        }

        return (ComponentLookup<T>)lookup;
    }

    /// <summary>Follows the replacement of any array that a reader may have.</summary>
    public readonly void Refresh()
    {
        for (int n = 0; n < _all?.Count; n++)
        {
            _all[n].Refresh();
        }
    }
}

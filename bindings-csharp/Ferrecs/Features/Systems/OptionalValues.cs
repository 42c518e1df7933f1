using System.Runtime.CompilerServices;

namespace Ferrecs.Systems;

/// <summary>One field's values for a cursor's rows, if those may lack it, or have it in a sparse set.</summary>
internal readonly ref struct OptionalValues<T>
{
    private readonly ref T _first;

    /// <summary>One, or zero if there is no column.</summary>
    private readonly int _stride;
    private readonly SparseSet? _set;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public OptionalValues(scoped in Cursor cursor, int field, StreamView view)
    {
        (bool hasColumn, Term term) = (cursor.Block.Columns[field] is not null, view.Fields[field]);
        _first = ref hasColumn ? ref cursor.Values<T>(field) : ref Unsafe.NullRef<T>();
        _stride = hasColumn ? 1 : 0;
        _set = !hasColumn && term.Match.IsPlain ? view.World.Types.SetOf(term.Type) : null;
    }

    /// <summary>A null reference if the row's entity has none.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ref T Of(ReadOnlySpan<Entity> entities, int row) =>
        ref _set is null ? ref Unsafe.Add(ref _first, (uint)(row * _stride)) : ref Find(_set, entities[row]);

    private static ref T Find(SparseSet set, Entity entity) =>
        ref set.FindPlain(entity) is >= 0 and int slot
            ? ref Arrays.At(Unsafe.As<T[]>(set.Cell(slot, out int row)), row)
            : ref Unsafe.NullRef<T>();
}

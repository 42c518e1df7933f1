using System.Runtime.CompilerServices;

namespace Ferrecs.Systems;

/// <summary>One field's values for a cursor's rows, if those may lack it, or have it in a sparse set.</summary>
internal readonly ref struct OptionalValues<T>
{
    private readonly ref T _first;
    private readonly SparseSet? _set;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public OptionalValues(scoped in Cursor cursor, int field, StreamView view)
    {
        (bool hasColumn, Term term) = (cursor.Block.Columns[field] is not null, view.Fields[field]);
        _first = ref hasColumn ? ref cursor.Values<T>(field) : ref Unsafe.NullRef<T>();
        _set = !hasColumn && term.Match.IsPlain ? view.World.Types.SetOf(term.Type) : null;
    }

    /// <summary>A null reference if the entity has none.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ref T Of(Entity entity, int row)
    {
        if (!Unsafe.IsNullRef(ref _first))
        {
            return ref Unsafe.Add(ref _first, row);
        }

        int slot = _set?.FindPlain(entity) ?? -1;
        return ref slot < 0 ? ref Unsafe.NullRef<T>() : ref Arrays.At(Unsafe.As<T[]>(_set!.Cell(slot, out row)), row);
    }
}

using System.Runtime.CompilerServices;
using Ferrecs.Components;
using Ferrecs.Storage;

namespace Ferrecs.Commands;

/// <summary>Values of one managed type that commands refer to by number, since the core may not hold them.</summary>
internal abstract class Shelf
{
    public int Count { get; protected set; }

    public abstract ComponentType Type { get; }

    /// <summary>Puts one value on another shelf of this type too, and gives its number there.</summary>
    public abstract int CopyTo(int index, Shelf other);

    /// <summary>Puts on the value in a row of a column, and gives its number.</summary>
    public abstract int AddCell(Array column, int row);

    public abstract void Fill(int index, Array column, int row, int count);

    public abstract void Swap(int index, Array column, int row);

    public abstract void Clear();
}

internal sealed class Shelf<T> : Shelf
{
    private T[] _values = [];

    public override ComponentType Type => ComponentType<T>.Instance;

    public T this[int index] => _values[index];

    public int Add(in T value)
    {
        Arrays.Reach(ref _values, Count) = value;
        return Count++;
    }

    public override int CopyTo(int index, Shelf other) => ((Shelf<T>)other).Add(_values[index]);

    public override int AddCell(Array column, int row) => Add(((T[])column)[row]);

    public override void Fill(int index, Array column, int row, int count) => Unsafe.As<T[]>(column).AsSpan(row, count).Fill(_values[index]);

    public override void Swap(int index, Array column, int row)
    {
        ref T cell = ref Arrays.At(Unsafe.As<T[]>(column), row);
        (cell, _values[index]) = (_values[index], cell);
    }

    public override void Clear()
    {
        Array.Clear(_values, 0, Count);
        Count = 0;
    }
}

/// <summary>A shelf for each type that has needed one.</summary>
internal sealed class Shelves
{
    private readonly List<Shelf> _filled = [];
    private Shelf?[] _byNumber = [];

    /// <summary>A thread's shelves outlive a plug-in, and must not keep it alive.</summary>
    private WeakReference<Shelf?>?[] _ofPlugIns = [];

    public bool IsEmpty => _filled.Count == 0;

    /// <summary>The type's shelf, which the caller is about to add to or has added to.</summary>
    public Shelf Of(ComponentType type)
    {
        Shelf shelf = Arrays.Reach(ref _byNumber, type.Number) ?? Create(type);
        if (shelf.Count == 0)
        {
            _filled.Add(shelf);
        }

        return shelf;
    }

    public void Clear()
    {
        foreach (Shelf shelf in _filled)
        {
            shelf.Clear();
        }

        _filled.Clear();
    }

    private Shelf Create(ComponentType type)
    {
        if (!type.IsOfPlugIn)
        {
            return _byNumber[type.Number] = type.NewShelf();
        }

        WeakReference<Shelf?> weak = Arrays.Reach(ref _ofPlugIns, type.Number) ??= new(null);
        if (!weak.TryGetTarget(out Shelf? shelf))
        {
            weak.SetTarget(shelf = type.NewShelf());
        }

        return shelf;
    }
}

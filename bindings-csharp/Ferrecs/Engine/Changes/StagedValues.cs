using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>Values of one managed type that commands refer to by number, since the core may not hold them.</summary>
internal abstract class StagedList
{
    public int Count { get; protected set; }

    public abstract ComponentType Type { get; }

    /// <summary>Puts one value in another list of this type too, and gives its number there.</summary>
    public abstract int CopyTo(int index, StagedList other);

    /// <summary>Adds the value in a row of a column, and gives its number.</summary>
    public abstract int AddCell(Array column, int row);

    public abstract void Fill(int index, Array column, int row, int count);

    public abstract void Swap(int index, Array column, int row);

    public abstract void Clear();
}

internal sealed class StagedList<T> : StagedList
{
    private T[] _values = [];

    public override ComponentType Type => ComponentType<T>.Instance;

    public T this[int index] => _values[index];

    public int Add(in T value)
    {
        Arrays.Reach(ref _values, Count) = value;
        return Count++;
    }

    public override int CopyTo(int index, StagedList other) => ((StagedList<T>)other).Add(_values[index]);

    public override int AddCell(Array column, int row) => Add(((T[])column)[row]);

    public override void Fill(int index, Array column, int row, int count) =>
        Unsafe.As<T[]>(column).AsSpan(row, count).Fill(_values[index]);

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

/// <summary>A list for each type that has needed one.</summary>
internal sealed class StagedValues
{
    private readonly List<StagedList> _filled = [];
    private StagedList?[] _byNumber = [];

    /// <summary>A thread's staged outlive a plug-in, and must not keep it alive.</summary>
    private WeakReference<StagedList?>?[] _ofPlugIns = [];

    public bool IsEmpty => _filled.Count == 0;

    /// <summary>The type's list, which the caller is about to add to or has added to.</summary>
    public StagedList Of(ComponentType type)
    {
        StagedList list = Arrays.Reach(ref _byNumber, type.Number) ?? Create(type);
        if (list.Count == 0)
        {
            _filled.Add(list);
        }

        return list;
    }

    public void Clear()
    {
        foreach (StagedList list in _filled)
        {
            list.Clear();
        }

        _filled.Clear();
    }

    private StagedList Create(ComponentType type)
    {
        if (!type.IsOfPlugIn)
        {
            return _byNumber[type.Number] = type.NewStagedList();
        }

        WeakReference<StagedList?> weak = Arrays.Reach(ref _ofPlugIns, type.Number) ??= new(null);
        if (!weak.TryGetTarget(out StagedList? list))
        {
            weak.SetTarget(list = type.NewStagedList());
        }

        return list;
    }
}

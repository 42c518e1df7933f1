using System.Runtime.InteropServices;

namespace Ferrecs.Reflection.Codecs;

/// <summary>A count, and then so many elements.</summary>
internal abstract class CollectionCodec<T, TElement> : WrapperCodec<T?, TElement>
    where T : class
{
    public override ValueKind Kind => ValueKind.List;

    protected sealed override int LeastManagedBytes => sizeof(int);

    protected virtual long LeastElementBytes => Elements.LeastBytes;

    protected sealed override void WriteValue(in T? value, WireWriter writer)
    {
        if (value is not { } collection)
        {
            writer.Count(WireWriter.Null);
            return;
        }

        RefuseSubclass(collection);
        writer.Descend(this);
        WriteElements(collection, writer);
        writer.Ascend();
    }

    protected sealed override void ReadValue(ref T? value, ref WireReader reader)
    {
        int count = reader.Count(LeastElementBytes);
        if (count == WireWriter.Null)
        {
            value = null;
            return;
        }

        reader.Descend(this);
        value = ReadElements(value, count, ref reader);
        reader.Ascend();
    }

    /// <summary>Writes the count too.</summary>
    protected abstract void WriteElements(T collection, WireWriter writer);

    /// <summary>Makes a new collection. The one that a constructor left may be shared, so it only lends its comparer.</summary>
    protected abstract T ReadElements(T? initial, int count, ref WireReader reader);
}

internal sealed class ArrayCodec<T> : CollectionCodec<T[], T>
{
    protected override void WriteElements(T[] collection, WireWriter writer)
    {
        writer.Count(collection.Length);
        Elements.WriteAll(collection, writer);
    }

    protected override T[] ReadElements(T[]? initial, int count, ref WireReader reader)
    {
        var array = new T[count];
        Elements.ReadAll(array, ref reader);
        return array;
    }
}

internal sealed class ListCodec<T> : CollectionCodec<List<T>, T>
{
    public override Copying.CopyPlan NewCopyPlan() => Copying.CollectionPlans.List<T>();

    protected override void WriteElements(List<T> collection, WireWriter writer)
    {
        Span<T> elements = CollectionsMarshal.AsSpan(collection);
        writer.Count(elements.Length);
        Elements.WriteAll(elements, writer);
    }

    protected override List<T> ReadElements(List<T>? initial, int count, ref WireReader reader)
    {
        var list = new List<T>(count);
        CollectionsMarshal.SetCount(list, count);
        Elements.ReadAll(CollectionsMarshal.AsSpan(list), ref reader);
        return list;
    }
}

internal sealed class SetCodec<T> : CollectionCodec<HashSet<T>, T>
{
    public override Copying.CopyPlan NewCopyPlan() => Copying.CollectionPlans.Set<T>();

    protected override void WriteElements(HashSet<T> collection, WireWriter writer)
    {
        writer.Count(collection.Count);
        foreach (T element in collection)
        {
            Elements.Write(in element, writer);
        }
    }

    /// <summary>Repeats are no error: a save writes null for each entity that it leaves out.</summary>
    protected override HashSet<T> ReadElements(HashSet<T>? initial, int count, ref WireReader reader)
    {
        var set = new HashSet<T>(count, initial?.Comparer);
        for (int index = 0; index < count; index++)
        {
            set.Add(Elements.Read(ref reader));
        }

        return set;
    }
}

internal sealed class MapCodec<TKey, TValue> : CollectionCodec<Dictionary<TKey, TValue>, TValue>
    where TKey : notnull
{
    public override ValueKind Kind => ValueKind.Map;

    public override ValueCodec Key => Keys;

    protected override long LeastElementBytes => (long)Keys.LeastBytes + Elements.LeastBytes;

    private ValueCodec<TKey> Keys => field ??= Catalog.Find<TKey>();

    public override Copying.CopyPlan NewCopyPlan() => Copying.CollectionPlans.Map<TKey, TValue>();

    protected override void WriteElements(Dictionary<TKey, TValue> collection, WireWriter writer)
    {
        writer.Count(collection.Count);
        foreach ((TKey key, TValue value) in collection)
        {
            Keys.Write(in key, writer);
            Elements.Write(in value, writer);
        }
    }

    protected override Dictionary<TKey, TValue> ReadElements(Dictionary<TKey, TValue>? initial, int count, ref WireReader reader)
    {
        var map = new Dictionary<TKey, TValue>(count, initial?.Comparer);
        for (int index = 0; index < count; index++)
        {
            TKey key = Keys.Read(ref reader) ?? throw new WorldFormatException($"A {Name} has a null key. Give each entry a key.");
            if (!map.TryAdd(key, Elements.Read(ref reader)))
            {
                throw new WorldFormatException($"A {Name} has the key \"{key}\" twice. Remove one of the entries.");
            }
        }

        return map;
    }
}

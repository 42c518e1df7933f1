using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Reflection.Codecs;

/// <summary>An object whose content is a count, and then so many elements.</summary>
internal abstract class CollectionCodec<T, TElement> : WrapperCodec<T?, TElement>
    where T : class
{
    public override ValueKind Kind => ValueKind.List;

    protected virtual long LeastElementBytes => Elements.LeastBytes;

    public sealed override int WriteObject(object value, WireWriter writer)
    {
        WriteElements((T)value, writer);
        return OptionOf((T)value, writer);
    }

    public sealed override object CreateObject(WireReader content, int option, object? initial) =>
        Create(CountOf(ref content), option, initial as T);

    public sealed override void FillObject(object value, ref WireReader content) =>
        Fill((T)value, CountOf(ref content), ref content);

    /// <summary>Writes the count too.</summary>
    protected abstract void WriteElements(T collection, WireWriter writer);

    protected virtual int OptionOf(T collection, WireWriter writer) => 0;

    /// <summary>
    /// Makes a collection. The one that a constructor left may be shared, so it only lends its comparer.
    /// </summary>
    protected abstract T Create(int count, int option, T? initial);

    protected abstract void Fill(T collection, int count, ref WireReader reader);

    protected TElement[] ReadArray(int count, ref WireReader reader)
    {
        var elements = new TElement[count];
        Elements.ReadAll(elements, ref reader);
        return elements;
    }

    private int CountOf(ref WireReader content) =>
        content.Count(LeastElementBytes) is >= 0 and int count ? count : throw ObjectReader.Damaged();
}

internal sealed class ArrayCodec<T> : CollectionCodec<T[], T>
{
    protected override void WriteElements(T[] collection, WireWriter writer)
    {
        writer.Count(collection.Length);
        Elements.WriteAll(collection, writer);
    }

    protected override T[] Create(int count, int option, T[]? initial) => new T[count];

    protected override void Fill(T[] collection, int count, ref WireReader reader) =>
        Elements.ReadAll(collection, ref reader);
}

internal sealed class ListCodec<T> : CollectionCodec<List<T>, T>
{
    public override object Accept(ICollectionVisitor visitor) => visitor.List<T>();

    protected override void WriteElements(List<T> collection, WireWriter writer)
    {
        Span<T> elements = CollectionsMarshal.AsSpan(collection);
        writer.Count(elements.Length);
        Elements.WriteAll(elements, writer);
    }

    protected override List<T> Create(int count, int option, List<T>? initial) => new(count);

    protected override void Fill(List<T> collection, int count, ref WireReader reader)
    {
        CollectionsMarshal.SetCount(collection, count);
        Elements.ReadAll(CollectionsMarshal.AsSpan(collection), ref reader);
    }
}

/// <summary>A collection that <paramref name="refill"/> gives its elements, in the order of enumeration.</summary>
internal abstract class SequenceCodec<T, TElement>(Action<T, TElement[]> refill) : CollectionCodec<T, TElement>
    where T : class, IReadOnlyCollection<TElement>, new()
{
    public override object Accept(ICollectionVisitor visitor) => visitor.Sequence(refill);

    protected override void WriteElements(T collection, WireWriter writer)
    {
        writer.Count(collection.Count);
        Elements.WriteAll([.. collection], writer);
    }

    protected override T Create(int count, int option, T? initial) => new();

    protected override void Fill(T collection, int count, ref WireReader reader) =>
        refill(collection, ReadArray(count, ref reader));
}

internal sealed class QueueCodec<T>() : SequenceCodec<Queue<T>, T>(static (queue, elements) =>
{
    queue.Clear();
    Array.ForEach(elements, queue.Enqueue);
});

internal sealed class StackCodec<T>() : SequenceCodec<Stack<T>, T>(static (stack, elements) =>
{
    stack.Clear();
    Array.Reverse(elements);
    Array.ForEach(elements, stack.Push);
});

internal sealed class SetCodec<T> : CollectionCodec<HashSet<T>, T>, IKeyedCodec
{
    public override object Accept(ICollectionVisitor visitor) => visitor.Set<T>();

    public (object, object)? CustomComparerAt(ref byte place) =>
        Unsafe.As<byte, HashSet<T>?>(ref place) is { } set && Comparers.IsCustom(set.Comparer)
            ? (set, set.Comparer)
            : null;

    protected override void WriteElements(HashSet<T> collection, WireWriter writer)
    {
        writer.Count(collection.Count);
        foreach (T element in collection)
        {
            Elements.Write(in element, writer);
        }
    }

    protected override int OptionOf(HashSet<T> collection, WireWriter writer) =>
        Comparers.OptionOf(collection.Comparer, collection, this, writer);

    protected override HashSet<T> Create(int count, int option, HashSet<T>? initial) =>
        new(count, Comparers.Of(option, initial?.Comparer));

    /// <summary>Repeats are no error: a save writes null for each entity that it leaves out.</summary>
    protected override void Fill(HashSet<T> collection, int count, ref WireReader reader)
    {
        T[] elements = ReadArray(count, ref reader);
        reader.Hash(Elements, () => collection.UnionWith(elements));
    }
}

internal sealed class MapCodec<TKey, TValue> : CollectionCodec<Dictionary<TKey, TValue>, TValue>, IKeyedCodec
    where TKey : notnull
{
    private ValueCodec<TKey>? _keys;

    public override ValueKind Kind => ValueKind.Map;

    public override ValueCodec Key => Keys;

    public override bool IsTransient => base.IsTransient || Keys.IsTransient;

    protected override long LeastElementBytes => (long)Keys.LeastBytes + Elements.LeastBytes;

    private ValueCodec<TKey> Keys => _keys ??= Catalog.Find<TKey>();

    public override object Accept(ICollectionVisitor visitor) => visitor.Map<TKey, TValue>();

    public (object, object)? CustomComparerAt(ref byte place) =>
        Unsafe.As<byte, Dictionary<TKey, TValue>?>(ref place) is { } map && Comparers.IsCustom(map.Comparer)
            ? (map, map.Comparer)
            : null;

    protected override void ForgetInnerTypes()
    {
        base.ForgetInnerTypes();
        _keys = null;
    }

    protected override void WriteElements(Dictionary<TKey, TValue> collection, WireWriter writer)
    {
        writer.Count(collection.Count);
        foreach ((TKey key, TValue value) in collection)
        {
            Keys.Write(in key, writer);
            Elements.Write(in value, writer);
        }
    }

    protected override int OptionOf(Dictionary<TKey, TValue> collection, WireWriter writer) =>
        Comparers.OptionOf(collection.Comparer, collection, this, writer);

    protected override Dictionary<TKey, TValue> Create(int count, int option, Dictionary<TKey, TValue>? initial) =>
        new(count, Comparers.Of(option, initial?.Comparer));

    protected override void Fill(Dictionary<TKey, TValue> collection, int count, ref WireReader reader)
    {
        var entries = new (TKey Key, TValue Value)[count];
        foreach (ref (TKey Key, TValue Value) entry in entries.AsSpan())
        {
            entry.Key = Keys.Read(ref reader)
                ?? throw new WorldFormatException($"A {Name} has a null key. Give each entry a key.");
            entry.Value = Elements.Read(ref reader);
        }

        reader.Hash(Keys, () =>
        {
            foreach ((TKey key, TValue value) in entries)
            {
                if (!collection.TryAdd(key, value))
                {
                    throw new WorldFormatException($"A {Name} has the key \"{key}\" twice. Remove one of the entries.");
                }
            }
        });
    }
}

/// <summary>Makes something for a collection type from its type arguments.</summary>
internal interface ICollectionVisitor
{
    object List<T>();

    object Sequence<T, TElement>(Action<T, TElement[]> refill) where T : class, IEnumerable<TElement>, new();

    object Set<T>();

    object Map<TKey, TValue>()
        where TKey : notnull;
}

using System.Runtime.InteropServices;

namespace Ferrecs.Reflection;

/// <summary>Numbers the objects that a file's values refer to, and writes each once, after those values.</summary>
/// <param name="isForLoad">Whether a load must be able to make the values again. Otherwise they are only shown.</param>
internal sealed class ObjectWriter(bool isForLoad = true)
{
    private readonly Dictionary<object, int> _numbers = new(ReferenceEqualityComparer.Instance);
    private readonly List<(object Value, ValueCodec Codec)> _objects = [];

    public bool IsForLoad => isForLoad;

    /// <summary>The sets and dictionaries whose own comparer a load gets from the constructor of their owner.</summary>
    public HashSet<object> KeepComparer { get; } = new(ReferenceEqualityComparer.Instance);

    /// <summary>The number of the object that a reference leads to, or 0 for null.</summary>
    public int NumberOf(object? value, ValueCodec declared)
    {
        if (value is null)
        {
            return 0;
        }

        // Nobody can tell empty arrays or equal strings apart by use, and all code shares them.
        bool hasIdentity = value is not (string or Array { Length: 0 });
        if (!hasIdentity || !_numbers.TryGetValue(value, out int number))
        {
            _objects.Add((value, value.GetType() == declared.Type ? declared : CodecOf(value.GetType(), declared)));
            number = _objects.Count;
            _ = hasIdentity && _numbers.TryAdd(value, number);
        }

        return number;
    }

    /// <summary>Completes a graph.</summary>
    public void Finish(WireWriter writer)
    {
        List<ObjectEntry> entries = [];
        for (int next = 0; next < _objects.Count; next++)
        {
            ((object value, ValueCodec codec), int start) = (_objects[next], writer.Length);
            int option = codec.WriteObject(value, writer);
            entries.Add(new ObjectEntry(codec.Id, option, start, writer.Length, -1));
        }

        writer.Bytes(MemoryMarshal.AsBytes(CollectionsMarshal.AsSpan(entries)));
        writer.Count(entries.Count);
        _numbers.Clear();
        _objects.Clear();
        KeepComparer.Clear();
    }

    /// <summary>A surrogate stands for the subclasses of its type too, unless they can be saved themselves.</summary>
    private static ValueCodec CodecOf(Type exact, ValueCodec declared)
    {
        bool isConverted = declared.Kind == ValueKind.Surrogate;
        if (!isConverted && Catalog.Defined(exact) is { Kind: not (ValueKind.Opaque or ValueKind.Abstract) } own)
        {
            return own;
        }

        for (Type? type = exact; type is not null && type.IsAssignableTo(declared.Type); type = type.BaseType)
        {
            if (Catalog.Defined(type) is { Kind: ValueKind.Surrogate } converted)
            {
                return converted;
            }
        }

        return isConverted ? declared : throw new NotSupportedException(
            $"A {Marks.NameOf(exact)} is stored as a {declared.Name}, and is opaque or not a known type. Mark it " +
            "[Reflect] or name it in an [assembly: Reflect(typeof(...))], register a surrogate for it, or mark the " +
            "field [NonSerialized].");
    }
}

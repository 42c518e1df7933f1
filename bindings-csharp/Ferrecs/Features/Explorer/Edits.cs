using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.Reflection;
using Ferrecs.Reflection.Codecs;

namespace Ferrecs.Explorer;

/// <summary>
/// Changes parts of a value in place, so that its objects stay the same and all else keeps its value.
/// </summary>
/// <remarks>
/// SAFETY: each place goes with the codec of the type that is stored there. The core has checked each path against the
/// same codecs, so only what depends on the value is checked here: nulls, lengths and keys.
/// </remarks>
internal sealed unsafe class Edits : ICollectionVisitor
{
    private readonly List<(int Position, Graph Key)> _path = [];
    private readonly Graph _value;
    private bool _writes;

    /// <summary>Reads one edit of a <c>Task::Edit</c>.</summary>
    private Edits(ref WireReader reader)
    {
        for (int segments = reader.Number(); segments > 0; segments--)
        {
            _path.Add((reader.Number(), Graph.Next(ref reader)));
        }

        _value = Graph.Next(ref reader);
    }

    /// <summary>Follows the rest of the path from a collection, which takes the segment with this number.</summary>
    private delegate void Descent(object collection, ValueCodec codec, int segment);

    /// <summary>Applies all the edits in some native bytes, or none if a path leads nowhere.</summary>
    public static void Apply(Place place, nint bytes, int length)
    {
        var reader = new WireReader(new ReadOnlySpan<byte>((void*)bytes, length));
        var edits = new Edits[reader.Number()];
        for (int n = 0; n < edits.Length; n++)
        {
            edits[n] = new Edits(ref reader);
        }

        (ValueCodec codec, Array value) = (SchemaTable.CodecOf(place.Type), place.Fetch());
        object? before = value.GetValue(0);
        foreach (bool writes in (ReadOnlySpan<bool>)[false, true])
        {
            foreach (Edits edit in edits)
            {
                edit._writes = writes;
                edit.Follow(codec, ref FirstOf(value), 0);
            }
        }

        // A behavior cannot be added twice. For any other value, this is what tells observers and change filters.
        if (!place.Type.IsBehavior || before != value.GetValue(0))
        {
            place.Store(value);
        }
    }

    object ICollectionVisitor.List<T>() => (Descent)((list, codec, segment) =>
        FollowElement(CollectionsMarshal.AsSpan((List<T>)list), codec, segment));

    object ICollectionVisitor.Sequence<TCollection, T>(Action<TCollection, T[]> refill) => Refilling(refill);

    object ICollectionVisitor.Set<T>() => Refilling<HashSet<T>, T>(static (set, all) =>
    {
        set.Clear();
        set.UnionWith(all);
    });

    object ICollectionVisitor.Map<TKey, TValue>() => (Descent)((collection, codec, segment) =>
    {
        (var map, TKey key) = ((Dictionary<TKey, TValue>)collection, default!);
        _path[segment].Key.ReadInto(codec.Key!, ref Unsafe.As<TKey, byte>(ref key));
        ref TValue entry = ref CollectionsMarshal.GetValueRefOrNullRef(map, key);
        Require(!Unsafe.IsNullRef(ref entry), codec, $"no longer has the key \"{key}\"");
        Follow(codec.Element!, ref Unsafe.As<TValue, byte>(ref entry), segment + 1);
    });

    private static ref byte FirstOf(Array array) => ref MemoryMarshal.GetArrayDataReference(array);

    private static void Require(bool holds, ValueCodec codec, string otherwise)
    {
        if (!holds)
        {
            throw new MissingValueException($"The {codec.Name} {otherwise}, so nothing was changed. Read it again.");
        }
    }

    private void Follow(ValueCodec codec, ref byte place, int segment)
    {
        RuntimeHelpers.EnsureSufficientExecutionStack();
        if (segment == _path.Count)
        {
            if (_writes)
            {
                _value.ReadInto(codec, ref place);
            }

            return;
        }

        int position = _path[segment].Position;
        object? instance = codec.Type.IsValueType ? null : Unsafe.As<byte, object?>(ref place);
        // A nullable starts with the flag that says whether it has a value.
        Require(codec.Type.IsValueType ? codec.Kind != ValueKind.Nullable || place != 0 : instance is not null,
            codec, "is null");
        switch (codec.Kind)
        {
            case ValueKind.Struct or ValueKind.Object:
                Follow(codec.Members[position].Codec, ref codec.Members[position].Locate(ref place), segment + 1);
                break;
            case ValueKind.Nullable:
                Follow(codec.Element!, ref Unsafe.Add(ref place, codec.ValueOffset), segment + 1);
                break;
            case ValueKind.FixedArray:
                Follow(codec.Element!, ref Unsafe.Add(ref place, position * codec.Element!.Stride), segment + 1);
                break;
            case ValueKind.Surrogate:
                Array surrogate = codec.ToSurrogate(ref place);
                Follow(codec.Element!, ref FirstOf(surrogate), segment + 1);
                if (_writes)
                {
                    codec.FromSurrogate(surrogate, ref place);
                }

                break;
            case ValueKind.List when instance is Array array:
                // The array may be one of a subclass, and Copy checks what goes back into it.
                Require(position < array.Length, codec, "has become shorter");
                Array element = codec.Element!.NewArray(1);
                Array.Copy(array, position, element, 0, 1);
                Follow(codec.Element, ref FirstOf(element), segment + 1);
                Array.Copy(element, 0, array, position, 1);
                break;
            default:
                ((Descent)codec.Accept(this)!)(instance!, codec, segment);
                break;
        }
    }

    private void FollowElement<T>(Span<T> elements, ValueCodec collection, int segment)
    {
        Require(_path[segment].Position < elements.Length, collection, "has become shorter");
        Follow(collection.Element!, ref Unsafe.As<T, byte>(ref elements[_path[segment].Position]), segment + 1);
    }

    /// <summary>For a collection that gives no reference to an element.</summary>
    private Descent Refilling<TCollection, T>(Action<TCollection, T[]> refill)
        where TCollection : IEnumerable<T> => (collection, codec, segment) =>
    {
        T[] all = [.. (TCollection)collection];
        FollowElement<T>(all, codec, segment);
        if (_writes)
        {
            refill((TCollection)collection, all);
        }
    };

    /// <summary>A graph within the task's bytes, which are native memory and so never move.</summary>
    private readonly record struct Graph(nint First, int Length)
    {
        public static Graph Next(ref WireReader reader)
        {
            ReadOnlySpan<byte> bytes = reader.Take(reader.Number());
            return new((nint)Unsafe.AsPointer(ref MemoryMarshal.GetReference(bytes)), bytes.Length);
        }

        public void ReadInto(ValueCodec codec, ref byte place) =>
            ObjectReader.ReadFirst(First, Length, codec, ref place);
    }
}

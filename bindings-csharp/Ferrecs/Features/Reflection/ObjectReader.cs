using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Reflection;

/// <summary>
/// Makes the objects of a graph, which may be hostile. It runs user code, so use it outside the guard.
/// </summary>
/// <remarks>
/// An object is made empty when it is first referred to, and filled in its turn, so cycles and long chains need no
/// recursion. Keys are hashed last, once their fields are there.
/// </remarks>
internal sealed unsafe class ObjectReader
{
    /// <summary>How many conversions may wait for each other before the stack is checked.</summary>
    private const int UncheckedDepth = 4;

    private readonly byte* _bytes;
    private readonly int _length;
    private readonly object?[] _objects;
    private readonly Stage[] _stages;
    private readonly Stack<int> _unfilled = [];
    private readonly Stack<Action> _hashing = [];
    private int _depth;

    /// <param name="graph">The bytes of the graph, which stay valid and writable while this reader is used.</param>
    /// <param name="length">How many they are.</param>
    public ObjectReader(nint graph, int length)
    {
        // SAFETY: the caller vouches for the bytes, and all later spans are checked slices of them.
        int count = length < sizeof(int) ? -1 : Unsafe.ReadUnaligned<int>((byte*)graph + length - sizeof(int));
        long rest = length - sizeof(int) - (long)count * sizeof(ObjectEntry);
        _bytes = count >= 0 && rest >= 0 ? (byte*)graph : throw Damaged();
        (_length, _objects, _stages) = ((int)rest, new object?[count], new Stage[count]);
    }

    private enum Stage : byte
    {
        Unmade,
        Making,
        Empty,
        Filled,
    }

    /// <summary>How much work waits. <see cref="Complete"/> does all that comes after it.</summary>
    public (int Unfilled, int Hashing) Mark => (_unfilled.Count, _hashing.Count);

    /// <summary>Replaces the value at a place with the one that a graph starts with.</summary>
    public static void ReadFirst(nint graph, int length, ValueCodec codec, ref byte place)
    {
        var objects = new ObjectReader(graph, length);
        objects.Migrate();
        WireReader reader = objects.At(0, objects._length);
        codec.ReadAt(ref place, ref reader);
        objects.Complete(default);
    }

    /// <summary>A reader of the values in a range of the graph's bytes.</summary>
    public WireReader At(int start, int end) => new(Slice(start, end), this);

    /// <summary>Puts migrated structs that have a size into the bytes. Call it before any value is read.</summary>
    public void Migrate()
    {
        // An inner struct comes after the one that has it, and one that holds references may reach any other.
        foreach (bool ofReferences in (ReadOnlySpan<bool>)[false, true])
        {
            for (int index = _objects.Length - 1; index >= 0; index--)
            {
                if (EntryAt(index) is { Destination: >= 0 } entry && CodecOf(entry) is { Size: >= 0 } codec &&
                    codec.MigrationFrom(entry.Option).Source.Size < 0 == ofReferences)
                {
                    object result = Resolve(index + 1, null)!;
                    MemoryMarshal.CreateSpan(ref Arrays.DataOf(result), codec.Size)
                        .CopyTo(Slice(entry.Destination, entry.Destination + codec.Size));
                }
            }
        }
    }

    /// <summary>Forgets the objects, since entities in the bytes have changed. Assets that have none stay.</summary>
    public void Restart()
    {
        for (int index = 0; index < _objects.Length; index++)
        {
            if (CodecOf(EntryAt(index)) is not { Kind: ValueKind.Surrogate, Element.IsPlainData: true })
            {
                (_objects[index], _stages[index]) = (null, Stage.Unmade);
            }
        }
    }

    /// <summary>
    /// The object with a number, which may stay empty until <see cref="Complete"/>. It is null for 0.
    /// </summary>
    /// <param name="number">The number.</param>
    /// <param name="initial">What a constructor has left in the place that refers to it.</param>
    public object? Resolve(int number, object? initial)
    {
        if (number == 0)
        {
            return null;
        }

        int index = (uint)(number - 1) < _objects.Length ? number - 1 : throw Damaged();
        if (_stages[index] < Stage.Empty)
        {
            Make(index, initial);
        }

        if (_stages[index] == Stage.Empty)
        {
            _unfilled.Push(index);
        }

        return _objects[index];
    }

    /// <summary>Has keys hashed once all that they reach is filled.</summary>
    public void HashLater(Action hash) => _hashing.Push(hash);

    /// <summary>
    /// Fills the objects that have been referred to since a <see cref="Mark"/>, and all that they reach.
    /// </summary>
    public void Complete((int Unfilled, int Hashing) mark)
    {
        while (_unfilled.Count > mark.Unfilled)
        {
            if (_unfilled.Pop() is var index && _stages[index] == Stage.Empty)
            {
                (ObjectEntry entry, _stages[index]) = (EntryAt(index), Stage.Filled);
                WireReader content = At(entry.Start, entry.End);
                CodecOf(entry).FillObject(_objects[index]!, ref content);
            }
        }

        while (_hashing.Count > mark.Hashing)
        {
            _hashing.Pop()();
        }
    }

    internal static WorldFormatException Damaged() =>
        new("The data refers to an object that it does not have, or to one of another type. Save it again.");

    private static ValueCodec CodecOf(in ObjectEntry entry) => SchemaTable.CodecWithId(entry.Schema) ?? throw Damaged();

    private void Make(int index, object? initial)
    {
        ObjectEntry entry = EntryAt(index);
        ValueCodec codec = CodecOf(entry);
        if (_stages[index] == Stage.Making ||
            (++_depth > UncheckedDepth && !RuntimeHelpers.TryEnsureSufficientExecutionStack()))
        {
            throw new WorldFormatException(
                $"A {codec.Name} is made by a surrogate or a migration from a value that leads back to it, or " +
                "through too many others of that kind. Give the old shape or the surrogate fields of its own types.");
        }

        _stages[index] = Stage.Making;
        WireReader content = At(entry.Start, entry.End);
        Conversion? conversion = codec.ConversionOf(entry.Option);
        _objects[index] = conversion is null
            ? codec.CreateObject(content, entry.Option, initial)
            : conversion.Read(ref content);
        (_stages[index], _depth) = (conversion is null ? Stage.Empty : Stage.Filled, _depth - 1);
    }

    // SAFETY: the constructor has checked that an entry for each object follows the first _length bytes.
    private ObjectEntry EntryAt(int index) =>
        Unsafe.ReadUnaligned<ObjectEntry>(_bytes + _length + (long)index * sizeof(ObjectEntry));

    // SAFETY: the range is checked to lie within the first _length bytes.
    private Span<byte> Slice(int start, int end) =>
        start >= 0 && start <= end && end <= _length ? new(_bytes + start, end - start) : throw Damaged();
}

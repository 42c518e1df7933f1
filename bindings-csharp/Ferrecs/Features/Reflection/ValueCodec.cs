using System.Collections.ObjectModel;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.Reflection.Codecs;

namespace Ferrecs.Reflection;

/// <summary>Describes one type, and moves its values to and from their wire form.</summary>
/// <remarks>
/// A codec finds its parts on first need, so making one is cheap and types may lead back to themselves.
/// Once it has an <see cref="Id"/>, so have all its parts, and only a surrogate makes writing run user code.
/// </remarks>
internal abstract class ValueCodec(Type type, int memorySize)
{
    public const uint NoId = uint.MaxValue;

    private const int Unmeasured = -2;

    private volatile uint _id = NoId;
    private TypeSchema? _schema;
    private int _size = Unmeasured;

    public Type Type => type;

    /// <summary>A value's bytes in memory, or -1 if it holds references.</summary>
    public int MemorySize => memorySize;

    /// <summary>The bytes from one element of an array of the type to the next.</summary>
    public virtual int Stride => memorySize;

    /// <summary>
    /// The <see cref="MemorySize"/> if those bytes are the wire form, or -1 if it holds references or surrogates.
    /// </summary>
    public int Size => _size != Unmeasured ? _size
        : _size = memorySize >= 0 && Conversions.AnyUnmanaged && HoldsSurrogate ? -1 : memorySize;

    /// <summary>
    /// Whether a surrogate or a migration has been registered since, so that the type has a newer codec.
    /// </summary>
    public bool IsStale { get; set; }

    /// <summary>The core's number for the schema.</summary>
    public uint Id { get => _id; set => _id = value; }

    public TypeSchema Schema =>
        _schema ?? Interlocked.CompareExchange(ref _schema, new TypeSchema(this), null) ?? _schema;

    public virtual string Name => field ??= Marks.NameOf(type);

    public abstract ValueKind Kind { get; }

    /// <summary>Why the type has no schema and how to give it one, or null if it has.</summary>
    public virtual string? Problem => null;

    public virtual bool IsTransient => Marks.Of(type)?.Transient == true;

    public virtual Member[] Members => [];

    /// <summary>
    /// The fields of an engine's struct as they are declared, if <see cref="Members"/> has other names.
    /// </summary>
    public virtual Member[] PrivateMembers => [];

    /// <summary>The <c>[NonSerialized]</c> fields that generated code can reach.</summary>
    public virtual IEnumerable<Member> UnsavedMembers => [];

    public bool HasFields => Kind is ValueKind.Tag or ValueKind.Struct or ValueKind.Object;

    /// <summary>Whether a value has neither entities nor objects other than strings.</summary>
    public bool IsPlainData => Kind switch
    {
        ValueKind.Struct => Array.TrueForAll(Members, member => member.Codec.IsPlainData),
        ValueKind.Nullable or ValueKind.FixedArray => Element!.IsPlainData,
        _ => Kind == ValueKind.String || (Size >= 0 && Kind != ValueKind.Entity),
    };

    public virtual int Version => 1;

    /// <summary>By the version that each is from.</summary>
    public virtual IReadOnlyDictionary<int, Conversion> Migrations => ReadOnlyDictionary<int, Conversion>.Empty;

    public virtual ValueCodec? Element => null;

    public virtual ValueCodec? Key => null;

    /// <summary>The elements of a fixed array, or the dimensions of an array.</summary>
    public virtual int Length => 0;

    /// <summary>Where a nullable keeps its value.</summary>
    public virtual int ValueOffset => 0;

    public virtual KeyValuePair<string, long>[] EnumValues => [];

    public virtual KeyValuePair<string, long>[] FormerEnumValues => [];

    /// <summary>The fewest bytes that a value takes on the wire.</summary>
    public int LeastBytes => Size >= 0 ? Size : LeastManagedBytes;

    protected virtual int LeastManagedBytes => sizeof(int);

    /// <summary>Whether a value that holds no references has a part with a surrogate.</summary>
    protected virtual bool HoldsSurrogate => false;

    /// <summary>A codec like this one that has no id, and finds its parts again.</summary>
    public ValueCodec Renewed()
    {
        var copy = (ValueCodec)MemberwiseClone();
        (copy._id, copy._schema, copy._size, IsStale) = (NoId, null, Unmeasured, true);
        copy.ForgetInnerTypes();
        return copy;
    }

    public Conversion MigrationFrom(int version) =>
        Migrations.GetValueOrDefault(version) ?? throw ObjectReader.Damaged();

    /// <summary>What makes an object of a graph whose entry has this option, unless it is created and filled.</summary>
    public virtual Conversion? ConversionOf(int option) => null;

    /// <summary>
    /// Writes the content of an object of exactly this type, or of a box, and gives its entry's option.
    /// </summary>
    public virtual int WriteObject(object value, WireWriter writer)
    {
        WriteAt(ref Arrays.DataOf(type.IsValueType ? value : throw ObjectReader.Damaged()), writer);
        return 0;
    }

    /// <summary>Makes an object of exactly this type, for <see cref="FillObject"/>.</summary>
    /// <param name="content">Its content, for a look ahead.</param>
    /// <param name="option">The option of its entry.</param>
    /// <param name="initial">What a constructor has left in the place that refers to it.</param>
    public virtual object CreateObject(WireReader content, int option, object? initial) => throw ObjectReader.Damaged();

    public virtual void FillObject(object value, ref WireReader content) =>
        ReadAt(ref Arrays.DataOf(value), ref content);

    /// <summary>An array that holds the surrogate of the value at a place.</summary>
    public virtual Array ToSurrogate(ref byte place) => throw ObjectReader.Damaged();

    /// <summary>Replaces the value at a place with the one that such an array stands for.</summary>
    public virtual void FromSurrogate(Array surrogate, ref byte place) => throw ObjectReader.Damaged();

    /// <summary>Assigns the value at one place to another.</summary>
    public virtual void Copy(ref byte from, ref byte to) =>
        Unsafe.CopyBlockUnaligned(ref to, ref from, (uint)memorySize);

    /// <summary>
    /// Assigns some of the <see cref="Members"/> of one cell to those of another. It runs no user code.
    /// </summary>
    public virtual void CopyFields(
        (Array Values, int Row) from, (Array Values, int Row) to, ReadOnlySpan<int> positions)
    {
    }

    /// <summary>Where a field starts, or -1 if the type holds references.</summary>
    public virtual int OffsetOf(Member member) => -1;

    /// <summary>The bytes of a new value that has a size, or none for zeros. It runs the type's constructor.</summary>
    public virtual byte[] Initial() => [];

    /// <summary>
    /// Gives a collection's type arguments to a visitor, which needs no JIT. Null for any other type.
    /// </summary>
    public virtual object? Accept(ICollectionVisitor visitor) => null;

    /// <summary>Writes the value that is stored at <paramref name="place"/>.</summary>
    public void WriteAt(ref byte place, WireWriter writer)
    {
        if (Size is >= 0 and int size)
        {
            writer.Bytes(MemoryMarshal.CreateReadOnlySpan(ref place, size));
        }
        else
        {
            WriteManaged(ref place, writer);
        }
    }

    /// <summary>
    /// Replaces the value at <paramref name="place"/>, which is zero or as its owner's constructor left it.
    /// </summary>
    public void ReadAt(ref byte place, ref WireReader reader)
    {
        if (Size is >= 0 and int size)
        {
            reader.Take(size).CopyTo(MemoryMarshal.CreateSpan(ref place, size));
        }
        else
        {
            ReadManaged(ref place, ref reader);
        }
    }

    /// <summary>Writes components, which may not be null.</summary>
    public abstract void Write(Array values, int row, int count, WireWriter writer);

    /// <summary>Reads components, which may not be null. It runs constructors, so call it outside the guard.</summary>
    public abstract void Read(Array values, int row, int count, ref WireReader reader);

    public abstract Array NewArray(int length);

    protected virtual void ForgetInnerTypes()
    {
    }

    protected abstract void WriteManaged(ref byte place, WireWriter writer);

    protected abstract void ReadManaged(ref byte place, ref WireReader reader);
}

/// <inheritdoc/>
internal abstract class ValueCodec<T>() : ValueCodec(
    typeof(T), RuntimeHelpers.IsReferenceOrContainsReferences<T>() ? -1 : Unsafe.SizeOf<T>())
{
    public sealed override int Stride => Unsafe.SizeOf<T>();

    public void Write(in T value, WireWriter writer) => WriteAt(ref PlaceOf(in value), writer);

    /// <summary>
    /// Reads one value, whose objects may not be complete yet. It runs constructors, so call it outside the guard.
    /// </summary>
    public T Read(ref WireReader reader)
    {
        T value = default!;
        ReadAt(ref PlaceOf(in value), ref reader);
        return value;
    }

    public void WriteAll(ReadOnlySpan<T> values, WireWriter writer)
    {
        if (Size >= 0)
        {
            Span<byte> bytes = writer.Take((long)values.Length * MemorySize);
            MemoryMarshal.CreateReadOnlySpan(ref PlaceOf(in MemoryMarshal.GetReference(values)), bytes.Length).CopyTo(
                bytes);
            return;
        }

        foreach (ref readonly T value in values)
        {
            WriteValue(in value, writer);
        }
    }

    /// <summary>Replaces values that are zero, or as their owner's constructor left them.</summary>
    public void ReadAll(scoped Span<T> values, ref WireReader reader)
    {
        if (Size >= 0)
        {
            ReadOnlySpan<byte> bytes = reader.Take((long)values.Length * MemorySize);
            bytes.CopyTo(MemoryMarshal.CreateSpan(ref PlaceOf(in MemoryMarshal.GetReference(values)), bytes.Length));
            return;
        }

        foreach (ref T value in values)
        {
            ReadValue(ref value, ref reader);
        }
    }

    public sealed override void Write(Array values, int row, int count, WireWriter writer)
    {
        var cells = new ReadOnlySpan<T>((T[])values, row, count);
        WriteAll(!HasNull(cells) ? cells : throw new InvalidOperationException(
            $"A component or resource {Name} has been set to null, and could not be loaded again. " +
            "Give it a value, or remove it."), writer);
    }

    public sealed override void Read(Array values, int row, int count, ref WireReader reader)
    {
        var cells = new Span<T>((T[])values, row, count);
        cells.Clear();
        ReadAll(cells, ref reader);
        reader.Objects?.Complete(default);
        if (HasNull(cells))
        {
            throw new WorldFormatException(
                $"A {Name} is null, which a component or a resource cannot be. Give it a value, or leave it out.");
        }
    }

    public override object CreateObject(WireReader content, int option, object? initial) =>
        (object?)default(T) ?? throw ObjectReader.Damaged();

    public sealed override void Copy(ref byte from, ref byte to) =>
        Unsafe.As<byte, T>(ref to) = Unsafe.As<byte, T>(ref from);

    public sealed override Array NewArray(int length) => new T[length];

    protected static ref byte PlaceOf(ref readonly T value) => ref Unsafe.As<T, byte>(ref Unsafe.AsRef(in value));

    /// <summary>Writes a value that has no size. Most are references, which cross as their object's number.</summary>
    protected virtual void WriteValue(in T value, WireWriter writer) =>
        writer.Count(writer.Objects!.NumberOf(value, this));

    /// <summary>Replaces a value that has no size.</summary>
    protected virtual void ReadValue(ref T value, ref WireReader reader) =>
        value = reader.Objects!.Resolve(reader.Number(), value) switch
        {
            null => default!,
            T found => found,
            _ => throw ObjectReader.Damaged(),
        };

    protected sealed override void WriteManaged(ref byte place, WireWriter writer) =>
        WriteValue(in Unsafe.As<byte, T>(ref place), writer);

    protected sealed override void ReadManaged(ref byte place, ref WireReader reader) =>
        ReadValue(ref Unsafe.As<byte, T>(ref place), ref reader);

    private static bool HasNull(ReadOnlySpan<T> values)
    {
        for (int index = 0; !typeof(T).IsValueType && index < values.Length; index++)
        {
            if (values[index] is null)
            {
                return true;
            }
        }

        return false;
    }
}

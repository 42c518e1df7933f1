using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.Reflection.Codecs;

namespace Ferrecs.Reflection;

/// <summary>Describes one type, and moves its values to and from their wire form.</summary>
/// <remarks>
/// A codec finds its parts on first need, so making one is cheap and types may lead back to themselves.
/// Once it has an <see cref="Id"/>, so have all its parts, and writing runs no user code.
/// </remarks>
internal abstract class ValueCodec(Type type, int size)
{
    public const uint NoId = uint.MaxValue;

    private volatile uint _id = NoId;

    public Type Type => type;

    /// <summary>A value's bytes in memory, which are then its wire form too, or -1 if it holds references.</summary>
    public int Size => size;

    /// <summary>The core's number for the schema.</summary>
    public uint Id { get => _id; set => _id = value; }

    public TypeSchema Schema => field ?? Interlocked.CompareExchange(ref field, new TypeSchema(this), null) ?? field;

    public virtual string Name => field ??= Marks.NameOf(type);

    public abstract ValueKind Kind { get; }

    /// <summary>Why the type has no schema and how to give it one, or null if it has.</summary>
    public virtual string? Problem => null;

    public virtual bool IsTransient => Marks.Of(type)?.Transient == true;

    public virtual Member[] Members => [];

    public virtual ValueCodec? Element => null;

    public virtual ValueCodec? Key => null;

    public virtual int Length => 0;

    /// <summary>Where a nullable keeps its value.</summary>
    public virtual int ValueOffset => 0;

    public virtual KeyValuePair<string, long>[] EnumValues => [];

    /// <summary>The fewest bytes that a value takes on the wire.</summary>
    public int LeastBytes => size >= 0 ? size : LeastManagedBytes;

    protected virtual int LeastManagedBytes => 0;

    /// <summary>Where a field starts, or -1 if the type holds references.</summary>
    public virtual int OffsetOf(Member member) => -1;

    /// <summary>The bytes of a new value that has a size, or none for zeros. It runs the type's constructor.</summary>
    public virtual byte[] Initial() => [];

    /// <summary>How a build without a JIT copies a collection of this type, if it can.</summary>
    public virtual Copying.CopyPlan? NewCopyPlan() => null;

    /// <summary>Writes the value that is stored at <paramref name="place"/>.</summary>
    public void WriteAt(ref byte place, WireWriter writer)
    {
        if (size >= 0)
        {
            writer.Bytes(MemoryMarshal.CreateReadOnlySpan(ref place, size));
        }
        else
        {
            WriteManaged(ref place, writer);
        }
    }

    /// <summary>Replaces the value at <paramref name="place"/>, which is zero or as its owner's constructor left it.</summary>
    public void ReadAt(ref byte place, ref WireReader reader)
    {
        if (size >= 0)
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

    /// <summary>Writes the resource in a <see cref="StrongBox{T}"/>.</summary>
    public abstract void Write(IStrongBox box, WireWriter writer);

    /// <summary>Copies a cell of an array into a <see cref="StrongBox{T}"/>.</summary>
    public abstract void Assign(IStrongBox box, Array values, int row);

    protected abstract void WriteManaged(ref byte place, WireWriter writer);

    protected abstract void ReadManaged(ref byte place, ref WireReader reader);
}

/// <inheritdoc/>
internal abstract class ValueCodec<T>() : ValueCodec(typeof(T), RuntimeHelpers.IsReferenceOrContainsReferences<T>() ? -1 : Unsafe.SizeOf<T>())
{
    public void Write(in T value, WireWriter writer) => WriteAt(ref PlaceOf(in value), writer);

    /// <summary>Reads one value, which may be null. It runs constructors, so call it outside the guard.</summary>
    public T Read(ref WireReader reader)
    {
        T value = default!;
        ReadAt(ref PlaceOf(in value), ref reader);
        return value;
    }

    public void WriteAll(ReadOnlySpan<T> values, WireWriter writer)
    {
        if (!RuntimeHelpers.IsReferenceOrContainsReferences<T>())
        {
            Span<byte> bytes = writer.Take((long)values.Length * Size);
            MemoryMarshal.CreateReadOnlySpan(ref PlaceOf(in MemoryMarshal.GetReference(values)), bytes.Length).CopyTo(bytes);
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
        if (!RuntimeHelpers.IsReferenceOrContainsReferences<T>())
        {
            ReadOnlySpan<byte> bytes = reader.Take((long)values.Length * Size);
            bytes.CopyTo(MemoryMarshal.CreateSpan(ref PlaceOf(in MemoryMarshal.GetReference(values)), bytes.Length));
            return;
        }

        foreach (ref T value in values)
        {
            ReadValue(ref value, ref reader);
        }
    }

    public sealed override void Write(Array values, int row, int count, WireWriter writer) => WriteComponents(new((T[])values, row, count), writer);

    public sealed override void Read(Array values, int row, int count, ref WireReader reader)
    {
        var cells = new Span<T>((T[])values, row, count);
        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>())
        {
            cells.Clear();
        }

        ReadAll(cells, ref reader);
        if (HasNull(cells))
        {
            throw new WorldFormatException($"A {Name} is null, which a component or a resource cannot be. Give it a value, or leave it out.");
        }
    }

    public sealed override Array NewArray(int length) => new T[length];

    public sealed override void Write(IStrongBox box, WireWriter writer) => WriteComponents(new(in ((StrongBox<T>)box).Value!), writer);

    public sealed override void Assign(IStrongBox box, Array values, int row) => ((StrongBox<T>)box).Value = ((T[])values)[row];

    protected static ref byte PlaceOf(ref readonly T value) => ref Unsafe.As<T, byte>(ref Unsafe.AsRef(in value));

    /// <summary>Writes a value that holds references.</summary>
    protected virtual void WriteValue(in T value, WireWriter writer)
    {
    }

    /// <summary>Replaces a value that holds references.</summary>
    protected virtual void ReadValue(ref T value, ref WireReader reader)
    {
    }

    protected sealed override void WriteManaged(ref byte place, WireWriter writer) => WriteValue(in Unsafe.As<byte, T>(ref place), writer);

    protected sealed override void ReadManaged(ref byte place, ref WireReader reader) => ReadValue(ref Unsafe.As<byte, T>(ref place), ref reader);

    /// <summary>Refuses an instance whose class has more to it than the schema says.</summary>
    protected void RefuseSubclass(object value)
    {
        if (value.GetType() != Type)
        {
            throw new NotSupportedException(
                $"A {value.GetType()} is stored as a {Name}, so saving it would lose what the subclass adds. " +
                "Store it under its own type, or mark the field [NonSerialized].");
        }
    }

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

    private void WriteComponents(ReadOnlySpan<T> values, WireWriter writer)
    {
        if (HasNull(values))
        {
            throw new InvalidOperationException($"A component or resource {Name} has been set to null, and could not be loaded again. Give it a value, or remove it.");
        }

        WriteAll(values, writer);
    }
}

using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Reflection.Codecs;

/// <summary>
/// An interface, an abstract class or <see cref="object"/>. Each of its objects has a codec of its own.
/// </summary>
internal sealed class AbstractCodec<T> : ValueCodec<T?>
    where T : class
{
    public override ValueKind Kind => ValueKind.Abstract;

    /// <summary>A plain <c>new object()</c> has no data, and is no known type either.</summary>
    protected override void WriteValue(in T? value, WireWriter writer) =>
        writer.Count(value?.GetType() != typeof(object)
        ? writer.Objects!.NumberOf(value, this)
        : throw new NotSupportedException(
            "A plain object, such as a lock, cannot be saved. Mark its field [NonSerialized]."));
}

/// <summary>An array of several dimensions.</summary>
/// <param name="create">Makes one with these lengths.</param>
internal sealed class GridCodec<T, TElement>(Func<int[], T> create) : WrapperCodec<T?, TElement>
    where T : class
{
    public override ValueKind Kind => ValueKind.Array;

    public override int Length { get; } = typeof(T).GetArrayRank();

    public override int WriteObject(object value, WireWriter writer)
    {
        var array = (Array)value;
        for (int dimension = 0; dimension < Length; dimension++)
        {
            writer.Count(array.GetLowerBound(dimension) == 0 ? array.GetLength(dimension)
                : throw new NotSupportedException($"A {Name} has indices that do not start at 0. Make them do so."));
        }

        Elements.WriteAll(ElementsOf(array), writer);
        return 0;
    }

    public override object CreateObject(WireReader content, int option, object? initial)
    {
        (int[] lengths, double count, double spanned) = (new int[Length], 1, 1);
        foreach (ref int length in lengths.AsSpan())
        {
            length = content.Number() is >= 0 and int given ? given : throw ObjectReader.Damaged();
            (count, spanned) = (count * length, spanned * Math.Max(length, 1));
        }

        return spanned <= Array.MaxLength &&
            count * Math.Max(Elements.LeastBytes, 1) <= content.Remaining + WireReader.FreeElements
            ? create(lengths)
            : throw new WorldFormatException($"A {Name} has lengths that are too great. Correct them.");
    }

    public override void FillObject(object value, ref WireReader content)
    {
        content.Take(sizeof(int) * Length);
        Elements.ReadAll(ElementsOf((Array)value), ref content);
    }

    // SAFETY: the array is exactly of the type T, whose elements are so many TElement without gaps.
    private static Span<TElement> ElementsOf(Array array) =>
        MemoryMarshal.CreateSpan(
            ref Unsafe.As<byte, TElement>(ref MemoryMarshal.GetArrayDataReference(array)), array.Length);
}

/// <summary>A type that is saved as a value of another.</summary>
internal sealed class SurrogateCodec<T, TSurrogate>(Func<T, TSurrogate> save, Func<TSurrogate, T> load) : ValueCodec<T>
{
    public override ValueKind Kind => ValueKind.Surrogate;

    public override ValueCodec Element => Loader.Source;

    protected override bool HoldsSurrogate => true;

    protected override int LeastManagedBytes => typeof(T).IsValueType ? Element.LeastBytes : sizeof(int);

    private Conversion<TSurrogate, T> Loader => field ??= new(load, isInline: false);

    public override Conversion ConversionOf(int option) => Loader;

    public override Array ToSurrogate(ref byte place) => new[] { save(Unsafe.As<byte, T>(ref place)) };

    public override void FromSurrogate(Array surrogate, ref byte place) =>
        Unsafe.As<byte, T>(ref place) = load(((TSurrogate[])surrogate)[0]);

    public override int WriteObject(object value, WireWriter writer)
    {
        WriteSurrogate((T)value, writer);
        return 0;
    }

    protected override void WriteValue(in T value, WireWriter writer)
    {
        if (typeof(T).IsValueType)
        {
            WriteSurrogate(value, writer);
        }
        else
        {
            base.WriteValue(value, writer);
        }
    }

    protected override void ReadValue(ref T value, ref WireReader reader)
    {
        if (typeof(T).IsValueType)
        {
            value = Loader.Convert(ref reader);
        }
        else
        {
            base.ReadValue(ref value, ref reader);
        }
    }

    private void WriteSurrogate(T value, WireWriter writer) => Loader.Source.Write(save(value), writer);
}

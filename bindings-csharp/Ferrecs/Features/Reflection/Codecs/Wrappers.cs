using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.Generated;

namespace Ferrecs.Reflection.Codecs;

/// <summary>A type that holds values of one other type, and is transient if that is.</summary>
internal abstract class WrapperCodec<T, TElement> : ValueCodec<T>
{
    private ValueCodec<TElement>? _elements;

    public sealed override ValueCodec Element => Elements;

    public override bool IsTransient => base.IsTransient || Elements.IsTransient;

    protected ValueCodec<TElement> Elements =>
        _elements ?? Interlocked.CompareExchange(ref _elements, Catalog.Find<TElement>(), null) ?? _elements;

    protected sealed override bool HoldsSurrogate => Elements.Size < 0;

    protected override void ForgetInnerTypes() => _elements = null;
}

internal sealed class NullableCodec<T> : WrapperCodec<T?, T>
    where T : struct
{
    public override ValueKind Kind => ValueKind.Nullable;

    public override int ValueOffset
    {
        get
        {
            ref T? probe = ref new StrongBox<T?>().Value;
            return (int)Unsafe.ByteOffset(ref PlaceOf(in probe), ref Unsafe.As<T, byte>(
                ref Unsafe.AsRef(in Nullable.GetValueRefOrDefaultRef(in probe))));
        }
    }

    protected override int LeastManagedBytes => 1;

    protected override void WriteValue(in T? value, WireWriter writer)
    {
        bool present = value.HasValue;
        writer.Flag(present);
        if (present)
        {
            Elements.Write(in Nullable.GetValueRefOrDefaultRef(in value), writer);
        }
    }

    protected override void ReadValue(ref T? value, ref WireReader reader) =>
        value = reader.Flag() ? Elements.Read(ref reader) : null;
}

/// <summary>A struct with <see cref="InlineArrayAttribute"/>.</summary>
internal sealed class InlineArrayCodec<T, TElement>(Func<T>? create, ElementsRef<T, TElement> elements)
    : WrapperCodec<T, TElement>
{
    /// <summary>For the fallback, which has the length from the attribute.</summary>
    public InlineArrayCodec(Func<T>? create, int length)
        : this(create, (ref value) => MemoryMarshal.CreateSpan(ref Unsafe.As<T, TElement>(ref value), length))
    {
    }

    public override ValueKind Kind => ValueKind.FixedArray;

    /// <summary>Its elements may lead back to it, so they are not asked.</summary>
    public override bool IsTransient => Marks.Of(Type)?.Transient == true;

    public override int Length { get; } = elements(ref new StrongBox<T>().Value!).Length;

    protected override int LeastManagedBytes => Length * Elements.LeastBytes;

    public override byte[] Initial() => Size < 0 ? [] : CompositeCodec<T>.BytesOfNew(create);

    protected override void WriteValue(in T value, WireWriter writer)
    {
        writer.Descend(this);
        Elements.WriteAll(SpanOf(in value), writer);
        writer.Ascend();
    }

    protected override void ReadValue(ref T value, ref WireReader reader)
    {
        reader.Descend(this);
        if (create is not null)
        {
            value = create();
        }

        Elements.ReadAll(SpanOf(in value), ref reader);
        reader.Ascend();
    }

    private Span<TElement> SpanOf(ref readonly T value) => elements(ref Unsafe.AsRef(in value))[..Length];
}

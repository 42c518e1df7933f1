namespace Ferrecs.Reflection;

/// <summary>A user's function that makes a value from one of another type: a surrogate, or an earlier shape.</summary>
internal abstract class Conversion
{
    /// <summary>The codec of the type that is converted from.</summary>
    public abstract ValueCodec Source { get; }

    /// <summary>Converts the content of an object of a graph.</summary>
    public abstract object? Read(ref WireReader content);
}

/// <inheritdoc/>
/// <param name="convert">The function.</param>
/// <param name="isInline">Whether a class's fields stand in place of a reference to it, as in a migration.</param>
internal sealed class Conversion<TSource, T>(Func<TSource, T> convert, bool isInline) : Conversion
{
    public override ValueCodec<TSource> Source { get; } = Catalog.Find<TSource>();

    public override object? Read(ref WireReader content) => Convert(ref content);

    /// <summary>The function sees its argument complete.</summary>
    public T Convert(ref WireReader reader)
    {
        (int, int) mark = reader.Objects!.Mark;
        TSource source;
        if (isInline && !typeof(TSource).IsValueType)
        {
            source = (TSource)Source.CreateObject(reader, 0, null);
            Source.FillObject(source, ref reader);
        }
        else
        {
            source = Source.Read(ref reader);
        }

        reader.Objects!.Complete(mark);
        return convert(source);
    }
}

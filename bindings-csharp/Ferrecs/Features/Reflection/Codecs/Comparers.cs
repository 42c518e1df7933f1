namespace Ferrecs.Reflection.Codecs;

/// <summary>A set or a dictionary.</summary>
internal interface IKeyedCodec
{
    /// <summary>The collection at a place with its comparer, if it has one that files cannot name.</summary>
    (object Collection, object Comparer)? CustomComparerAt(ref byte place);
}

/// <summary>The comparers of sets and dictionaries in files.</summary>
internal static class Comparers
{
    /// <summary>In the order of <c>COMPARERS</c> in <c>core/src/tooling/wire.rs</c>.</summary>
    private static readonly object[] s_named =
    [
        StringComparer.OrdinalIgnoreCase,
        StringComparer.InvariantCulture,
        StringComparer.InvariantCultureIgnoreCase,
        ReferenceEqualityComparer.Instance,
    ];

    public static bool IsCustom<T>(IEqualityComparer<T> comparer) =>
        comparer != EqualityComparer<T>.Default && !ReferenceEquals(comparer, StringComparer.Ordinal) &&
        Array.IndexOf(s_named, comparer) < 0;

    /// <summary>The option of a collection's entry in a graph. It refuses a comparer that a load would lose.</summary>
    public static int OptionOf<T>(
        IEqualityComparer<T> comparer, object collection, ValueCodec codec, WireWriter writer) =>
        comparer == EqualityComparer<T>.Default ? 0
        : writer.Objects is { IsForLoad: true } objects && IsCustom(comparer) &&
            !objects.KeepComparer.Contains(collection)
            ? throw new NotSupportedException(
                $"A {codec.Name} compares its keys with a {comparer.GetType().Name}, which a load would lose. " +
                "Give it " +
                "that comparer in its field's initializer, in a type that has a constructor without parameters.")
        : Array.IndexOf(s_named, comparer) + 1;

    /// <summary>The comparer that an option names, or else that of the collection which a constructor made.</summary>
    public static IEqualityComparer<T>? Of<T>(int option, IEqualityComparer<T>? initial) =>
        option == 0 ? initial
            : s_named.ElementAtOrDefault(option - 1) as IEqualityComparer<T> ?? throw new WorldFormatException(
            $"The comparer of a set or a dictionary does not suit keys of the type {typeof(T).Name}. Remove it.");
}

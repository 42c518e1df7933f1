namespace Ferrecs.Tests;

/// <summary>Records what <c>For</c> visits, in order.</summary>
internal static class Visits
{
    public static List<T> Visited<T>(this Stream<T> stream)
        where T : notnull
    {
        List<T> seen = [];
        stream.For((ref T value) => seen.Add(value));
        return seen;
    }

    public static List<T> Visited<T>(this FilteredStream<T> stream)
        where T : notnull
    {
        List<T> seen = [];
        stream.For((ref T value) => seen.Add(value));
        return seen;
    }

    public static List<(T0, T1)> Visited<T0, T1>(this Stream<T0, T1> stream)
        where T0 : notnull
        where T1 : notnull
    {
        List<(T0, T1)> seen = [];
        stream.For((ref T0 first, ref T1 second) => seen.Add((first, second)));
        return seen;
    }
}

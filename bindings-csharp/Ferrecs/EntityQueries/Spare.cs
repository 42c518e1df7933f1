namespace Ferrecs.EntityQueries;

/// <summary>Each thread's working objects of one kind: as many as its queries have ever been nested deep.</summary>
internal static class Spare<T> where T : class, new()
{
    [ThreadStatic]
    private static Stack<T>? t_spares;

    public static T Rent() => t_spares is { } spares && spares.TryPop(out T? spare) ? spare : new T();

    /// <summary>Takes back an object that no longer refers to anything of a world or of the user.</summary>
    public static void Return(T spare) => (t_spares ??= new()).Push(spare);
}

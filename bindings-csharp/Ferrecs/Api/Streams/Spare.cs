namespace Ferrecs.Api;

/// <summary>Each thread's working objects of one kind: as many as its queries have ever been nested deep.</summary>
internal static class Spare<T> where T : class, new()
{
    [ThreadStatic]
    private static Stack<T>? t_spares;

    [ThreadStatic]
    private static int t_made;

    public static T Rent()
    {
        Stack<T> spares = t_spares ??= new();
        if (spares.TryPop(out T? spare))
        {
            return spare;
        }

        spares.EnsureCapacity(++t_made);
        return new T();
    }

    /// <summary>
    /// Takes back an object of this thread's that no longer refers to anything of a world or of the user.
    /// </summary>
    /// <remarks>It needs no memory, since it runs before a lock is released.</remarks>
    public static void Return(T spare) => t_spares!.Push(spare);
}

namespace Ferrecs.Engine;

/// <summary>The body of every finalizer. An exception that left one would end the process.</summary>
internal static unsafe class Finalizer
{
    /// <summary>
    /// Runs <paramref name="release"/> or, if the heap is too full for that, leaves it to the next collection.
    /// </summary>
    /// <remarks>It takes a pointer because a delegate would have to be allocated.</remarks>
    public static void Run<T>(T owner, delegate*<T, void> release) where T : class
    {
        try
        {
            // SAFETY: only static methods have function pointers, and none is unloaded before its caller.
            release(owner);
        }
        catch (OutOfMemoryException)
        {
            GC.ReRegisterForFinalize(owner);
        }
    }
}

namespace Ferrecs.Engine;

/// <summary>An object whose finalizer has something to free.</summary>
internal interface IFinalized
{
    void Free();
}

/// <summary>The body of every finalizer. An exception that left one would end the process.</summary>
internal static class Finalizer
{
    /// <summary>Frees what an object owns or, if the heap is too full, leaves that to the next collection.</summary>
    public static void Run(IFinalized owner)
    {
        try
        {
            owner.Free();
        }
        catch (OutOfMemoryException)
        {
            GC.ReRegisterForFinalize(owner);
        }
    }
}

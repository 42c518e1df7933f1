namespace Ferrecs.Tests;

internal static class Allocations
{
    /// <summary>Asserts that <paramref name="frame"/> stops allocating on this thread once it is warm.</summary>
    /// <remarks>
    /// It takes the best of several windows. The runtime allocates now and then as it recompiles, and a background collection
    /// can add up to 8 KB to the count of a thread that has allocated nothing.
    /// </remarks>
    public static void None(Action frame)
    {
        long least = long.MaxValue;
        for (int window = 0; window < 5 && least > 0; window++)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int round = 0; round < 10; round++)
            {
                frame();
            }

            least = Math.Min(least, GC.GetAllocatedBytesForCurrentThread() - before);
        }

        Assert.Equal(0, least);
    }
}

namespace Ferrecs.Tests;

internal static class Allocations
{
    /// <summary>Asserts that <paramref name="frame"/> stops allocating on this thread once it is warm.</summary>
    public static void None(Action frame) => AtMost(0, () =>
    {
        for (int round = 0; round < 10; round++)
        {
            frame();
        }
    });

    /// <summary>Asserts that one run of <paramref name="work"/> allocates no more than so many bytes on this thread, once it is warm.</summary>
    /// <remarks>
    /// It takes the best of several runs. The runtime allocates now and then as it recompiles, and a background collection
    /// can add up to 8 KB to the count of a thread that has allocated nothing.
    /// </remarks>
    public static void AtMost(long bytes, Action work)
    {
        long least = long.MaxValue;
        for (int run = 0; run < 5 && least > bytes; run++)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            work();
            least = Math.Min(least, GC.GetAllocatedBytesForCurrentThread() - before);
        }

        Assert.InRange(least, 0, bytes);
    }
}

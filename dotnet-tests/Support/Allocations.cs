namespace Ferrecs.Tests;

internal static class Allocations
{
    /// <summary>Asserts that <paramref name="frame"/> stops allocating on this thread once it is warm.</summary>
    /// <remarks>
    /// The runtime allocates now and then by itself, so a window with an allocation is followed by another. Each is
    /// longer than all before it, so it meets whatever recurs within the first, and a list that grows by doubling too.
    /// </remarks>
    public static void None(Action frame)
    {
        long bytes = BytesOf(frame, rounds: 10);
        for (int rounds = 256; rounds <= 1024; rounds *= 2)
        {
            if ((bytes = BytesOf(frame, rounds)) == 0)
            {
                break;
            }
        }

        Assert.Equal(0, bytes);
    }

    private static long BytesOf(Action frame, int rounds)
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        while (rounds-- > 0)
        {
            frame();
        }

        return GC.GetAllocatedBytesForCurrentThread() - before;
    }
}

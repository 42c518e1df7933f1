namespace Ferrecs.Tests.Commands;

internal static class Allocations
{
    /// <summary>Asserts that <paramref name="frame"/> stops allocating on this thread once it is warm.</summary>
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

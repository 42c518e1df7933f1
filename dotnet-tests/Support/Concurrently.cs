namespace Ferrecs.Tests;

internal static class Concurrently
{
    /// <summary>
    /// Starts <paramref name="work"/> on dedicated threads at the same moment and waits for all of them.
    /// </summary>
    public static void Run(int threads, Action<int> work)
    {
        using var start = new Barrier(threads);
        Task.WaitAll(Enumerable.Range(0, threads).Select(Launch).ToArray());

        Task Launch(int thread) => Task.Factory.StartNew(
            () =>
            {
                start.SignalAndWait();
                work(thread);
            },
            CancellationToken.None,
            TaskCreationOptions.LongRunning,
            TaskScheduler.Default);
    }
}

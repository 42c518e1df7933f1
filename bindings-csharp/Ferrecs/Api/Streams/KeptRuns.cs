namespace Ferrecs.Api;

/// <summary>Moves the blocks that stay when a view's list is updated.</summary>
internal static class KeptRuns
{
    /// <summary>Copies runs of entries that are <paramref name="stride"/> long. The two arrays may be one.</summary>
    public static void Move<T>(ReadOnlySpan<KeptRun> runs, T[] source, T[] target, int stride)
    {
        // Runs keep their order, so moving those that go down first to last, and the others last to first, overwrites
        // nothing that has yet to move.
        foreach (KeptRun run in runs)
        {
            if (run.To < run.From || (run.To == run.From && source != target))
            {
                Array.Copy(source, run.From * stride, target, run.To * stride, run.Count * stride);
            }
        }

        for (int n = runs.Length - 1; n >= 0; n--)
        {
            if (runs[n] is var run && run.To > run.From)
            {
                Array.Copy(source, run.From * stride, target, run.To * stride, run.Count * stride);
            }
        }
    }
}

namespace Ferrecs.Benchmarks;

/// <summary>One piece of work to measure.</summary>
/// <param name="Name">What filters and <see cref="EntryAttribute"/> call it.</param>
/// <param name="Description">The work, in a line.</param>
/// <param name="Counts">The sizes to measure.</param>
/// <param name="Targets">What Ferrecs should reach.</param>
internal sealed record Row(string Name, string Description, int[] Counts, params Target[] Targets)
{
    /// <summary>The number of entities in a small world.</summary>
    public const int Few = 100;

    private static readonly Target SmallTarget = new(1.5, Contestant.BestPeer);

    /// <summary>The sizes of most rows.</summary>
    public static readonly int[] UsualCounts = [1_000, 100_000];

    /// <summary>The sizes of rows that iterate.</summary>
    public static readonly int[] IterationCounts = [.. UsualCounts, 1_000_000];

    /// <summary>A further size, that of a small world. Those timings have a mean and a target of their own.</summary>
    public int? SmallCount { get; init; }

    /// <summary>All sizes, smallest first.</summary>
    public int[] AllCounts => SmallCount is { } small ? [.. Counts.Append(small).Order()] : Counts;

    /// <summary>How many times one run goes over its entities. Times are per entity and pass.</summary>
    public int Passes { get; init; } = 1;

    /// <summary>The unit of the row's figures.</summary>
    public string Unit { get; init; } = "ns";

    /// <summary>What makes figures of the row's trials, in place of the median time per entity.</summary>
    public Func<Trial[], Figure[]>? Statistic { get; init; }

    /// <summary>
    /// Whether its timings count in the geometric means and the chart. They do not if another row has the same work.
    /// </summary>
    public bool IsCounted { get; init; } = true;

    /// <summary>Whether it needs schemas by reflection, which leaves it out under NativeAOT.</summary>
    public bool NeedsJit { get; init; }

    /// <summary>What Ferrecs should reach at one size.</summary>
    public IEnumerable<Target> TargetsAt(int count) => count == SmallCount
        ? Targets.Where(target => target.Count == count).Prepend(SmallTarget)
        : Targets.Where(target => (target.Count ?? count) == count);

    /// <summary>Whether a filter from the command line selects this row.</summary>
    public bool Matches(string filter) => Name.Contains(filter, StringComparison.OrdinalIgnoreCase);
}

/// <summary>The most that the figure of Ferrecs may be.</summary>
/// <param name="AtMost">The limit.</param>
/// <param name="Of">The contestant whose figure the limit is a multiple of, or null for the row's own unit.</param>
/// <param name="Count">The one size that the target holds at, or null for all.</param>
internal sealed record Target(double AtMost, Contestant? Of = null, int? Count = null);

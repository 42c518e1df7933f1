using System.Buffers;
using System.Runtime.InteropServices;
using Ferrecs.Spatial;

namespace Ferrecs.EntityQueries;

/// <summary>
/// One run of a terminal, for either style of query. It is a copy, so a delegate that changes the query cannot disturb
/// it.
/// </summary>
internal readonly struct Evaluation(Selection selection, StreamView view, Area area)
{
    /// <summary>The index that stands in for a scan of the area.</summary>
    public NativeGrid? Grid { get; init; }

    public Ordering? Ordering { get; init; }

    public int Skip { get; init; }

    public int Take { get; init; } = int.MaxValue;

    private bool IsPaged => Skip > 0 || Take < int.MaxValue;

    /// <summary>For terminals whose answer a sort cannot change.</summary>
    private Evaluation Unsorted => this with { Ordering = null };

    /// <summary>A sort matters to a random pick only by choosing the page.</summary>
    private Evaluation ForSampling => IsPaged ? this : Unsorted;

    public void Execute(List<Entity> results)
    {
        ArgumentNullException.ThrowIfNull(results);
        results.Clear();
        Run(new ListSink(results));
    }

    public List<Entity> Execute()
    {
        List<Entity> results = [];
        Execute(results);
        return results;
    }

    public Entity? First() => (this with { Take = Math.Min(Take, 1) }).Run(default(FirstSink)).Found;

    public bool Any() => Unsorted.First() is not null;

    public int Count() => Grid is null && selection.CountsInBulk
        ? Math.Clamp((selection.IsWholeQuery ? selection.Query.Count : CountInBulk()) - Skip, 0, Take)
        : Unsorted.Run(default(CountSink)).Total;

    public Entity? Pick(Random random) => ForSampling.Run(new PickSink(random)).Picked;

    public List<Entity> Sample(int size, Random random)
    {
        List<Entity> sample = [];
        if (size > 0)
        {
            ForSampling.Run(new SampleSink(sample, size, random));
        }

        return sample;
    }

    /// <summary>Fixes the matches and then hands them over, all under one lock.</summary>
    public void Visit<TState>(TState state, ReadOnlySpanAction<Entity, TState> visit)
    {
        List<Entity> matches = Spare<List<Entity>>.Rent();
        Pass pass = view.Begin(writes: 0);
        bool completed = false;
        try
        {
            var sink = new ListSink(matches);
            Feed(pass, ref sink);
            visit(CollectionsMarshal.AsSpan(matches), state);
            completed = true;
        }
        finally
        {
            matches.Clear();
            Spare<List<Entity>>.Return(matches);
            pass.End(completed);
        }
    }

    private int CountInBulk()
    {
        Pass pass = view.Begin(writes: 0);
        try
        {
            return selection.Count(pass, area);
        }
        finally
        {
            pass.End();
        }
    }

    private TSink Run<TSink>(TSink sink) where TSink : struct, ISink
    {
        Pass pass = view.Begin(writes: 0);
        bool completed = false;
        try
        {
            Feed(pass, ref sink);
            completed = true;
            return sink;
        }
        finally
        {
            pass.End(completed);
        }
    }

    private void Feed<TSink>(in Pass pass, ref TSink sink) where TSink : struct, ISink
    {
        if (Take == 0)
        {
            return;
        }

        if (Ordering is not null)
        {
            Ranking ranking = Ordering.Rent();
            Ranking.Sink ranked = ranking.Begin((int)Math.Min((long)Skip + Take, int.MaxValue));
            Find(pass, ref ranked);
            ranking.Drain(Skip, ref sink);
            Ordering.Return(ranking);
        }
        else if (IsPaged)
        {
            var page = new PageSink<TSink>(sink, Skip, Take);
            Find(pass, ref page);
            sink = page.Inner;
        }
        else
        {
            Find(pass, ref sink);
        }
    }

    private void Find<TSink>(in Pass pass, ref TSink sink) where TSink : struct, ISink
    {
        if (Grid is null)
        {
            selection.Scan(pass, area, ref sink);
        }
        else
        {
            selection.LookUp(Grid, area, ref sink);
        }
    }
}

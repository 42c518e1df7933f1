namespace Ferrecs.EntityQueries;

/// <summary>The keys of a sort, most significant first. It keeps its last ranking's memory for the next run.</summary>
internal sealed class Ordering(params SortKey[] keys)
{
    private Ranking? _spare;

    public Ordering Then(SortKey key) => new([.. keys, key]);

    public Ranking Rent() => Interlocked.Exchange(ref _spare, null) ?? new Ranking(keys);

    public void Return(Ranking ranking) => _spare = ranking;
}

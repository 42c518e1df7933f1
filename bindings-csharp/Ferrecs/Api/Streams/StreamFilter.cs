namespace Ferrecs.Api;

/// <summary>All that narrows a stream, whatever its arity: a filter for archetypes, and predicates on rows.</summary>
internal abstract record StreamFilter(TermFilter? Terms)
{
    /// <summary>A bit for each field that has a predicate.</summary>
    public abstract int Tested { get; }

    public abstract bool HasTests { get; }

    /// <summary>Only a loop knows which rows pass the predicates, so it reports those.</summary>
    public int WritesOf(int writes) => HasTests ? Writes.Reporting(writes) : writes;

    /// <summary>Finds the next consecutive rows that pass the predicates, and tests each row once.</summary>
    /// <param name="cursor">The cursor.</param>
    /// <param name="first">The row to start at, which is moved on to the first that passes.</param>
    /// <returns>Their number, which is zero if none is left. The row after them has failed.</returns>
    public abstract int NextRun(in Cursor cursor, ref int first);

    /// <summary>Gives a body each run of rows that pass. With wildcards, an entity can have several.</summary>
    public TRows ForRuns<TRows>(StreamView view, TRows rows, int writes) where TRows : struct, IRows =>
        Run(view, rows, writes, []);

    /// <summary>Gives a body the row of each entity that passes, in runs and without columns to rely on.</summary>
    public TRows ForEntities<TRows>(StreamView view, TRows rows, string call) where TRows : struct, IRows
    {
        if (HasTests && view.HasWildcard)
        {
            view.RefuseWildcards($"{call} with Where");
        }

        return view.HasWildcard ? Run(view.Source.Rows, rows, writes: 0, view.Fields) : ForRuns(view, rows, writes: 0);
    }

    private TRows Run<TRows>(StreamView view, TRows rows, int writes, Term[] needed) where TRows : struct, IRows
    {
        TermFilter? filter = Terms;
        bool picks = false;
        foreach (Term term in needed)
        {
            picks |= view.Source.Picks || view.World.Types.IsSparse(term.Type);
        }

        if (picks)
        {
            (filter, needed) = ((filter ?? TermFilter.None).With(needed), []);
        }

        var runs = new FilteredRuns<TRows>(this, rows, needed, view, WritesOf(writes));
        Runner.For(view, ref runs, 0, WritesOf(writes), filter);
        return runs.Body;
    }
}

/// <summary>Gives a body the runs of rows that pass, in the archetypes that have what is <c>needed</c>.</summary>
internal struct FilteredRuns<TRows>(StreamFilter filter, TRows body, Term[] needed, StreamView view, int writes)
    : IRows where TRows : struct, IRows
{
    private TRows _body = body;

    public readonly TRows Body => _body;

    public void Run<TSite>(ref Cursor cursor) where TSite : struct
    {
        for (bool more = true; more && filter.Terms.Seek(ref cursor); more = cursor.MoveNext())
        {
            bool hasNeeded = HasNeeded(cursor.World, cursor.Block.Archetype);
            for (int first = 0, count; hasNeeded && (count = filter.NextRun(cursor, ref first)) > 0; first += count + 1)
            {
                Cursor run = cursor.Slice(first, count);
                if (Writes.IsReported(writes))
                {
                    view.Lend(run.Handles, writes);
                }

                _body.Run<TSite>(ref run);
            }
        }
    }

    private readonly bool HasNeeded(WorldCore world, int id)
    {
        foreach (Term term in needed)
        {
            if (!world.Archetypes[id].Has(term.Type, world.KeyOf(term.Match)))
            {
                return false;
            }
        }

        return true;
    }
}

/// <summary>Counts the rows that it is given.</summary>
internal struct RowCounter : IRows
{
    public int Total { get; private set; }

    public void Run<TSite>(ref Cursor cursor) where TSite : struct
    {
        do
        {
            Total += cursor.Count;
        }
        while (cursor.MoveNext());
    }
}

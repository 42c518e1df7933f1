namespace Ferrecs.Systems;

/// <summary>A system that visits the rows of a stream, whatever its arity.</summary>
internal abstract class StreamRun : SystemRun
{
    private readonly int _writes;
    private TermFilter? _filter;
    private bool _isMultithreaded;
    private int _rows;

    /// <summary><paramref name="reads"/> has a bit for each field that the callback takes as <c>in</c>.</summary>
    protected StreamRun(SystemPlan plan, int reads, Delegate action)
        : base(plan.View.World)
    {
        ArgumentNullException.ThrowIfNull(action);
        (_, _, StreamView view, StreamFilter filter, int optional) = plan;
        Term[] fields = [.. view.Fields.Select(
            (field, n) => (reads >> n & 1) != 0 && field.Match.IsPlain ? field with { Clause = Clause.Reads } : field)];
        View = new StreamView(view.Source.Relaxed(fields, optional), fields) { Optional = optional };
        (_writes, _filter) = (filter.WritesOf(~reads), filter.Terms);
        View.Source.ReleaseWhenUnreachable();
        Site = System.Runtime.CompilerServices.RuntimeFeature.IsDynamicCodeCompiled
            ? action.Method.GetHashCode() | 1
            : 0;
    }

    public TermFilter? Filter => _filter;

    protected StreamView View { get; }

    /// <summary>What stands for a source line in <see cref="CallSites{TRows}"/>.</summary>
    protected int Site { get; }

    public SystemHandle Register(string name, Phase phase)
    {
        SystemHandle handle = Scheduler.Of(World).Add(name, phase, this, View.Source.Id);
        for (int field = 0; field < View.Fields.Length; field++)
        {
            handle.Declare(View.Fields[field].Type, (_writes >> field & 1) != 0);
        }

        return handle;
    }

    public void SplitOverThreads()
    {
        View.RefuseWildcards("Multithreaded()");
        _isMultithreaded = true;
    }

    /// <summary>Limits the system to entities for which the type is not switched off.</summary>
    public void RequireEnabled(ComponentType type) =>
        _filter = (_filter ?? TermFilter.None).With([new Term(type, default, Clause.Enabled)]);

    /// <summary>Limits the system to the rows in which the type has been written, or added.</summary>
    public void RequireChange(ComponentType type, Clause change)
    {
        ChangeStamps.Track(World, type);
        Term[] named = Array.FindAll(View.Fields, field => field.Type == type);
        _filter = (_filter ?? TermFilter.None).With(
            [.. named.DefaultIfEmpty(new Term(type, default)).Select(term => term with { Clause = change })]);
    }

    /// <summary>Takes note of rows that this run has visited.</summary>
    public void CountRows(int rows) => _ = _isMultithreaded ? Interlocked.Add(ref _rows, rows) : _rows += rows;

    /// <summary>Takes note of a row that has passed the stream's tests.</summary>
    protected void Admit(Entity entity)
    {
        if (Writes.IsReported(_writes))
        {
            View.Lend(entity, _writes);
        }
    }

    /// <summary>Runs a loop, and gives the number of rows that it has counted.</summary>
    protected int Visit<TRows>(TRows rows) where TRows : struct, IRows
    {
        _rows = 0;
        if (_isMultithreaded)
        {
            JobRunner.Run(View, rows, Site, _filter, _writes);
        }
        else
        {
            Runner.For(View, ref rows, Site, _writes, _filter);
        }

        return _rows;
    }
}

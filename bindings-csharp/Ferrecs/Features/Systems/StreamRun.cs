namespace Ferrecs.Systems;

/// <summary>A system that visits the rows of a stream, whatever its arity.</summary>
internal abstract class StreamRun : SystemRun
{
    private readonly ArchetypeFilter? _filter;
    private readonly Predicate<Term> _isElsewhere;
    private Term[] _changes = [];
    private ComponentType[] _enabled = [];
    private bool _isMultithreaded;
    private int _rows;

    /// <summary><paramref name="reads"/> has a bit for each field that the callback takes as <c>in</c>.</summary>
    protected StreamRun(StreamView view, ArchetypeFilter? filter, int reads, Delegate action)
        : base(view.World)
    {
        ArgumentNullException.ThrowIfNull(action);
        Term[] fields = [.. view.Fields.Select(
            (field, n) => (reads >> n & 1) != 0 && field.Match.IsPlain ? field with { Clause = Clause.Reads } : field)];
        (View, Writes, _filter) = (new StreamView(view.Source.Reading(fields), fields), ~reads, filter);
        View.Source.ReleaseWhenUnreachable();
        _isElsewhere = term => !term.Type.IsUniversal && World.Types.AspectOf(term.Type) != View.Source.Aspect.Id;
        Site = System.Runtime.CompilerServices.RuntimeFeature.IsDynamicCodeCompiled
            ? action.Method.GetHashCode() | 1
            : 0;
    }

    /// <summary>
    /// Whether the loop has to ask <see cref="Admits(in Block)"/> about each block, and look out for inherited values.
    /// </summary>
    public bool FiltersBlocks =>
        _filter is not null || World.Stamps is not null || World.Types.AnyShared || _enabled.Length > 0;

    /// <summary>Whether the loop has to ask <see cref="Admits(in Block, Entity)"/> about each row.</summary>
    public bool FiltersRows => _enabled.Length > 0 || FollowsOtherAspect;

    protected StreamView View { get; }

    /// <summary>What stands for a source line in <see cref="CallSites{TRows}"/>.</summary>
    protected int Site { get; }

    private int Writes { get; }

    /// <summary>Whether a type whose changes count is stored in another aspect, and so in no block.</summary>
    private bool FollowsOtherAspect => Array.Exists(_changes, _isElsewhere);

    public SystemHandle Register(string name, Phase phase)
    {
        SystemHandle handle = Scheduler.Of(World).Add(name, phase, this, View.Source.Id);
        for (int field = 0; field < View.Fields.Length; field++)
        {
            handle.Declare(View.Fields[field].Type, (Writes >> field & 1) != 0);
        }

        return handle;
    }

    public void SplitOverThreads()
    {
        View.RefuseWildcards("Multithreaded()");
        _isMultithreaded = true;
    }

    /// <summary>Limits the system to entities for which the type is not switched off.</summary>
    public void RequireEnabled(ComponentType type) => _enabled = [.. _enabled, type];

    /// <summary>Takes note of rows that this run has visited.</summary>
    public void CountRows(int rows) => _ = _isMultithreaded ? Interlocked.Add(ref _rows, rows) : _rows += rows;

    /// <summary>Limits the system to archetypes in which the type has changed.</summary>
    public void RequireChange(ComponentType type)
    {
        ChangeStamps.Track(World, type);
        Term[] named = Array.FindAll(View.Fields, field => field.Type == type);
        _changes = [.. _changes, .. named.Length > 0 ? named : [new Term(type, default)]];
    }

    /// <summary>Whether a block is to be visited. If so, the columns that the callback writes are stamped.</summary>
    public bool Admits(in Block block)
    {
        if (!HasChanged(block, default) || _filter?.Accepts(World, block.Archetype) == false)
        {
            return false;
        }

        View.Stamp(block, Writes);
        return true;
    }

    /// <summary>Whether one row of such a block is to be visited.</summary>
    /// <remarks>
    /// Entities that only inherit the types of an aspect are no members of it, and come in blocks of the main one.
    /// </remarks>
    public bool Admits(in Block block, Entity entity)
    {
        foreach (ComponentType type in _enabled)
        {
            if (World.Heap.Enabled.Of(type).IsOff(entity))
            {
                return false;
            }
        }

        int home = World.Heap.PlaceOf(View.Source.Aspect.Id, entity).Archetype;
        return home == block.Archetype
            ? !FollowsOtherAspect || HasChanged(block, entity)
            : home == 0 && HasChanged(block, entity);
    }

    /// <summary>Runs a loop that stamps its own blocks, and gives the number of rows that it has counted.</summary>
    protected int Visit<TRows>(TRows rows) where TRows : struct, IRows
    {
        _rows = 0;
        if (_isMultithreaded)
        {
            JobRunner.Run(View, rows, Site, writes: 0);
        }
        else
        {
            Runner.For(View, ref rows, Site, writes: 0);
        }

        return _rows;
    }

    private bool HasChanged(in Block block, Entity entity)
    {
        foreach (Term change in _changes)
        {
            if (ChangeStamps.Changed(World, block.Archetype, change.Type, change.Match, LastStamp, entity))
            {
                return true;
            }
        }

        return _changes.Length == 0;
    }
}

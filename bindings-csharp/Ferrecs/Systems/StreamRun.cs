using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Observers;
using Ferrecs.Queries;
using Ferrecs.Streams;

namespace Ferrecs.Systems;

/// <summary>A system that visits the rows of a stream, whatever its arity.</summary>
internal abstract class StreamRun : SystemRun
{
    private readonly ArchetypeFilter? _filter;
    private Term[] _changes = [];

    /// <summary><paramref name="reads"/> has a bit for each slot that the callback takes as <c>in</c>.</summary>
    protected StreamRun(StreamView view, ArchetypeFilter? filter, int reads, Delegate action)
        : base(view.World)
    {
        ArgumentNullException.ThrowIfNull(action);
        Term[] slots = [.. view.Slots.Select((slot, n) => (reads >> n & 1) != 0 && slot.Match.IsPlain ? slot with { Clause = Clause.Reads } : slot)];
        (View, Writes, _filter) = (new StreamView(view.Source.Reading(slots), slots), ~reads, filter);
        View.Source.ReleaseWhenUnreachable();
        Site = System.Runtime.CompilerServices.RuntimeFeature.IsDynamicCodeCompiled ? action.Method.GetHashCode() | 1 : 0;
    }

    /// <summary>Whether the loop has to ask <see cref="Admits"/> about each block, and look out for inherited values.</summary>
    public bool IsChoosy => _filter is not null || World.Stamps is not null || World.Ownership.AnyShared;

    /// <summary>The rows that this run has visited.</summary>
    public int Rows { get; set; }

    protected StreamView View { get; }

    /// <summary>What stands for a source line in <see cref="CallSites{TRows}"/>.</summary>
    protected int Site { get; }

    private int Writes { get; }

    public SystemHandle Register(string name, Phase phase)
    {
        SystemHandle handle = Scheduler.Of(World).Add(name, phase, this, View.Source.Id);
        for (int slot = 0; slot < View.Slots.Length; slot++)
        {
            handle.Declare(View.Slots[slot].Type, (Writes >> slot & 1) != 0);
        }

        return handle;
    }

    public override void RequireChange(ComponentType type)
    {
        ChangeStamps.Track(World, type);
        Term[] named = Array.FindAll(View.Slots, slot => slot.Type == type);
        _changes = [.. _changes, .. named.Length > 0 ? named : [new Term(type, default)]];
    }

    /// <summary>Whether a block is to be visited. If so, the columns that the callback writes are stamped.</summary>
    public bool Admits(in Block block)
    {
        bool changed = _changes.Length == 0;
        foreach (Term change in _changes)
        {
            changed = changed || ChangeStamps.Changed(World, block.Archetype, change.Type, change.Match, LastStamp);
        }

        if (!changed || _filter?.Accepts(World, block.Archetype) == false)
        {
            return false;
        }

        World.Stamps?.Stamp(block, View.Slots, Writes);
        return true;
    }
}

using System.Runtime.CompilerServices;

namespace Ferrecs.Copying;

/// <summary>Copies graphs of objects. Within one copy, what was one object stays one, however deep it is.</summary>
/// <remarks>
/// A copy is <see cref="Begin"/>, any number of <see cref="Detach(Array, int, int)"/>, and <see cref="End"/>, none of
/// which runs user code. <see cref="Finish"/> does, and must come before anything else sees the copies.
/// </remarks>
internal sealed class Copier
{
    /// <summary>Has the bit of every plan.</summary>
    public const ulong AllTypes = ulong.MaxValue;

    /// <summary>How deep the calls go. Objects below that wait in <see cref="_pending"/>.</summary>
    private const int MaxDepth = 16;

    private readonly CopyTable _copies = new();
    private readonly CopyPlan?[] _recentPlans = new CopyPlan?[64];
    private readonly List<(object Container, Rehasher Rehasher)> _postponed = [];
    private readonly Stack<(object Original, object Clone, CopyPlan Plan)> _pending = [];
    private int _depth;
    private CopyKind _kind;
    private ulong _mayRepeat;

    /// <summary>The entities that are copied, and their copies. It is filled after <see cref="Begin"/>.</summary>
    public Dictionary<Entity, Entity> Entities { get; } = [];

    /// <summary>The bits of the plans of all objects that the copy has met more than once.</summary>
    public ulong Repeated { get; private set; }

    /// <summary>Whether <see cref="Finish"/> has anything to do.</summary>
    public bool IsUnfinished => _postponed.Count > 0;

    /// <param name="kind">What the copies are for.</param>
    /// <param name="mayRepeat">The bits of the plans whose objects may be met twice. Others are not looked up.</param>
    public void Begin(CopyKind kind, ulong mayRepeat = AllTypes) =>
        (_kind, _mayRepeat, Repeated) = (kind, mayRepeat, 0);

    /// <summary>Has this copy refer to some objects of an array, whatever their type.</summary>
    public void Keep(Array objects, int first, int count)
    {
        foreach (object? kept in objects is object?[] all ? new ReadOnlySpan<object?>(all, first, count) : [])
        {
            if (kept is not null)
            {
                _copies.CopyOf(kept) ??= kept;
            }
        }
    }

    /// <summary>Replaces all that some elements of an array refer to by copies.</summary>
    public void Detach(Array values, int first, int count)
    {
        ((ArrayPlan)PlanOf(values)).Detach(values, first, count, this);
        while (_pending.TryPop(out (object Original, object Clone, CopyPlan Plan) next))
        {
            next.Plan.Detach(next.Original, next.Clone, this);
        }
    }

    /// <summary>Lets go of the originals. It follows <see cref="Begin"/> also after an exception.</summary>
    public void End()
    {
        _copies.Clear();
        Entities.Clear();
        Array.Clear(_recentPlans);
        _pending.Clear();
        _depth = 0;
    }

    /// <summary>Lets the copied sets and dictionaries find their keys, the innermost first.</summary>
    public void Finish() => TakeUnfinished()?.Invoke();

    /// <summary>Takes the work of <see cref="Finish"/>, for a caller that may not run user code yet.</summary>
    public Action? TakeUnfinished()
    {
        return IsUnfinished ? Take(_postponed) : null;

        static Action Take(List<(object Container, Rehasher Rehasher)> postponed)
        {
            List<(object Container, Rehasher Rehasher)> taken = [.. postponed];
            postponed.Clear();
            taken.Reverse();
            return () => taken.ForEach(work => work.Rehasher.Run(work.Container));
        }
    }

    /// <summary>Drops the work of <see cref="Finish"/>, for copies that nothing will use.</summary>
    public void Abandon() => _postponed.Clear();

    /// <summary>Whether a container's copy will be searched, and may have keys that belong elsewhere in it.</summary>
    public bool Needs(Rehasher rehasher) =>
        _kind != CopyKind.Capture && (Entities.Count > 0 || (rehasher.Key.References.Length > 0 && !rehasher.IsSorted));

    /// <summary>
    /// Leaves work to <see cref="Finish"/>. Call it before detaching the keys, so that theirs is done first.
    /// </summary>
    public void Postpone(object container, Rehasher rehasher) => _postponed.Add((container, rehasher));

    public void Detach<T>(Span<T> values, FieldLayout layout)
    {
        foreach (ref T value in values)
        {
            Detach(ref Unsafe.As<T, byte>(ref value), layout);
        }
    }

    /// <summary>Replaces the entities and objects in a value, or in an object's data, that has this layout.</summary>
    public void Detach(ref byte data, FieldLayout layout)
    {
        Refuse(layout.Problem);
        foreach (int offset in layout.References)
        {
            // SAFETY: the layout has a reference here, and a copy has the type of its original.
            ref object? field = ref Unsafe.As<byte, object?>(ref Unsafe.Add(ref data, offset));
            if (field is { } original)
            {
                field = CopyOf(original);
            }
        }

        if (Entities.Count > 0)
        {
            Remap(ref data, layout);
        }

    }

    private void Remap(ref byte data, FieldLayout layout)
    {
        foreach (int offset in layout.Entities)
        {
            // SAFETY: the layout has an entity here, which a packed struct may leave unaligned.
            ref byte field = ref Unsafe.Add(ref data, offset);
            if (Entities.TryGetValue(Unsafe.ReadUnaligned<Entity>(ref field), out Entity copy))
            {
                Unsafe.WriteUnaligned(ref field, copy);
            }
        }
    }

    private object CopyOf(object original)
    {
        CopyPlan plan = PlanOf(original);
        if (plan.Keeps || (_kind == CopyKind.Duplicate && original is Behavior))
        {
            Refuse(plan.Problem);
            return original;
        }

        object clone;
        if ((plan.Bit & _mayRepeat) == 0)
        {
            clone = plan.Clone(original);
        }
        else
        {
            ref object? copy = ref _copies.CopyOf(original);
            if (copy is not null)
            {
                Repeated |= plan.Bit;
                return copy;
            }

            clone = copy = plan.Clone(original);
        }

        if (!plan.IsLeaf && _depth < MaxDepth)
        {
            _depth++;
            plan.Detach(original, clone, this);
            _depth--;
        }
        else if (!plan.IsLeaf)
        {
            _pending.Push((original, clone, plan));
        }

        return clone;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private CopyPlan PlanOf(object instance)
    {
        Type type = instance.GetType();
        int position = (int)((ulong)type.TypeHandle.Value * 0x9E3779B97F4A7C15 >> 58);
        return _recentPlans[position] is { } plan && ReferenceEquals(plan.Type, type)
            ? plan
            : _recentPlans[position] = CopyPlans.Of(instance);
    }

    /// <summary>A snapshot that shared state with its world would restore wrong values in silence.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Refuse(string? problem)
    {
        if (problem is not null && _kind == CopyKind.Capture)
        {
            throw new NotSupportedException(problem);
        }
    }
}

/// <summary>What a copy is for.</summary>
internal enum CopyKind
{
    /// <summary>A snapshot's own objects, which are only ever enumerated or copied again.</summary>
    Capture,

    /// <summary>The objects of a world that is restored, or of entities in another world.</summary>
    Whole,

    /// <summary>
    /// The objects of a duplicate or an instance. A behavior stays with the entity that it belongs to.
    /// </summary>
    Duplicate,
}

namespace Ferrecs.EntityQueries;

/// <summary>Applies, during one run, the filters that look at one entity at a time.</summary>
internal sealed class RowTester
{
    private Filters _filters = Filters.None;
    private Bound[] _bound = [];
    private int _count;
    private bool _testsEnabled;
    private bool _testsValues;

    /// <summary>A tester, or null if the filters would let every row pass.</summary>
    public static RowTester? Rent(WorldCore world, Filters filters)
    {
        RowTester tester = Spare<RowTester>.Rent();
        (tester._filters, tester._testsEnabled, tester._testsValues) = (filters, false, false);
        foreach (Requirement required in filters.Required)
        {
            TypeBits switches = filters.OnlyEnabled ? world.Heap.Enabled.Of(required.Type) : default;
            bool hasFlag = filters.OnlyEnabled && required.MayHaveFlag;
            if (switches.AnyOff || hasFlag || required.HasPredicate)
            {
                Arrays.Reach(ref tester._bound, tester._count++) = new Bound(required, switches, hasFlag);
                tester._testsEnabled |= switches.AnyOff || hasFlag;
                tester._testsValues |= required.HasPredicate;
            }
        }

        if (tester._count == 0 && filters.Parents.IsEmpty && filters.Predicates.IsEmpty)
        {
            tester.Return();
            return null;
        }

        return tester;
    }

    public void Return()
    {
        _bound.AsSpan(0, _count).Clear();
        (_filters, _count) = (Filters.None, 0);
        Spare<RowTester>.Return(this);
    }

    /// <summary>Turns to the archetype that the next rows are of.</summary>
    public void Enter(Archetype archetype)
    {
        foreach (ref Bound bound in _bound.AsSpan(0, _count))
        {
            bound.Column = archetype.Find(bound.Required.Type);
        }
    }

    public bool Passes(Entity entity, int row)
    {
        if (_testsEnabled && !IsEnabled(entity, row))
        {
            return false;
        }

        foreach (Entity parent in _filters.Parents)
        {
            if (entity.Parent != parent)
            {
                return false;
            }
        }

        if (_testsValues && !ValuesPass(entity, row))
        {
            return false;
        }

        foreach (Func<Entity, bool> predicate in _filters.Predicates)
        {
            if (!predicate(entity))
            {
                return false;
            }
        }

        return true;
    }

    private bool IsEnabled(Entity entity, int row)
    {
        foreach (ref Bound bound in _bound.AsSpan(0, _count))
        {
            if (bound.EnabledBits.IsOff(entity) || (bound.HasFlag &&
                bound.Required.IsFlaggedOff(bound.CellOf(entity, row, out int at), at)))
            {
                return false;
            }
        }

        return true;
    }

    private bool ValuesPass(Entity entity, int row)
    {
        foreach (ref Bound bound in _bound.AsSpan(0, _count))
        {
            if (bound.Required.HasPredicate && !bound.Required.Passes(bound.CellOf(entity, row, out int at), at))
            {
                return false;
            }
        }

        return true;
    }

    private record struct Bound(Requirement Required, TypeBits EnabledBits, bool HasFlag, Cells Column = default)
    {
        /// <summary>A type without a column in the archetype is sparse, or of another aspect.</summary>
        public readonly Array CellOf(Entity entity, int row, out int at)
        {
            at = Column.First + row;
            return Column.Values ?? Reading.Find(WorldSlots.Of(entity), entity, Required.Type, KeyBits.Plain, out at)!;
        }
    }
}

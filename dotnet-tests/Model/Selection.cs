namespace Ferrecs.Tests.Model;

internal enum Clause
{
    Has,
    Not,
    Any,
}

/// <summary>The terms of a query on one aspect, which both the real world and the model can evaluate.</summary>
internal sealed record Selection(string Aspect, (Clause Clause, Pattern Pattern)[] Terms)
{
    public Query Compile(World world)
    {
        QueryBuilder builder = world.Query();
        foreach ((Clause clause, Pattern pattern) in Terms)
        {
            pattern.Kind.AddTerm(builder, clause, pattern.Match);
        }

        return builder.Compile();
    }

    public Entity[] In(PlainWorld model) =>
        [.. model.MembersOf(Aspect).Where(e => model.TraitsOf(e).IsSeenByQueries && Accepts(model[e].Keys))];

    public override string ToString() => string.Join(' ', Terms);

    private bool Accepts(IEnumerable<Slot> slots)
    {
        ILookup<Clause, bool> held = Terms.ToLookup(term => term.Clause, term => slots.Any(term.Pattern.Selects));
        return !held[Clause.Has].Contains(false)
            && !held[Clause.Not].Contains(true)
            && (!held.Contains(Clause.Any) || held[Clause.Any].Contains(true));
    }
}

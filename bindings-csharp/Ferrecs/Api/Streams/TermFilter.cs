using System.Runtime.InteropServices;

namespace Ferrecs.Api;

/// <summary>Narrows a stream by components, without compiling a query.</summary>
/// <param name="required">An entity must have one component of each group.</param>
/// <param name="rejected">It must have none of these.</param>
/// <param name="conditions">What only the core can test: enabled bits and changes.</param>
internal sealed class TermFilter(Comp[][] required, Comp[] rejected, Term[] conditions)
{
    public static readonly TermFilter None = new([], [], []);

    private readonly Comp[][] _required = required;
    private readonly Comp[] _rejected = rejected;
    private readonly Term[] _conditions = conditions;

    public TermFilter Has(Comp[] components) =>
        new([.. _required, .. NotNull(components).Chunk(1)], _rejected, _conditions);

    public TermFilter HasAny(Comp[] components) =>
        new([.. _required, [.. NotNull(components)]], _rejected, _conditions);

    public TermFilter Not(Comp[] components) => new(_required, [.. _rejected, .. NotNull(components)], _conditions);

    /// <summary>Changes are alternatives to each other, so they go last, side by side.</summary>
    public TermFilter With(Term[] terms) =>
        new(_required, _rejected, [.. _conditions.Concat(terms).OrderBy(term => term.Clause >= Clause.Changed)]);

    /// <summary>
    /// Some leading terms and then a filter's, for the core, in <paramref name="room"/> if they fit. An Any is an
    /// alternative to the Has before it. Nothing may pass if no world has heard of any type of a group.
    /// </summary>
    public static Span<NativeTerm> Encode(
        TermFilter? filter, WorldCore world, Span<NativeTerm> room, out bool mayPass, Term[]? leading = null)
    {
        mayPass = true;
        if (filter is null)
        {
            return Term.Encode(leading, world, room);
        }

        List<Term> terms = Spare<List<Term>>.Rent();
        try
        {
            terms.AddRange(leading.AsSpan());
            foreach (Comp[] group in filter._required)
            {
                mayPass &= AddTerms(terms, group, Clause.Has, Clause.Any);
            }

            AddTerms(terms, filter._rejected, Clause.Not, Clause.Not);
            terms.AddRange(filter._conditions);
            return Term.Encode(CollectionsMarshal.AsSpan(terms), world, room);
        }
        finally
        {
            terms.Clear();
            Spare<List<Term>>.Return(terms);
        }
    }

    /// <summary>Whether it may accept only some rows of an archetype.</summary>
    public bool Picks(WorldCore world)
    {
        bool picks = _conditions.Length > 0 || HasSparse(world, _rejected);
        foreach (Comp[] group in _required)
        {
            picks = picks || HasSparse(world, group);
        }

        return picks;
    }

    /// <summary>Whether an entity has and lacks what it must.</summary>
    public bool Accepts(WorldCore world, Entity entity)
    {
        foreach (Comp[] group in _required)
        {
            if (!HasOne(world, entity, group))
            {
                return false;
            }
        }

        return !HasOne(world, entity, _rejected);
    }

    /// <summary>The same for all entities of an archetype, unless it <see cref="Picks"/>.</summary>
    public bool Accepts(WorldCore world, int id)
    {
        Archetype archetype = world.Archetypes[id];
        foreach (Comp[] group in _required)
        {
            if (!HasOne(world, archetype, group))
            {
                return false;
            }
        }

        return !HasOne(world, archetype, _rejected);
    }

    /// <summary>Refuses a type of another aspect, which the query's archetypes know nothing of.</summary>
    public void CheckAspect(NativeQuery query)
    {
        if (query.World.Types.AspectCount > 1 && !query.Picks)
        {
            CheckAspect(query, _rejected);
            foreach (Comp[] group in _required)
            {
                CheckAspect(query, group);
            }
        }
    }

    private static Comp[] NotNull(Comp[] components) =>
        components ?? throw new ArgumentNullException(nameof(components));

    private static ComponentType? TypeOf(Comp component) =>
        component.Type is { } type ? ComponentType.Find(type) : null;

    private static bool HasOne(WorldCore world, Archetype archetype, Comp[] components)
    {
        foreach (Comp component in components)
        {
            if (archetype.Has(TypeOf(component), world.KeyOf(component.Match)))
            {
                return true;
            }
        }

        return false;
    }

    private static bool HasOne(WorldCore world, Entity entity, Comp[] components)
    {
        foreach (Comp component in components)
        {
            if (TypeOf(component) is { } type &&
                Reading.Find(world, entity, type, world.KeyOf(component.Match), out _) is not null)
            {
                return true;
            }
        }

        return false;
    }

    private static bool HasSparse(WorldCore world, Comp[] components)
    {
        foreach (Comp component in components)
        {
            if (TypeOf(component) is { } type && world.Types.IsSparse(type, component.Match))
            {
                return true;
            }
        }

        return false;
    }

    private static void CheckAspect(NativeQuery query, Comp[] components)
    {
        foreach (Comp component in components)
        {
            if (TypeOf(component) is { IsUniversal: false } type && !query.World.Types.IsSparse(type) &&
                query.World.Types.AspectOf(type) is var home && home != query.Aspect.Id)
            {
                throw new InvalidOperationException(
                    $"The filter names {type}, which is stored in the aspect " +
                    $"\"{query.World.Types.AspectNames[home]}\", and the stream is of " +
                    $"\"{query.Aspect.Name}\". Test it in the loop, with Has on the entity.");
            }
        }
    }

    private static bool AddTerms(List<Term> terms, Comp[] components, Clause first, Clause others)
    {
        int before = terms.Count;
        foreach (Comp component in components)
        {
            if (TypeOf(component) is { } type)
            {
                terms.Add(new Term(type, component.Match, terms.Count == before ? first : others));
            }
        }

        return terms.Count > before;
    }
}

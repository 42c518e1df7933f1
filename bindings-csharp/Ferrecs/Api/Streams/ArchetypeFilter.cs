namespace Ferrecs.Api;

/// <summary>Narrows a stream to some of its archetypes, without compiling a query.</summary>
/// <param name="required">An archetype must have one component of each group.</param>
/// <param name="rejected">It must have none of these.</param>
internal sealed class ArchetypeFilter(Comp[][] required, Comp[] rejected)
{
    public static readonly ArchetypeFilter None = new([], []);

    public ArchetypeFilter Has(Comp[] components) => new([.. required, .. NotNull(components).Chunk(1)], rejected);

    public ArchetypeFilter HasAny(Comp[] components) => new([.. required, [.. NotNull(components)]], rejected);

    public ArchetypeFilter Not(Comp[] components) => new(required, [.. rejected, .. NotNull(components)]);

    public bool Accepts(WorldCore world, int id)
    {
        Archetype archetype = world.Archetypes[id];
        foreach (Comp[] group in required)
        {
            if (!HasOne(world, archetype, group))
            {
                return false;
            }
        }

        return !HasOne(world, archetype, rejected);
    }

    /// <summary>Refuses a type of another aspect, which the query's archetypes know nothing of.</summary>
    public void CheckAspect(NativeQuery query)
    {
        if (query.World.Types.AspectCount > 1)
        {
            CheckAspect(query, rejected);
            foreach (Comp[] group in required)
            {
                CheckAspect(query, group);
            }
        }
    }

    /// <summary>Adds the terms for the core, in which an Any is an alternative to the Has before it.</summary>
    /// <returns>False if nothing can pass, since no world has heard of any type of a group.</returns>
    public bool AddTerms(List<Term> terms)
    {
        bool mayPass = true;
        foreach (Comp[] group in required)
        {
            mayPass &= AddTerms(terms, group, Clause.Has, Clause.Any);
        }

        AddTerms(terms, rejected, Clause.Not, Clause.Not);
        return mayPass;
    }

    private static Comp[] NotNull(Comp[] components) =>
        components ?? throw new ArgumentNullException(nameof(components));

    private static ComponentType? TypeOf(Comp component) =>
        component.Type is { } type ? ComponentType.Find(type) : null;

    private static bool HasOne(WorldCore world, Archetype archetype, Comp[] components)
    {
        foreach (Comp component in components)
        {
            if (archetype.Find(TypeOf(component), world.KeyOf(component.Match)) is not null)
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
            if (TypeOf(component) is { IsUniversal: false } type &&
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

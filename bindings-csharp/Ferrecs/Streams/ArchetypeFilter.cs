using System.Collections.Immutable;
using Ferrecs.Components;
using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.Streams;

/// <summary>Narrows a stream to some of its archetypes, without compiling a query.</summary>
internal sealed record ArchetypeFilter
{
    public static readonly ArchetypeFilter None = new();

    private Comp[] _subset = [];
    private Comp[] _exclude = [];

    /// <summary>At least one is required, if there are any.</summary>
    public ImmutableSortedSet<Comp> Subset
    {
        get;
        init => (field, _subset) = (value, [.. value]);
    } = [];

    public ImmutableSortedSet<Comp> Exclude
    {
        get;
        init => (field, _exclude) = (value, [.. value]);
    } = [];

    private Comp[] Required { get; init; } = [];

    private Comp[] Rejected { get; init; } = [];

    public ArchetypeFilter Has(Comp[] components) => this with { Required = [.. Required, .. NotNull(components)] };

    public ArchetypeFilter Not(Comp[] components) => this with { Rejected = [.. Rejected, .. NotNull(components)] };

    public bool Accepts(WorldCore world, int id)
    {
        Archetype archetype = world.Archetypes[id];
        return Present(world, archetype, Required) == Required.Length &&
            Present(world, archetype, Rejected) + Present(world, archetype, _exclude) == 0 &&
            (_subset.Length == 0 || Present(world, archetype, _subset) > 0);
    }

    private static Comp[] NotNull(Comp[] components) => components ?? throw new ArgumentNullException(nameof(components));

    private static int Present(WorldCore world, Archetype archetype, Comp[] components)
    {
        int present = 0;
        foreach (Comp component in components)
        {
            present += component.Type is { } type && archetype.Find(ComponentType.Find(type), world.KeyOf(component.Match)) is not null ? 1 : 0;
        }

        return present;
    }
}

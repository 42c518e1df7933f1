using System.Collections.Immutable;

namespace Ferrecs.Tests.Model;

/// <summary>All that the model knows of an entity beside its components.</summary>
internal sealed record Traits
{
    public string? Name { get; init; }

    public ImmutableSortedSet<string> Tags { get; init; } = [];

    /// <summary>The plain components whose enabled bit is off.</summary>
    public ImmutableHashSet<Kind> SwitchedOff { get; init; } = [];

    public bool IsActive { get; init; } = true;

    public bool IsAbstract { get; init; }

    public Entity Base { get; init; }

    public Entity Parent { get; init; }

    /// <summary>The entity's place among its siblings: later attachments have higher numbers.</summary>
    public int Rank { get; init; }

    public bool IsSeenByQueries => IsActive && !IsAbstract;
}

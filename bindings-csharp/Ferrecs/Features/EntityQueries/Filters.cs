using System.Collections.Immutable;

namespace Ferrecs.EntityQueries;

/// <summary>Asks for, or rules out, a component that is a <paramref name="Type"/> or derives from it.</summary>
internal readonly record struct BehaviorFilter(ComponentType Type, bool IsWanted);

/// <summary>
/// All that narrows an entity query, but for its area. Each change makes a new value, so copies can share one.
/// </summary>
internal sealed record Filters
{
    public static readonly Filters None = new();

    public ImmutableArray<Term> Terms { get; init; } = [];

    public ImmutableArray<Requirement> Required { get; private init; } = [];

    public ImmutableArray<BehaviorFilter> Behaviors { get; private init; } = [];

    /// <summary>What an entity's parent must be, which is <c>default</c> for a root.</summary>
    public ImmutableArray<Entity> Parents { get; private init; } = [];

    public ImmutableArray<Func<Entity, bool>> Predicates { get; private init; } = [];

    /// <summary>Null until a filter chooses.</summary>
    public bool? IncludesInactive { get; init; }

    public bool OnlyEnabled { get; init; }

    public Filters With(Term term) => this with { Terms = Terms.Add(term) };

    public Filters With(params ReadOnlySpan<Requirement> required) =>
        this with { Required = Required.AddRange(required) };

    public Filters WithTags(string[] tags, Clause clause)
    {
        ArgumentNullException.ThrowIfNull(tags);
        return this with { Terms = Terms.AddRange(tags.Select(tag => Term.Tag(tag, clause))) };
    }

    public Filters WithBehavior<T>(bool isWanted) =>
        this with { Behaviors = Behaviors.Add(new(ComponentType<T>.Instance, isWanted)) };

    public Filters WithParent(Entity parent) => this with { Parents = Parents.Add(parent) };

    public Filters Where(Func<Entity, bool> predicate) =>
        this with { Predicates = Predicates.Add(predicate ?? throw new ArgumentNullException(nameof(predicate))) };

    /// <summary>What a query includes, if that is <paramref name="otherwise"/> without a choice here.</summary>
    public Include Including(Include otherwise) => IncludesInactive switch
    {
        true => otherwise | Include.Disabled,
        false => otherwise & ~Include.Disabled,
        null => otherwise,
    };
}

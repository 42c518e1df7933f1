namespace Ferrecs;

/// <summary>
/// Says which of an entity's components of one type are meant: the plain one, a relation, a link, or, as a wildcard, a
/// whole kind.
/// </summary>
public readonly record struct Match
{
    internal Match(ulong key, object? linked = null) => (Key, Linked) = (key, linked);

    /// <summary>The component that has no key. This is the default.</summary>
    public static Match Plain => default;

    /// <summary>A wildcard for the plain component and for every relation and link.</summary>
    public static Match Any => new(KeyBits.Any);

    /// <summary>A wildcard for every relation and link.</summary>
    public static Match Target => new(KeyBits.AnyTarget);

    /// <summary>A wildcard for every relation.</summary>
    public static Match Entity => new(KeyBits.AnyRelation);

    /// <summary>A wildcard for every link.</summary>
    public static Match Object => new(KeyBits.AnyLink);

    /// <summary>
    /// The core's key. A link has one per world, so here it has the number of its static type instead.
    /// </summary>
    internal ulong Key { get; }

    internal object? Linked { get; }

    internal bool IsPlain => Key == KeyBits.Plain;

    /// <summary>Whether the key names one component, the same in the core as here.</summary>
    internal bool IsDirect => IsPlain || Keys.IsRelation(Key);

    internal bool IsWildcard => Keys.IsWildcard(Key);

    internal bool IsLink => Keys.IsLink(Key);

    /// <summary>The relation to an entity. <c>default(Entity)</c> gives <see cref="Plain"/>.</summary>
    public static implicit operator Match(Entity value) => Relation(value);

    /// <summary>The relation to an entity. <c>default(Entity)</c> gives <see cref="Plain"/>.</summary>
    /// <remarks>Whatever bits the handle has, it never reads as a wildcard or a link.</remarks>
    public static Match Relation(Entity other) => new(Ferrecs.Entity.FromRaw(other.ToRaw()).ToRaw());

    /// <summary>The link to an object, or to any object that equals it.</summary>
    public static Match Link<T>(T link) where T : class =>
        new(KeyBits.Link | (uint)ComponentType<T>.Instance.Number, link);

    /// <summary>The wildcard's name, the relation's target, or the link's type and object.</summary>
    public override string ToString() => Key switch
    {
        KeyBits.Plain => "[None]",
        KeyBits.Any => "wildcard[Any]",
        KeyBits.AnyTarget => "wildcard[Target]",
        KeyBits.AnyRelation => "wildcard[Entity]",
        KeyBits.AnyLink => "wildcard[Object]",
        KeyBits.Link => "O-<unknown>",
        _ when IsLink => $"O-<{ComponentType.FromNumber((int)(uint)Key).Type}> {TextOf(Linked)}",
        _ => new Entity(Key).ToString(),
    };

    internal bool Accepts(Match other) => IsWildcard ? Keys.Selects(Key, other.Key) : this == other;

    /// <summary>Error messages and <see cref="Entity.Dump"/> print links, and must not fail on one.</summary>
    private static string? TextOf(object? linked)
    {
        try
        {
            return linked is null ? "null" : linked.ToString();
        }
        catch (Exception failure)
        {
            return $"(its ToString threw {failure.GetType().Name})";
        }
    }
}

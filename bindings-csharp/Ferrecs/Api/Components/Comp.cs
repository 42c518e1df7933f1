using System.Runtime.CompilerServices;

namespace Ferrecs;

/// <summary>Names a component, or with a wildcard several, for filtering a stream.</summary>
/// <param name="match">The component's key.</param>
public readonly record struct Comp<T>(Match match = default)
{
    /// <summary>The component that has no key.</summary>
    public static Comp<T> Plain => default;

    /// <summary>Drops the static type.</summary>
    public static implicit operator Comp(Comp<T> self) => Comp.Virtual(typeof(T), self.match);

    /// <summary>The components that a match selects.</summary>
    public static Comp<T> Matching(Match target) => new(target);

    /// <summary>The link to an object.</summary>
    public static Comp<U> Matching<U>(U target) where U : class => new(Match.Link(target));

    /// <summary>Whether this is <paramref name="other"/>, or a wildcard that accepts it.</summary>
    public bool Matches(Comp<T> other) => match.Accepts(other.match);

    /// <summary>The type's name and the match.</summary>
    public override string ToString() => $"Comp<{typeof(T).Name}>({match})";
}

/// <summary>A <see cref="Comp{T}"/> whose type is known only at run time.</summary>
public readonly record struct Comp : IComparable<Comp>
{
    /// <summary>Unequal objects that share a hash code, held weakly and numbered as they are compared.</summary>
    private static readonly ConditionalWeakTable<object, StrongBox<long>> s_collisions = [];
    private static long s_ordinals;

    private Comp(Type type, Match match) => (Type, Match) = (type, match);

    internal Type? Type { get; }

    internal Match Match { get; }

    /// <summary>The components of a type that a match selects.</summary>
    public static Comp Virtual(Type type, Match match = default) =>
        new(type ?? throw new ArgumentNullException(nameof(type)), match);

    /// <summary>Gives a total order that agrees with equality and lasts as long as the linked objects.</summary>
    public int CompareTo(Comp other)
    {
        int order = (Type?.TypeHandle.Value ?? 0, Match.Key).CompareTo(
            (other.Type?.TypeHandle.Value ?? 0, other.Match.Key));
        return order != 0 ? order : CompareLinked(Match.Linked, other.Match.Linked);
    }

    /// <summary>The type's name and the match.</summary>
    public override string ToString() => $"Comp<{Type?.Name}>({Match})";

    private static int CompareLinked(object? a, object? b)
    {
        if (Equals(a, b))
        {
            return 0;
        }

        int order = (a?.GetHashCode() ?? 0).CompareTo(b?.GetHashCode() ?? 0);
        return order != 0 ? order : OrdinalOf(a).CompareTo(OrdinalOf(b));
    }

    private static long OrdinalOf(object? linked)
    {
        lock (s_collisions)
        {
            return linked is null ? 0 : s_collisions.GetValue(linked, static linked =>
                s_collisions.FirstOrDefault(known => known.Key.Equals(linked)).Value ?? new(++s_ordinals)).Value;
        }
    }
}

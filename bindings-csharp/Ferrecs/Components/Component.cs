using System.Runtime.CompilerServices;
using Ferrecs.Components;

namespace Ferrecs;

/// <summary>A copy of one of an entity's components, with its type and key.</summary>
public readonly record struct Component
{
    private readonly Match _match;

    internal Component(Type type, Match match, IStrongBox box) => (Type, _match, Box) = (type, match, box);

    /// <summary>The component's type.</summary>
    public Type Type { get; }

    /// <summary>A <see cref="StrongBox{T}"/> that holds a copy of the value.</summary>
    public IStrongBox Box { get; }

    /// <summary>Whether the key is an entity.</summary>
    public bool isRelation => Keys.IsRelation(_match.Key);

    /// <summary>Whether the key is an object.</summary>
    public bool isLink => _match.IsLink;

    /// <summary>The relation's target.</summary>
    /// <exception cref="InvalidOperationException">The component is not a relation.</exception>
    public Entity targetEntity => isRelation
        ? new Entity(_match.Key)
        : throw new InvalidOperationException($"{this} is not a relation, so it has no target. Test isRelation first.");

    internal Match Match => _match;

    /// <summary>Every component of the type.</summary>
    [Obsolete("Use Comp<T>.Matching(Match.Any).")]
    public static Comp<T> Any<T>() => new(Match.Any);

    /// <summary>Every relation and link of the type.</summary>
    [Obsolete("Use Comp<T>.Matching(Match.Target).")]
    public static Comp<T> AnyRelation<T>() => new(Match.Target);

    /// <summary>Every relation of the type.</summary>
    [Obsolete("Use Comp<T>.Matching(Match.Entity).")]
    public static Comp<T> AnyEntity<T>() => new(Match.Entity);

    /// <summary>Every link of the type.</summary>
    [Obsolete("Use Comp<T>.Matching(Match.Object).")]
    public static Comp<T> AnyObject<T>() => new(Match.Object);

    /// <summary>The plain component of the type.</summary>
    [Obsolete("Use Comp<T>.Plain.")]
    public static Comp<T> PlainComponent<T>() => default;

    /// <summary>The relation to an entity.</summary>
    [Obsolete("Use Comp<T>.Matching(target).")]
    public static Comp<T> SpecificEntity<T>(Entity target) => new(target);

    /// <summary>The link to an object.</summary>
    [Obsolete("Use Comp<T>.Matching(target).")]
    public static Comp<T> SpecificLink<T>(T target) where T : class => new(Match.Link(target));

    /// <summary>The type's name and the key.</summary>
    public override string ToString() => $"Component<{Type?.Name}>({_match})";
}

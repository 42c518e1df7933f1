namespace Ferrecs.Engine;

/// <summary>The C# types that stand for the core's own.</summary>
internal static class Markers
{
    private static readonly (Type Type, BuiltIn Token, Func<ComponentType> Instance)[] s_all =
    [
        (typeof(Name), BuiltIn.Name, () => ComponentType<Name>.Instance),
        (typeof(Parent), BuiltIn.Parent, () => ComponentType<Parent>.Instance),
        (typeof(Tag), BuiltIn.Tag, () => ComponentType<Tag>.Instance),
        (typeof(Base), BuiltIn.Base, () => ComponentType<Base>.Instance),
        (typeof(Disabled), BuiltIn.Disabled, () => ComponentType<Disabled>.Instance),
        (typeof(Abstract), BuiltIn.Abstract, () => ComponentType<Abstract>.Instance),
    ];

    /// <summary>Zero for a type that is not the core's.</summary>
    public static BuiltIn TokenOf(Type type) => Array.Find(s_all, marker => marker.Type == type).Token;

    public static ComponentType? TypeOf(BuiltIn token)
    {
        foreach ((_, BuiltIn own, Func<ComponentType> instance) in s_all)
        {
            if (own == token)
            {
                return instance();
            }
        }

        return null;
    }

    /// <summary>Whether users see it through members of its own, and not as a component.</summary>
    public static bool IsHidden(ComponentType type) => type is ComponentType<Tag> or ComponentType<Base>;

    /// <summary>The key of a string tag.</summary>
    public static Match MatchOf(string tag)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(tag);
        return Match.Link(tag);
    }

    /// <summary>The key of a parent or a base, which the default entity cannot be.</summary>
    public static Match MatchOf(Entity target) =>
        target == default ? throw Errors.NoWorld(target) : Match.Relation(target);

    /// <summary>In a spawn, its value is the entity's name.</summary>
    public readonly struct Name;

    /// <summary>In a command, its key is the entity's parent.</summary>
    public readonly struct Parent;

    /// <summary>Its key is a link to the tag's string.</summary>
    public readonly struct Tag;

    /// <summary>The exclusive relation from an instance to its base.</summary>
    public readonly struct Base;
}

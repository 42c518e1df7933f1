namespace Ferrecs.Engine;

/// <summary>Tells the kinds of a component's key apart. A relation's key is its target's handle.</summary>
/// <remarks>
/// A link has its number below <see cref="KeyBits.Link"/>, and number zero is a link that nothing has. A placeholder
/// has the position of a spawn in a command buffer, which stands for its entity until there is one.
/// </remarks>
internal static class Keys
{
    public static bool IsWildcard(ulong key) => key - KeyBits.Any <= KeyBits.AnyLink - KeyBits.Any;

    public static bool IsRelation(ulong key) => key >> EntityBits.GenerationShift != 0;

    public static bool IsLink(ulong key) => (key & ~KeyBits.Number) == KeyBits.Link;

    public static bool IsPlaceholder(ulong key) => (key & ~KeyBits.Number) == KeyBits.Placeholder;

    /// <summary>Whether <paramref name="pattern"/> selects a stored component's key.</summary>
    public static bool Selects(ulong pattern, ulong key) => pattern switch
    {
        KeyBits.Any => true,
        KeyBits.AnyTarget => key != KeyBits.Plain,
        KeyBits.AnyRelation => IsRelation(key),
        KeyBits.AnyLink => IsLink(key),
        _ => pattern == key,
    };
}

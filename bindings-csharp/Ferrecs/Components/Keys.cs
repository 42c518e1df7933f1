namespace Ferrecs.Components;

/// <summary>The core's encoding of a component's key. A relation's key is its target's handle.</summary>
internal static class Keys
{
    public const ulong Plain = 0;
    public const ulong Any = 1;
    public const ulong Target = 2;
    public const ulong Entity = 3;
    public const ulong Object = 4;

    /// <summary>Marks a link, whose number is in the bits below. Number zero is a link that nothing has.</summary>
    public const ulong Link = 1UL << 46;

    /// <summary>Marks the number of a spawn in a command buffer, which stands for its entity until there is one.</summary>
    public const ulong Placeholder = 1UL << 45;

    public static bool IsWildcard(ulong key) => key - 1 < Object;

    public static bool IsRelation(ulong key) => key >> 48 != 0;

    public static bool IsLink(ulong key) => key >> 44 == Link >> 44;

    /// <summary>Whether <paramref name="pattern"/> selects a stored component's key.</summary>
    public static bool Selects(ulong pattern, ulong key) => pattern switch
    {
        Any => true,
        Target => key != Plain,
        Entity => IsRelation(key),
        Object => IsLink(key),
        _ => pattern == key,
    };
}

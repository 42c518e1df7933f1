namespace Ferrecs;

/// <summary>What a batch does when an entity may already have a component that it adds.</summary>
public enum AddConflict
{
    /// <summary>The query must exclude the component.</summary>
    Strict = 0,

    /// <summary>The entity keeps its value.</summary>
    Preserve,

    /// <summary>The entity gets the new value.</summary>
    Replace,
}

/// <summary>What a removal does when an entity may lack the component.</summary>
public enum RemoveConflict
{
    /// <summary>The entity must have it, or for a batch, the query must ask for it.</summary>
    Strict = 0,

    /// <summary>The entity is left as it is.</summary>
    Allow,
}

internal static class Conflicts
{
    public static Mode ToMode(this AddConflict conflict) => conflict switch
    {
        AddConflict.Strict => Mode.Strict,
        AddConflict.Preserve => Mode.Preserve,
        AddConflict.Replace => Mode.Replace,
        _ => throw new ArgumentOutOfRangeException(nameof(conflict), conflict, "Pass Strict, Preserve or Replace."),
    };

    public static Mode ToMode(this RemoveConflict conflict) => conflict switch
    {
        RemoveConflict.Strict => Mode.Strict,
        RemoveConflict.Allow => Mode.AllowAbsent,
        _ => throw new ArgumentOutOfRangeException(nameof(conflict), conflict, "Pass Strict or Allow."),
    };
}

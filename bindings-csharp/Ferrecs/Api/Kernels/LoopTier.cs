namespace Ferrecs;

/// <summary>What the lambda of a loop is compiled to. All tiers give the same result.</summary>
public enum LoopTier
{
    /// <summary>The lambda is called for each row.</summary>
    Delegate = (int)Tier.Delegate,

    /// <summary>The lambda's body is in a loop of its own.</summary>
    Inlined = (int)Tier.Inlined,

    /// <summary>The core runs the body on many rows at once, in archetypes that have enough of them.</summary>
    Vector = (int)Tier.Vector,
}

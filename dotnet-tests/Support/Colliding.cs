namespace Ferrecs.Tests;

/// <summary>Unequal values that all have one hash code.</summary>
internal sealed record Colliding(int Id)
{
    public override int GetHashCode() => 7;
}

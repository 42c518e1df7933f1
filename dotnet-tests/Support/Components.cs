namespace Ferrecs.Tests;

internal record struct Position(int Value);

internal record struct Velocity(int Value);

internal record struct Health(int Value);

internal record struct Likes(int Value);

/// <summary>A struct that the garbage collector must be able to see into.</summary>
internal record struct Holder(object Target, int Value = 0);

internal readonly record struct Tag;

internal readonly record struct Frozen;

/// <summary>A class that compares by value, for links.</summary>
internal sealed record Team(string Name);

/// <summary>A class that compares by identity and has a constructor that does something.</summary>
internal sealed class Inventory
{
    public int Gold { get; set; } = 10;
}

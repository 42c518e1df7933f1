namespace Ferrecs;

/// <summary>How a scene is loaded.</summary>
public sealed record LoadOptions
{
    /// <summary>Whether a file that passes its checks first despawns every entity, so that a saved game loads over a running one.</summary>
    public bool Replace { get; init; }

    /// <summary>Whether what would be skipped with a warning is an error instead.</summary>
    public bool Strict { get; init; }

    /// <summary>Whether the file is only checked. The world stays as it is, and the result has no entities.</summary>
    public bool ValidateOnly { get; init; }

    /// <summary>The most levels of objects and arrays, from 1 to 512. A component's value starts at the fifth.</summary>
    public int MaxDepth { get; init => field = InRange(value, 1, 512); } = 64;

    /// <summary>The most bytes of text. The values in it may take four times as many.</summary>
    public long MaxBytes { get; init => field = InRange(value, 0, long.MaxValue); } = 256 << 20;

    /// <summary>The most entities.</summary>
    public int MaxEntities { get; init => field = InRange(value, 0, int.MaxValue); } = 1 << 24;

    private static T InRange<T>(T value, T least, T most) where T : IComparable<T>
    {
        ArgumentOutOfRangeException.ThrowIfLessThan(value, least);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(value, most);
        return value;
    }
}

/// <summary>What a load did.</summary>
/// <param name="Entities">The new entities, in the order of the file.</param>
/// <param name="Warnings">What was skipped, with its line, column and path. Each text stands once, for all its places.</param>
public sealed record LoadResult(IReadOnlyList<Entity> Entities, IReadOnlyList<string> Warnings);

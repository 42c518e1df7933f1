namespace Ferrecs;

/// <summary>How a scene is loaded.</summary>
public sealed record LoadOptions
{
    internal static readonly LoadOptions Default = new();

    /// <summary>
    /// Whether the world is left with exactly the file's entities, and gets its clock. That loads a saved game.
    /// </summary>
    public bool Replace { get; init; }

    /// <summary>
    /// Whether an unknown component, field or resource is an error. Otherwise it is skipped, with a warning.
    /// </summary>
    public bool Strict { get; init; } = true;

    /// <summary>Whether the world's resources stay as they are, whatever the file has.</summary>
    public bool KeepResources { get; init; }

    /// <summary>Whether the file is only checked. The world stays as it is, and the result has no entities.</summary>
    public bool ValidateOnly { get; init; }

    /// <summary>
    /// The most levels of objects and arrays, from 1 to 512. A component's value starts at the fifth.
    /// </summary>
    public int MaxDepth { get; init => field = InRange(value, 1, 512); } = 512;

    /// <summary>The most bytes of text. The values in it may take four times as many.</summary>
    public long MaxBytes { get; init => field = InRange(value, 0, long.MaxValue); } = 256 << 20;

    /// <summary>The most entities.</summary>
    public int MaxEntities { get; init => field = InRange(value, 0, int.MaxValue); } = 1 << 24;

    /// <summary>
    /// The most different sets of components. Null allows 4,096, and one more for each 48 bytes of text.
    /// </summary>
    public int? MaxArchetypes { get; init => field = value is { } most ? InRange(most, 0, int.MaxValue) : null; }

    /// <summary>The most different tags. Null allows 4,096, and one more for each 16 bytes of text.</summary>
    public int? MaxTags { get; init => field = value is { } most ? InRange(most, 0, int.MaxValue) : null; }

    internal LoadSettings Settings => new()
    {
        max_bytes = (ulong)MaxBytes,
        max_depth = (uint)MaxDepth,
        max_entities = (uint)MaxEntities,
        max_archetypes = (uint)(MaxArchetypes ?? -1),
        max_tags = (uint)(MaxTags ?? -1),
        replace = Replace ? 1u : 0u,
        strict = Strict ? 1u : 0u,
        resources = KeepResources ? 0u : 1u,
    };

    /// <summary>The most bytes that the values of a text may take.</summary>
    internal long MaxValueBytes => 4 * Math.Min(MaxBytes, int.MaxValue);

    private static T InRange<T>(T value, T least, T most) where T : IComparable<T>
    {
        ArgumentOutOfRangeException.ThrowIfLessThan(value, least);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(value, most);
        return value;
    }
}

/// <summary>What a load did.</summary>
/// <param name="Entities">
/// The file's entities in its order, with the prefabs that were bound, and without the parts that prefabs gave.
/// </param>
/// <param name="Warnings">
/// What was skipped, with its line, column and path. Each text stands once, for all its places.
/// </param>
public sealed record LoadResult(IReadOnlyList<Entity> Entities, IReadOnlyList<string> Warnings);

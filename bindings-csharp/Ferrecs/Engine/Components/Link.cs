namespace Ferrecs;

/// <summary>Makes links: components whose key, and first value, is an object.</summary>
public static class Link
{
    /// <summary>A wildcard for every link.</summary>
    public static Match Any => Match.Object;

    /// <summary>The link to an object.</summary>
    public static Link<T> With<T>(T target) where T : class => target;
}

/// <summary>A link to an object. Objects that are equal name the same link.</summary>
public readonly record struct Link<T> where T : class
{
    /// <summary>The linked object.</summary>
    public required T Object { get; init; }

    /// <summary>The link to an object.</summary>
    public static implicit operator Link<T>(T self) => new() { Object = self };

    /// <summary>The match that selects this link.</summary>
    public static implicit operator Match(Link<T> self) => Match.Link(self.Object);

    /// <summary>The link to an object.</summary>
    public static Link<T> With(T target) => target;

    /// <summary>The link's type and its object's text.</summary>
    public override string ToString() => $"Link <{typeof(T)}> {Object?.ToString() ?? "null"}";
}

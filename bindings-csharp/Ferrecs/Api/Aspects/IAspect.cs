namespace Ferrecs;

/// <summary>
/// A set of archetypes that can be queried: an <see cref="Aspect"/>, or a whole <see cref="Ferrecs.World"/>.
/// </summary>
public partial interface IAspect : Streamable
{
    /// <summary>The name, for messages.</summary>
    string Name { get; }

    /// <summary>The world that holds the entities.</summary>
    World World { get; }

    /// <summary>The query of all members.</summary>
    Query All { get; }

    /// <summary>The number of members.</summary>
    int Count { get; }

    /// <summary>Starts a query that has no terms yet.</summary>
    QueryBuilder Query();
}

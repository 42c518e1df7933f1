#pragma warning disable RS0022 // The base class has no protected member that another assembly could reach.
using System.Runtime.InteropServices;

namespace Ferrecs;

/// <summary>
/// Collects the terms of a query. An entity matches if it satisfies every Has, no Not, and one Any if there are any.
/// </summary>
/// <remarks>
/// Each call changes the builder and returns it. It stays usable after compiling, and disposing it is optional.
/// </remarks>
public abstract class QueryBuilderBase<QB> : IDisposable where QB : QueryBuilderBase<QB>
{
    private readonly int _fields;

    /// <summary>
    /// It only ever grows, so whatever threads do, the fields stay first. Loops trust them to be of the builder's
    /// types.
    /// </summary>
    private List<Term>? _terms;

    private protected QueryBuilderBase(WorldCore world, Aspect? aspect, ReadOnlySpan<Term> fields) =>
        (Core, Aspect, _terms, _fields) = (world, aspect, [.. fields], fields.Length);

    private protected WorldCore Core { get; }

    private protected Aspect? Aspect { get; }

    private protected List<Term> Terms => _terms ?? throw new ObjectDisposedException(GetType().Name);

    private protected Include Included { get; private set; }

    /// <summary>Requires a component that the match selects.</summary>
    public QB Has<T>(Match match = default) => With<T>(match, Clause.Has);

    /// <summary>Requires a link.</summary>
    public QB Has<T>(Link<T> link) where T : class => With<T>(link, Clause.Has);

    /// <summary>Excludes entities with a component that the match selects.</summary>
    public QB Not<T>(Match match = default) => With<T>(match, Clause.Not);

    /// <summary>Excludes entities with a link.</summary>
    public QB Not<T>(Link<T> link) where T : class => With<T>(link, Clause.Not);

    /// <summary>Adds a component to the alternatives, one of which is required.</summary>
    public QB Any<T>(Match match = default) => With<T>(match, Clause.Any);

    /// <summary>Adds a link to the alternatives, one of which is required.</summary>
    public QB Any<T>(Link<T> link) where T : class => With<T>(link, Clause.Any);

    /// <summary>Requires a string tag.</summary>
    /// <exception cref="ArgumentException">The tag is blank.</exception>
    public QB HasTag(string tag) => With<Markers.Tag>(Markers.MatchOf(tag), Clause.Has);

    /// <summary>Excludes entities with a string tag.</summary>
    /// <exception cref="ArgumentException">The tag is blank.</exception>
    public QB NotTag(string tag) => With<Markers.Tag>(Markers.MatchOf(tag), Clause.Not);

    /// <summary>Adds a string tag to alternatives, one of which is required besides one of those of Any.</summary>
    /// <exception cref="ArgumentException">The tag is blank.</exception>
    public QB AnyTag(string tag) => With<Markers.Tag>(Markers.MatchOf(tag), Clause.Any);

    /// <summary>Requires that an entity is an instance of a base, directly or by way of other bases.</summary>
    public QB IsA(Entity @base) => With<Markers.Base>(Markers.MatchOf(@base), Clause.Has);

    /// <summary>Matches entities that are <see cref="Disabled"/> too.</summary>
    public QB IncludeDisabled() => Including(Include.Disabled);

    /// <summary>Matches entities that are <see cref="Abstract"/> too.</summary>
    public QB IncludeAbstract() => Including(Include.Abstract);

    /// <summary>The query for the terms so far. Equal sets of terms give the same object.</summary>
    /// <exception cref="InvalidOperationException">The terms name types of more than one aspect.</exception>
    public Query Compile()
    {
        BeforeCompile();
        return Core.Queries().Compile(Aspect, CollectionsMarshal.AsSpan(Terms), Included);
    }

    /// <summary>Ends the builder's use. Compiled queries are not affected.</summary>
    /// <exception cref="ObjectDisposedException">It is disposed already.</exception>
    public void Dispose()
    {
        _ = Terms;
        _terms = null;
        GC.SuppressFinalize(this);
    }

    private protected static WorldCore CoreOf(World world) =>
        world?.Core ?? throw new ArgumentNullException(nameof(world));

    /// <summary>Compiles, and views the result through the builder's type arguments.</summary>
    private protected StreamView CompileView() => Compile().ViewOf(CollectionsMarshal.AsSpan(Terms)[.._fields]);

    private protected virtual void BeforeCompile()
    {
    }

    private QB Including(Include include)
    {
        _ = Terms;
        Included |= include;
        return (QB)this;
    }

    private QB With<T>(Match match, Clause clause)
    {
        Terms.Add(Term.Of<T>(match, clause));
        return (QB)this;
    }
}

/// <summary>Builds a query that starts without terms.</summary>
public partial class QueryBuilder : QueryBuilderBase<QueryBuilder>
{
    /// <summary>Starts a query on a world.</summary>
    public QueryBuilder(World world)
        : this(CoreOf(world), null)
    {
    }

    internal QueryBuilder(WorldCore world, Aspect? aspect)
        : base(world, aspect, [])
    {
    }
}

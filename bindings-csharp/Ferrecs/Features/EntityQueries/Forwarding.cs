using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;
using Ferrecs.EntityQueries;
using Ferrecs.Spatial;

namespace Ferrecs;

// The builder makes one EntityQuery when it first needs it, so filters written as separate statements accumulate.
public partial class QueryBuilder : IDisposable
{
    private EntityQuery? _query;

    internal ReadOnlySpan<Term> TermsSoFar => CollectionsMarshal.AsSpan(Terms);

    internal Include IncludedSoFar => Included;

    private EntityQuery Forwarded
    {
        get
        {
            // A disposed builder throws here.
            _ = Terms;
            return _query ??= new EntityQuery(Core, Aspect, this);
        }
    }

    private Filters Filters => Forwarded.Filters;

    private ref Area Area => ref Forwarded.Area;

    /// <summary>The builder's one entity query, to which its own terms apply too.</summary>
    public static implicit operator EntityQuery(QueryBuilder builder) =>
        (builder ?? throw new ArgumentNullException(nameof(builder))).Forwarded;

    /// <summary>
    /// Ends the builder's use. Compiled queries are not affected, and its entity query keeps the terms.
    /// </summary>
    /// <exception cref="ObjectDisposedException">It is disposed already.</exception>
    [SuppressMessage("Usage", "CA1816", Justification = "The base method calls it.")]
    public new void Dispose()
    {
        _query?.LeaveBuilder();
        base.Dispose();
    }

    private EntityQuery Narrow(Filters filters) => Forwarded.Narrow(filters);

    private protected override void BeforeCompile()
    {
        if (_query is { IsFiltered: true })
        {
            throw new InvalidOperationException(
                "This builder has filters of an EntityQuery, such as With, WithTag or Where, and a compiled Query " +
                "would ignore them. " +
                "End with Execute or ForEach, use World.CreateCachedQuery, or compile with only Has, Not and Any.");
        }
    }
}

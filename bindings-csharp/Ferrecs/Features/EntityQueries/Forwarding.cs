using System.Diagnostics.CodeAnalysis;
using System.Numerics;
using System.Runtime.InteropServices;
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

    /// <summary>The builder's one entity query, to which its own terms apply too.</summary>
    public static implicit operator EntityQuery(QueryBuilder builder) =>
        (builder ?? throw new ArgumentNullException(nameof(builder))).Forwarded;

    /// <inheritdoc cref="EntityQuery.With{T}(Func{T, bool})"/>
    public EntityQuery With<T>(Func<T, bool>? filter = null) where T : notnull => Forwarded.With(filter);

    /// <inheritdoc cref="EntityQuery.Without{T}()"/>
    public EntityQuery Without<T>() where T : notnull => Forwarded.Without<T>();

    /// <inheritdoc cref="EntityQuery.WithBehavior{T}()"/>
    public EntityQuery WithBehavior<T>() where T : Behavior => Forwarded.WithBehavior<T>();

    /// <inheritdoc cref="EntityQuery.WithoutBehavior{T}()"/>
    public EntityQuery WithoutBehavior<T>() where T : Behavior => Forwarded.WithoutBehavior<T>();

    /// <inheritdoc cref="EntityQuery.WithTag(string)"/>
    public EntityQuery WithTag(string tag) => Forwarded.WithTag(tag);

    /// <inheritdoc cref="EntityQuery.WithoutTag(string)"/>
    public EntityQuery WithoutTag(string tag) => Forwarded.WithoutTag(tag);

    /// <inheritdoc cref="EntityQuery.WithAllTags(string[])"/>
    public EntityQuery WithAllTags(params string[] tags) => Forwarded.WithAllTags(tags);

    /// <inheritdoc cref="EntityQuery.WithAnyTag(string[])"/>
    public EntityQuery WithAnyTag(params string[] tags) => Forwarded.WithAnyTag(tags);

    /// <inheritdoc cref="EntityQuery.OnlyActive()"/>
    public EntityQuery OnlyActive() => Forwarded.OnlyActive();

    /// <inheritdoc cref="EntityQuery.IncludeInactive()"/>
    public EntityQuery IncludeInactive() => Forwarded.IncludeInactive();

    /// <inheritdoc cref="EntityQuery.OnlyEnabled()"/>
    public EntityQuery OnlyEnabled() => Forwarded.OnlyEnabled();

    /// <inheritdoc cref="EntityQuery.WithinRadius(Vector2, float)"/>
    public EntityQuery WithinRadius(Vector2 center, float radius) => Forwarded.WithinRadius(center, radius);

    /// <inheritdoc cref="EntityQuery.WithinRadius{V}(V, float)"/>
    public EntityQuery WithinRadius<[DynamicallyAccessedMembers(LaneLayout.Fields)] V>(V center, float radius)
        where V : unmanaged => Forwarded.WithinRadius(center, radius);

    /// <inheritdoc cref="EntityQuery.WithinBounds(Rectangle)"/>
    public EntityQuery WithinBounds(Rectangle bounds) => Forwarded.WithinBounds(bounds);

    /// <inheritdoc cref="EntityQuery.WithinBounds{V}(V, V)"/>
    public EntityQuery WithinBounds<[DynamicallyAccessedMembers(LaneLayout.Fields)] V>(V min, V max)
        where V : unmanaged => Forwarded.WithinBounds(min, max);

    /// <inheritdoc cref="EntityQuery.UseIndex(SpatialIndex)"/>
    public EntityQuery UseIndex(SpatialIndex index) => Forwarded.UseIndex(index);

    /// <inheritdoc cref="EntityQuery.ChildrenOf(Entity)"/>
    public EntityQuery ChildrenOf(Entity parent) => Forwarded.ChildrenOf(parent);

    /// <inheritdoc cref="EntityQuery.Roots()"/>
    public EntityQuery Roots() => Forwarded.Roots();

    /// <inheritdoc cref="EntityQuery.Where(Func{Entity, bool})"/>
    public EntityQuery Where(Func<Entity, bool> predicate) => Forwarded.Where(predicate);

    /// <inheritdoc cref="EntityQuery.OrderBy{TKey}(Func{Entity, TKey})"/>
    public EntityQuery OrderBy<TKey>(Func<Entity, TKey> selector) => Forwarded.OrderBy(selector);

    /// <inheritdoc cref="EntityQuery.OrderByDescending{TKey}(Func{Entity, TKey})"/>
    public EntityQuery OrderByDescending<TKey>(Func<Entity, TKey> selector) => Forwarded.OrderByDescending(selector);

    /// <inheritdoc cref="EntityQuery.ThenBy{TKey}(Func{Entity, TKey})"/>
    public EntityQuery ThenBy<TKey>(Func<Entity, TKey> selector) => Forwarded.ThenBy(selector);

    /// <inheritdoc cref="EntityQuery.ThenByDescending{TKey}(Func{Entity, TKey})"/>
    public EntityQuery ThenByDescending<TKey>(Func<Entity, TKey> selector) => Forwarded.ThenByDescending(selector);

    /// <inheritdoc cref="EntityQuery.Skip(int)"/>
    public EntityQuery Skip(int n) => Forwarded.Skip(n);

    /// <inheritdoc cref="EntityQuery.Take(int)"/>
    public EntityQuery Take(int n) => Forwarded.Take(n);

    /// <inheritdoc cref="EntityQuery.Clone()"/>
    public EntityQuery Clone() => Forwarded.Clone();

    /// <inheritdoc cref="EntityQuery.Execute()"/>
    public IReadOnlyList<Entity> Execute() => Forwarded.Execute();

    /// <inheritdoc cref="EntityQuery.Execute(List{Entity})"/>
    public void Execute(List<Entity> results) => Forwarded.Execute(results);

    /// <inheritdoc cref="EntityQuery.First()"/>
    public Entity? First() => Forwarded.First();

    /// <inheritdoc cref="EntityQuery.Count()"/>
    public int Count() => Forwarded.Count();

    /// <inheritdoc cref="EntityQuery.Any()"/>
    public bool Any() => Forwarded.Any();

    /// <inheritdoc cref="EntityQuery.Random(System.Random)"/>
    public Entity? Random(Random? random = null) => Forwarded.Random(random);

    /// <inheritdoc cref="EntityQuery.Random(int, System.Random)"/>
    public List<Entity> Random(int n, Random? random = null) => Forwarded.Random(n, random);

    /// <inheritdoc cref="EntityQuery.ForEach(Action{Entity})"/>
    public void ForEach(Action<Entity> action) => Forwarded.ForEach(action);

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

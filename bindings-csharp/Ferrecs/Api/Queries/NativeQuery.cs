namespace Ferrecs.Api;

/// <summary>One hold on a query in the core's cache.</summary>
internal sealed class NativeQuery
{
    private StreamView? _rows;
    private StreamView? _rowsByAge;

    private NativeQuery(WorldAccess access, Aspect aspect, uint id) =>
        (World, Aspect, Id, Picks) = (access.World, aspect, id, access.QueryPicks(id));

    public WorldCore World { get; }

    public Aspect Aspect { get; }

    public uint Id { get; }

    /// <summary>Whether it may match only some rows of an archetype, as one with a sparse term does.</summary>
    public bool Picks { get; }

    /// <summary>The keys of the relations and links that the terms name.</summary>
    public ulong[] NamedKeys { get; private init; } = [];

    /// <summary>The view with no fields: one block for each archetype, in the query's order.</summary>
    public StreamView Rows => _rows ??= new StreamView(this, []);

    public StreamView RowsByAge => _rowsByAge ??= new StreamView(this, [], byAge: true);

    /// <summary>Whether the world's <see cref="Leases"/> has this hold.</summary>
    public bool IsLeased { get; set; }

    public int Count
    {
        get
        {
            using WorldAccess access = World.Enter();
            return access.QueryCount(Id);
        }
    }

    /// <summary>Without an <paramref name="aspect"/>, the query goes to the one that stores its types.</summary>
    public static NativeQuery Acquire(
        WorldCore world, Aspect? aspect, ReadOnlySpan<Term> terms, Include include = Include.None)
    {
        Span<NativeTerm> encoded =
            terms.Length <= 32 ? stackalloc NativeTerm[terms.Length] : new NativeTerm[terms.Length];
        int pinned = 0;
        Failure failure;
        try
        {
            for (; pinned < terms.Length; pinned++)
            {
                Term term = terms[pinned];
                encoded[pinned] = term.ToNative(term.Match.IsLink ? world.Links.Pin(term.Match) : term.Match.Key);
            }

            using (WorldAccess access = world.Enter())
            {
                world.Queries().ReleaseDropped(access);
                if (access.QueryAcquire(encoded, (uint)include, aspect?.Id ?? -1, out int home, out uint id))
                {
                    return new NativeQuery(access, world.Aspects().All[home], id) { NamedKeys = KeysIn(encoded) };
                }

                failure = access.PostponeFlush()!;
            }

            throw failure.Status == Status.WrongAspect
                ? MixedAspects(world, aspect, terms.ToArray())
                : failure.ToException();
        }
        finally
        {
            while (--pinned >= 0)
            {
                if (Keys.IsLink(encoded[pinned].key))
                {
                    world.Links.Unpin(encoded[pinned].key);
                }
            }
        }
    }

    /// <summary>
    /// A query like this one, in which the fields that only read may be inherited, and others absent.
    /// </summary>
    public NativeQuery Relaxed(Term[] fields, int optional)
    {
        Span<NativeTerm> encoded = Term.Encode(fields, World, []);
        using WorldAccess access = World.Enter();
        return new NativeQuery(access, Aspect, access.QueryAcquireRelaxed(Id, encoded, (uint)optional));
    }

    /// <summary>Lets the core free the query once nothing managed can use this hold.</summary>
    public void ReleaseWhenUnreachable()
    {
        using WorldAccess access = World.Enter();
        World.Queries().Leases.Add(access, this);
    }

    public bool Contains(Entity entity)
    {
        using WorldAccess access = World.Enter();
        return access.QueryContains(Id, entity);
    }

    private static ulong[] KeysIn(ReadOnlySpan<NativeTerm> terms)
    {
        ulong[] keys = [];
        foreach (NativeTerm term in terms)
        {
            keys = Keys.IsRelation(term.key) || Keys.IsLink(term.key) ? [.. keys, term.key] : keys;
        }

        return keys;
    }

    private static InvalidOperationException MixedAspects(WorldCore world, Aspect? aspect, Term[] terms)
    {
        IEnumerable<string> homes = terms.Select(term => term.Type).Where(type => !type.IsUniversal).Distinct().Select(
            type => $"\n  {type} is in \"{world.Types.AspectNameOf(type)}\"");
        string subject = aspect is null
            ? "A query's types must all be in one aspect"
            : $"A query of the aspect \"{aspect.Name}\" may only name its types";
        return new InvalidOperationException(
            $"{subject}, but:{string.Concat(homes)}\nQuery one aspect, and reach the other components through Ref.");
    }
}

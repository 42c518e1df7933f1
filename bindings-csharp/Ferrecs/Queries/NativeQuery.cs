using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Streams;
using Ferrecs.Worlds;

namespace Ferrecs.Queries;

/// <summary>One hold on a query in the core's cache.</summary>
internal sealed class NativeQuery
{
    private StreamView? _rows;
    private StreamView? _rowsByAge;

    private NativeQuery(WorldCore world, Aspect aspect, uint id) => (World, Aspect, Id) = (world, aspect, id);

    public WorldCore World { get; }

    public Aspect Aspect { get; }

    public uint Id { get; }

    /// <summary>The keys of the relations and links that the terms name.</summary>
    public ulong[] NamedKeys { get; private init; } = [];

    /// <summary>The view with no slots: one block for each archetype, in the query's order.</summary>
    public StreamView Rows => _rows ??= new StreamView(this, []);

    public StreamView RowsByAge => _rowsByAge ??= new StreamView(this, [], byAge: true);

    /// <summary>Whether the world's <see cref="Leases"/> has this hold. Needs the guard.</summary>
    public bool IsLeased { get; set; }

    public int Count
    {
        get
        {
            using Guard guard = World.Enter();
            return (int)Native.ferrecs_query_count(World.Handle, Id);
        }
    }

    /// <summary>Without an <paramref name="aspect"/>, the query goes to the one that stores its types.</summary>
    public static unsafe NativeQuery Acquire(WorldCore world, Aspect? aspect, ReadOnlySpan<Term> terms, Include include = Include.None)
    {
        Span<NativeTerm> encoded = terms.Length <= 32 ? stackalloc NativeTerm[terms.Length] : new NativeTerm[terms.Length];
        int pinned = 0;
        try
        {
            for (; pinned < terms.Length; pinned++)
            {
                Term term = terms[pinned];
                encoded[pinned] = term.ToNative(term.Match.IsLink ? world.Links.Pin(term.Match) : term.Match.Key);
            }

            uint id, aspectId = (uint)(aspect?.Id ?? -1);
            Outcome? failure;
            using (world.Enter())
            {
                world.Queries.ReleaseDropped();
                fixed (NativeTerm* first = encoded)
                {
                    failure = world.Finish(Native.ferrecs_query_acquire(world.Handle, (nint)first, (uint)terms.Length, (uint)include, (nint)(&aspectId), (nint)(&id)));
                }
            }

            world.Conclude(null);
            return failure is null
                ? new NativeQuery(world, world.Ownership.Aspects[aspectId], id) { NamedKeys = KeysIn(encoded) }
                : throw (failure.Status == Status.WrongAspect ? MixedAspects(world, aspect, terms.ToArray()) : failure.ToException(world));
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

    /// <summary>A query like this one, in which the slots that only read may be inherited.</summary>
    public unsafe NativeQuery Reading(Term[] slots)
    {
        NativeTerm[] encoded = Array.ConvertAll(slots, slot => slot.ToNative(World.KeyOf(slot.Match)));
        using Guard guard = World.Enter();
        fixed (NativeTerm* first = encoded)
        {
            return new NativeQuery(World, Aspect, Native.ferrecs_query_acquire_reading(World.Handle, Id, (nint)first, (uint)encoded.Length));
        }
    }

    /// <summary>Lets the core free the query once nothing managed can use this hold.</summary>
    public void ReleaseWhenUnreachable()
    {
        using Guard guard = World.Enter();
        World.Queries.Leases.Add(this);
    }

    public bool Contains(Entity entity)
    {
        using Guard guard = World.Enter();
        return Native.ferrecs_query_contains_quick(World.Handle, Id, entity.ToRaw()) != 0;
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
        IEnumerable<string> homes = terms.Select(term => term.Type).Where(type => !type.IsUniversal).Distinct().Select(type => $"\n  {type} is in \"{world.Ownership.AspectOf(type).Name}\"");
        string subject = aspect is null ? "A query's types must all be in one aspect" : $"A query of the aspect \"{aspect.Name}\" may only name its types";
        return new InvalidOperationException($"{subject}, but:{string.Concat(homes)}\nQuery one aspect, and reach the other components through Ref.");
    }
}

using System.Runtime.InteropServices;
using Ferrecs.EntityQueries;
using Ferrecs.Interop;
using Ferrecs.Queries;
using Ferrecs.Streams;
using Ferrecs.Worlds;

namespace Ferrecs.Bulk;

/// <summary>A filtered stream's entities, as the core knows them for one batch or truncation.</summary>
/// <remarks>The core keeps the number good until its queue is empty, so a queued command may outlast this.</remarks>
internal readonly ref struct FilteredQuery
{
    private readonly WorldCore? _world;

    private FilteredQuery(WorldCore world, uint id) => (_world, Id) = (world, id);

    /// <summary>What a command names in place of a query. A default value has none.</summary>
    public uint? Id { get; }

    /// <summary>Runs the predicates now. The core tests the archetypes when it applies the command.</summary>
    public static FilteredQuery Of(StreamView view, Sieve sieve, string call)
    {
        if (!sieve.HasTests)
        {
            return OfArchetypes(view, sieve);
        }

        List<Entity> chosen = Spare<List<Entity>>.Rent();
        try
        {
            sieve.ForEntities(view, new Chooser(chosen), call);
            return Acquire(view, sieve, CollectionsMarshal.AsSpan(chosen), onlyChosen: true);
        }
        finally
        {
            chosen.Clear();
            Spare<List<Entity>>.Return(chosen);
        }
    }

    /// <summary>Leaves out the predicates, which is enough for checking a batch.</summary>
    public static FilteredQuery OfArchetypes(StreamView view, Sieve sieve) =>
        Acquire(view, sieve, [], onlyChosen: false);

    public void Dispose()
    {
        if (Id is { } id)
        {
            using Guard guard = _world!.Enter();
            Native.ferrecs_query_release(_world.Handle, id);
        }
    }

    private static unsafe FilteredQuery Acquire(
        StreamView view, Sieve sieve, ReadOnlySpan<Entity> chosen, bool onlyChosen)
    {
        WorldCore world = view.World;
        List<Term> terms = Spare<List<Term>>.Rent();
        try
        {
            terms.AddRange(view.Slots);
            if (sieve.Filter?.AddTerms(terms) == false)
            {
                chosen = [];
                onlyChosen = true;
            }

            Span<NativeTerm> encoded =
                terms.Count <= 32 ? stackalloc NativeTerm[terms.Count] : new NativeTerm[terms.Count];
            for (int n = 0; n < encoded.Length; n++)
            {
                encoded[n] = terms[n].ToNative(world.KeyOf(terms[n].Match));
            }

            using Guard guard = world.Enter();
            // The core copies both spans during the call. It takes a null list to mean all entities, and reads
            // nothing of an empty one.
            fixed (NativeTerm* first = encoded)
            fixed (Entity* listed = chosen)
            {
                Entity none;
                Entity* list = !onlyChosen ? null : chosen.IsEmpty ? &none : listed;
                return new(world, Native.ferrecs_query_acquire_filtered(
                    world.Handle, view.Source.Id, (nint)first, (uint)encoded.Length, (nint)list, (uint)chosen.Length));
            }
        }
        finally
        {
            terms.Clear();
            Spare<List<Term>>.Return(terms);
        }
    }

    private readonly struct Chooser(List<Entity> chosen) : IRows
    {
        public void Run<TSite>(ref Cursor cursor) where TSite : struct
        {
            do
            {
                chosen.AddRange(new ReadOnlySpan<Entity>(cursor.Block.Entities, cursor.Start, cursor.Count));
            }
            while (cursor.MoveNext());
        }
    }
}

using System.Runtime.InteropServices;

namespace Ferrecs.Api;

/// <summary>A filtered stream's entities, as the core knows them for one batch or truncation.</summary>
/// <remarks>The core keeps the number good until its queue is empty, so a queued command may outlast this.</remarks>
internal readonly ref struct FilteredQuery
{
    private readonly WorldCore? _world;

    private FilteredQuery(WorldCore world, uint id) => (_world, Id) = (world, id);

    /// <summary>What a command names in place of a query. A default value has none.</summary>
    public uint? Id { get; }

    /// <summary>Runs the predicates now. The core tests the archetypes when it applies the command.</summary>
    public static FilteredQuery Of(StreamView view, StreamFilter filter, string call)
    {
        if (!filter.HasTests)
        {
            return OfArchetypes(view, filter);
        }

        List<Entity> chosen = Spare<List<Entity>>.Rent();
        try
        {
            filter.ForEntities(view, new Chooser(chosen), call);
            return Acquire(view, filter, CollectionsMarshal.AsSpan(chosen), onlyChosen: true);
        }
        finally
        {
            chosen.Clear();
            Spare<List<Entity>>.Return(chosen);
        }
    }

    /// <summary>Leaves out the predicates, which is enough for checking a batch.</summary>
    public static FilteredQuery OfArchetypes(StreamView view, StreamFilter filter) =>
        Acquire(view, filter, [], onlyChosen: false);

    public void Dispose()
    {
        if (Id is { } id)
        {
            using WorldAccess access = _world!.Enter();
            access.QueryRelease(id);
        }
    }

    private static FilteredQuery Acquire(
        StreamView view, StreamFilter filter, ReadOnlySpan<Entity> chosen, bool onlyChosen)
    {
        Span<NativeTerm> terms =
            TermFilter.Encode(filter.Terms, view.World, stackalloc NativeTerm[32], out bool mayPass, view.Fields);
        using WorldAccess access = view.World.Enter();
        return new(
            view.World,
            access.QueryAcquireFiltered(view.Source.Id, terms, onlyChosen || !mayPass, mayPass ? chosen : []));
    }

    private readonly struct Chooser(List<Entity> chosen) : IRows
    {
        public void Run<TSite>(ref Cursor cursor) where TSite : struct
        {
            do
            {
                chosen.AddRange(cursor.Handles);
            }
            while (cursor.MoveNext());
        }
    }
}

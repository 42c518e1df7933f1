using Ferrecs.Commands;
using Ferrecs.Entities;
using Ferrecs.Interop;
using Ferrecs.Queries;
using Ferrecs.Worlds;

namespace Ferrecs.Copying;

/// <summary>Takes entities from one world to another. It holds one world's guard at a time.</summary>
internal sealed unsafe class Transfer(WorldCore source, WorldCore target) : IDisposable
{
    private readonly List<(Shelf Shelf, int Index)> _values = [];
    private readonly Dictionary<Entity, Entity> _copies = [];
    private PackageListing _listing;
    private Match[] _links = [];

    // SAFETY: the package has so many entities, and lives until this object is disposed.
    private ReadOnlySpan<Entity> Originals => new((void*)_listing.originals, (int)_listing.count);

    public static Dictionary<Entity, Entity> Run(NativeQuery query, World world, bool moves)
    {
        ArgumentNullException.ThrowIfNull(world);
        if (world.Core == query.World)
        {
            throw new ArgumentException(
                "The entities are in that World already. To copy one there, call Duplicate.", nameof(world));
        }

        query.World.RefuseIfDisposed();
        query.World.RefuseInJob("Copying entities to another world");
        Spawning.Admit(world.Core);
        using var transfer = new Transfer(query.World, world.Core);
        transfer.Pack(query.Id, moves)?.Throw(query.World);
        transfer.Complete(transfer.Unpack(), moves);
        return transfer._copies;
    }

    public void Dispose()
    {
        if (_listing.package != 0)
        {
            Native.ferrecs_package_free((nint)_listing.package);
        }
    }

    private Outcome? Pack(uint query, bool moves)
    {
        using Guard guard = source.Enter();
        if (moves && source.Locks.IsLocked)
        {
            throw Errors.Locked("MoveTo");
        }

        PackageListing listing = default;
        Outcome? failure = Outcome.Of(Native.ferrecs_package_new(source.Handle, query, (nint)(&listing)), source);
        _listing = listing;

        // SAFETY: the listing has these counts, which are zero after a failure.
        var hosted = new ReadOnlySpan<uint>((void*)listing.hosted, 2 * (int)listing.hosted_count);
        _links = Array.ConvertAll(
            new ReadOnlySpan<ulong>((void*)listing.links, (int)listing.link_count).ToArray(), source.MatchOf);
        var shelves = new Shelves();
        for (int n = 0; n < hosted.Length; n += 2)
        {
            Shelf shelf = shelves.Of(source.Heap.TypeOf(hosted[n]));
            _values.Add((shelf, shelf.AddCell(source.Heap[hosted[n]], (int)hosted[n + 1])));
        }

        return failure;
    }

    /// <summary>Spawns the copies, and gives what is left to do before observers may see them.</summary>
    private Action? Unpack()
    {
        (ulong[] keys, int pinned) = (new ulong[_links.Length], 0);
        _copies.EnsureCapacity(Originals.Length);
        Outcome? failure;
        Action? unfinished;
        try
        {
            for (; pinned < keys.Length; pinned++)
            {
                keys[pinned] = target.Links.Pin(_links[pinned]);
            }

            using Guard guard = target.Enter();
            target.RefuseIfDisposed();
            failure = Spawn(keys);
            unfinished = target.TakeUnfinishedCopies();
        }
        finally
        {
            while (--pinned >= 0)
            {
                target.Links.Unpin(keys[pinned]);
            }
        }

        if (failure is not null)
        {
            target.Conclude(failure);
        }

        return unfinished;
    }

    /// <summary>Needs the target's guard.</summary>
    private Outcome? Spawn(ulong[] keys)
    {
        int[] staged =
            [.. _values.Select(value => value.Shelf.CopyTo(value.Index, target.Staged.Of(value.Shelf.Type)))];
        Entity* copies = null;
        Outcome? failure;

        // SAFETY: both arrays are pinned and as long as the listing says. After a success there is a copy of each
        // entity.
        fixed (int* numbers = staged)
        fixed (ulong* first = keys)
        {
            failure = target.Finish(Native.ferrecs_package_unpack(
                (nint)_listing.package, target.Handle, (nint)numbers, (nint)first, (nint)(&copies)));
        }

        for (int n = 0; failure is null && n < Originals.Length; n++)
        {
            _copies.Add(Originals[n], copies[n]);
        }

        return failure;
    }

    /// <summary>An observer's exception comes after the originals are gone. Any other takes the copies back.</summary>
    private void Complete(Action? unfinished, bool moves)
    {
        try
        {
            unfinished?.Invoke();
            if (moves)
            {
                CommandWriter despawns = CommandWriter.Rent(Op.DespawnList, Mode.Strict, 0);
                foreach (Entity original in Originals)
                {
                    despawns.List(original);
                }

                source.SubmitRented(despawns);
            }
        }
        catch (Exception failure)
        {
            if (_copies.Keys.Any(original => original.Alive))
            {
                using Guard guard = target.Enter();
                target.Finish(Native.ferrecs_package_recall((nint)_listing.package, target.Handle));
            }

            target.Locks.Drain(failure);
        }

        target.Conclude(null);
    }
}

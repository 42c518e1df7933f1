namespace Ferrecs.Copying;

/// <summary>Takes entities from one world to another. It holds one world's guard at a time.</summary>
internal sealed class Transfer(WorldCore source, WorldCore target) : IDisposable
{
    private readonly List<(StagedList List, int Index)> _values = [];
    private readonly Dictionary<Entity, Entity> _copies = [];
    private nint _package;
    private Entity[] _originals = [];
    private Match[] _links = [];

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
        transfer.Pack(query.Id, moves);
        transfer.Complete(transfer.Unpack(), moves);
        return transfer._copies;
    }

    public void Dispose()
    {
        if (_package != 0)
        {
            Library.PackageFree(_package);
        }
    }

    private void Pack(uint query, bool moves)
    {
        using WorldAccess access = source.Enter();
        if (moves && access.IsLocked())
        {
            throw Errors.Locked("MoveTo");
        }

        access.PackageNew(
            query, out _package, out Span<Entity> originals, out Span<ValueCell> cells, out Span<ulong> links);
        (_originals, _links) = (originals.ToArray(), Array.ConvertAll(links.ToArray(), source.MatchOf));
        var staged = new StagedValues();
        foreach (ValueCell cell in cells)
        {
            StagedList list = staged.Of(source.Heap.TypeOf((uint)cell.Block));
            _values.Add((list, list.AddCell(source.Heap[(uint)cell.Block], cell.Row)));
        }
    }

    /// <summary>Spawns the copies, and gives what is left to do before observers may see them.</summary>
    private Action? Unpack()
    {
        (ulong[] keys, int pinned) = (new ulong[_links.Length], 0);
        _copies.EnsureCapacity(_originals.Length);
        try
        {
            for (; pinned < keys.Length; pinned++)
            {
                keys[pinned] = target.Links.Pin(_links[pinned]);
            }

            using WorldAccess access = target.Enter();
            target.RefuseIfDisposed();
            int[] staged =
                [.. _values.Select(value => value.List.CopyTo(value.Index, target.Staged.Of(value.List.Type)))];
            if (!access.PackageUnpack(_package, staged, keys, out Span<Entity> copies))
            {
                return null;
            }

            access.PostponeFlush();
            for (int n = 0; n < copies.Length; n++)
            {
                _copies.Add(_originals[n], copies[n]);
            }

            return target.TakeUnfinishedCopies(access);
        }
        finally
        {
            while (--pinned >= 0)
            {
                target.Links.Unpin(keys[pinned]);
            }
        }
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
                foreach (Entity original in _originals)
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
                using WorldAccess access = target.Enter();
                access.PackageRecall(_package);
                access.PostponeFlush();
            }

            target.Locks.Flush(failure);
        }

        target.Locks.Flush(null);
    }
}

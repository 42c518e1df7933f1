using System.Runtime.CompilerServices;

namespace Ferrecs.Api;

/// <summary>
/// Walks a view's rows for an enumerator. It holds no lock, so it checks at each step that the world has not changed
/// under it.
/// </summary>
/// <remarks>It visits no row that arrives after its start. A spawn under a lock is no error.</remarks>
/// <param name="view">The rows to walk. Null in a default enumerator, which is empty.</param>
/// <param name="filter">Archetypes to leave out.</param>
/// <param name="toleratesLastRow">Whether the current archetype may change if that leaves it no rows to visit.</param>
internal struct RowWalk(StreamView? view, TermFilter? filter, bool toleratesLastRow)
{
    private ArraySegment<int> _listing;
    private BufferPool<int>.Rented _lengths;
    private PickedWalk _picked;

    /// <summary>Null if the rows are picked.</summary>
    private Archetype? _archetype;
    private int _block;
    private int _row;
    private int _end;
    private ArchetypeState _state;
    private int _created;
    private uint _joined;

    public readonly Entity Entity => _archetype is null ? _picked.Entity : _archetype.Entities[_row];

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly ref T Value<T>(int field)
    {
        if (_archetype is null)
        {
            return ref _picked.Value<T>(view!.World, field);
        }

        ref readonly Column column = ref _archetype.Columns[_listing.Array![_block + 2 + field]];
        return ref Arrays.At((T[])column.Values, column.First + _row);
    }

    public void Reset()
    {
        Dispose();
        (_listing, _archetype, _picked) = (default, null, default);
    }

    public readonly void Dispose()
    {
        _lengths.Return();
        _picked.Dispose();
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool MoveNext()
    {
        if (_archetype is { IsStale: false } archetype && _row + 1 < _end)
        {
            ArchetypeState[] states = view!.World.Heap.States;
            if (states[archetype.Id].Version == _state.Version && states[0].Version == _created)
            {
                _row++;
                return true;
            }
        }

        return view is not null && Advance(view);
    }

    private static InvalidOperationException Changed() => new(
        "The world changed structurally during a foreach. " +
        "Loop inside `using (world.Lock())`, or use For, which queue the changes.");

    private bool Advance(StreamView view)
    {
        WorldCore world = view.World;
        if (world.Pending.Kind == PendingCall.ConfirmSpawns)
        {
            // The lengths are right only once the core has heard of every spawn.
            world.Enter().Dispose();
        }

        if (_listing.Array is null)
        {
            if (_picked.HasBegun || view.Picks(filter))
            {
                return _picked.MoveNext(view, filter);
            }

            _listing = view.LendListing(out _joined);
            (_block, _created) = (-view.Stride, world.Heap.States[0].Version);
            _lengths = _listing.Count > view.Stride ? FixLengths(view) : default;
        }
        else if (_block >= _listing.Count)
        {
            return false;
        }
        else
        {
            CheckJoined(view);
            ArchetypeState state = world.Heap.States[_archetype!.Id];
            Archetype? current = Listed(world);
            bool hasMore = current is not null && _row + 1 < state.Length;
            if (state.Version != _state.Version && (hasMore || !toleratesLastRow) && !HasOnlyGrown(world, state))
            {
                throw Changed();
            }

            if (hasMore && _row + 1 < _end)
            {
                (_archetype, _row, _state) = (current, _row + 1, state);
                return true;
            }
        }

        while ((_block += view.Stride) < _listing.Count)
        {
            ArchetypeState state = world.Heap.States[_listing[_block]];
            _end = Math.Min(state.Length, _lengths.Items?[_block / view.Stride] ?? int.MaxValue);
            if (_end > 0 && Listed(world) is { } next && (filter?.Accepts(world, next.Id) ?? true))
            {
                (_archetype, _row, _state) = (next, 0, state);
                return true;
            }
        }

        _archetype = null;
        Dispose();
        return false;
    }

    private readonly BufferPool<int>.Rented FixLengths(StreamView view)
    {
        using WorldAccess access = view.World.Enter();
        (ArchetypeState[] states, int stride) = (view.World.Heap.States, view.Stride);
        BufferPool<int>.Rented rented = access.Buffers().WalkLengths.Rent(access, _listing.Count / stride);
        int[] lengths = rented.Items!;
        for (int block = 0; block * stride < _listing.Count; block++)
        {
            lengths[block] = states[_listing[block * stride]].Length;
        }

        return rented;
    }

    /// <summary>Whether the current archetype's change is a spawn under a lock, which moves no row.</summary>
    private readonly bool HasOnlyGrown(WorldCore world, ArchetypeState state)
    {
        using WorldAccess access = world.Enter();
        return state.Length > _state.Length && access.IsLocked();
    }

    /// <summary>The archetype of the current block, unless it has been freed.</summary>
    private readonly Archetype? Listed(WorldCore world) =>
        world.Archetypes[_listing[_block]] is var archetype && archetype.Edition == (uint)_listing[_block + 1]
            ? archetype
            : null;

    private void CheckJoined(StreamView view)
    {
        WorldCore world = view.World;
        if (world.Heap.States[0].Version != _created)
        {
            using WorldAccess access = world.Enter();
            uint joined = access.QueryJoined(view.Source.Id);
            _joined = joined == _joined || access.IsLocked() ? joined : throw Changed();
            _created = world.Heap.States[0].Version;
        }
    }
}

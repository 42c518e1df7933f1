using System.Runtime.CompilerServices;
using Ferrecs.Interop;
using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.Streams;

/// <summary>Walks a view's rows for an enumerator. It holds no lock, so it checks at each step that the world has not changed under it.</summary>
/// <param name="view">The rows to walk. Null in a default enumerator, which is empty.</param>
/// <param name="filter">Archetypes to leave out.</param>
/// <param name="toleratesLastRow">Whether the current archetype may change if that leaves it no rows to visit.</param>
internal struct RowWalk(StreamView? view, ArchetypeFilter? filter, bool toleratesLastRow)
{
    private ArraySegment<int> _listing;
    private Archetype? _archetype;
    private int _block;
    private int _row;
    private ArchetypeState _state;
    private uint _created;
    private uint _joined;

    public readonly Entity Entity => _archetype!.Entities[_row];

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly ref T Value<T>(int slot) => ref Arrays.At((T[])_archetype!.Columns[_listing.Array![_block + 2 + slot]].Values, _row);

    public void Reset() => (_listing, _archetype) = (default, null);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool MoveNext()
    {
        if (_archetype is { IsStale: false } archetype && _row + 1 < _state.Length)
        {
            ArchetypeState[] states = view!.World.Heap.States;
            if (states[archetype.Id].Version == _state.Version && states[0].Version == _created)
            {
                _row++;
                return true;
            }
        }

        return view is not null && Step(view);
    }

    private static InvalidOperationException Changed() => new(
        "The world changed structurally during a foreach. Loop inside `using (world.Lock())`, or use For, which queue the changes.");

    private bool Step(StreamView view)
    {
        WorldCore world = view.World;
        if (world.Debt == Debt.Spawns)
        {
            // The lengths are right only once the core has heard of every spawn.
            world.Enter().Dispose();
        }

        if (_listing.Array is null)
        {
            _listing = view.LendListing(out _joined);
            (_block, _created) = (-view.Stride, world.Heap.States[0].Version);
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
            if (state.Version != _state.Version && (hasMore || !toleratesLastRow))
            {
                throw Changed();
            }

            if (hasMore)
            {
                (_archetype, _row) = (current, _row + 1);
                return true;
            }
        }

        while ((_block += view.Stride) < _listing.Count)
        {
            if (world.Heap.States[_listing[_block]].Length > 0 && Listed(world) is { } next && (filter?.Accepts(world, next.Id) ?? true))
            {
                (_archetype, _row, _state) = (next, 0, world.Heap.States[next.Id]);
                return true;
            }
        }

        _archetype = null;
        return false;
    }

    /// <summary>The archetype of the current block, unless it has been freed.</summary>
    private readonly Archetype? Listed(WorldCore world) =>
        world.Archetypes[_listing[_block]] is var archetype && archetype.Serial == (uint)_listing[_block + 1] ? archetype : null;

    private void CheckJoined(StreamView view)
    {
        WorldCore world = view.World;
        if (world.Heap.States[0].Version != _created)
        {
            using Guard guard = world.Enter();
            _created = Native.ferrecs_query_joined_quick(world.Handle, view.Source.Id) == _joined ? world.Heap.States[0].Version : throw Changed();
        }
    }
}

using System.Buffers;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Spatial;

/// <summary>Owns one of the core's indexes. Lookups take no guard, and any thread may make them at any time.</summary>
internal sealed unsafe class NativeGrid : IFinalized
{
    /// <summary>About what the core keeps for each entity, which the garbage collector cannot see.</summary>
    private const int BytesPerEntity = 64;

    private readonly ReadGate _gate = new();
    private readonly NativeQuery _positioned;
    private readonly int _aspect;

    /// <summary>The core's index knows these by number, so they must outlive it.</summary>
    private readonly NativeQuery[] _held;

    private nint _handle;
    private volatile int _archetypesSeen;
    private MemoryPressure _pressure;

    public NativeGrid(WorldCore world, PositionSource position, NativeQuery? source, float cellSize)
    {
        (World, Position) = (world, position);
        position.RefuseSparse(world);
        Membership = source?.Picks == true ? source.Contains : null;
        _positioned =
            QueryHolds.Of(world).Acquire(source?.Aspect, [position.Term], Include.Disabled | Include.Abstract);
        _aspect = _positioned.Aspect.Id;
        _held = [QueryHolds.Of(world).Acquire(source?.Aspect, [position.Term], Include.None), source ?? _positioned];
        Library.IndexNew(position.Axes, cellSize, _positioned.Id, _held[0].Id, _held[1].Id, out _handle);
    }

    ~NativeGrid() => Finalizer.Run(this);

    public WorldCore World { get; }

    public PositionSource Position { get; }

    /// <summary>What an entity that the core finds has yet to pass, if the source matches only some rows.</summary>
    public Func<Entity, bool>? Membership { get; }

    public bool IsClosed => _handle == 0;

    public void Free()
    {
        // A constructor that failed may have left no gate.
        if (!IsClosed)
        {
            using ReadGate.Writer writer = _gate.Write();
            if (Interlocked.Exchange(ref _handle, 0) is not 0 and nint handle)
            {
                Library.IndexFree(handle);
                _pressure.Remove();
            }
        }
    }

    public void Rebuild()
    {
        Pass pass = (Membership is null ? _positioned : _held[1]).Rows.Begin(writes: 0);
        bool completed = false;
        try
        {
            Rebuild(pass);
            completed = true;
        }
        finally
        {
            pass.End(completed);
        }
    }

    /// <summary>Counts the entities that were in an area, and writes as many as fit.</summary>
    public int Within(
        in Area area, bool onlyActive, Span<Entity> results, Span<float> positions = default, Entity except = default)
    {
        using ReadGate.Reader reader = Read(out Record[] main, out Record[] aspect);
        int found = Library.IndexWithin(_handle, area.Native, onlyActive, except, main, aspect, results, positions);
        GC.KeepAlive(this);
        return found;
    }

    /// <summary>Writes the active entities that were nearest to an area's centre, and counts them.</summary>
    public int Nearest(in Area area, Span<Entity> results, Span<float> positions, Entity except)
    {
        using ReadGate.Reader reader = Read(out Record[] main, out Record[] aspect);
        int found = Library.IndexNearest(_handle, area.Native, except, main, aspect, results, positions);
        GC.KeepAlive(this);
        return found;
    }

    /// <summary>Counts the pairs of active entities that were within a radius, and writes as many as fit.</summary>
    public long Pairs(float radius, Span<EntityPair> results)
    {
        using ReadGate.Reader reader = Read(out Record[] main, out Record[] aspect);
        ulong found =
            Library.IndexPairs(_handle, radius, main, aspect, MemoryMarshal.Cast<EntityPair, Entity>(results));
        GC.KeepAlive(this);
        return (long)found;
    }

    /// <summary>Catches up if an archetype has been created, and begins a lookup, which needs the records.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private ReadGate.Reader Read(out Record[] main, out Record[] aspect)
    {
        World.RefuseIfDisposed();
        ColumnHeap heap = World.Heap;
        if (heap.States[0].Version != _archetypesSeen)
        {
            CatchUpAlone();
        }

        Record[][] all = heap.Records;
        (main, aspect) = (all[0], (_aspect < all.Length ? all[_aspect] : null) ?? []);
        ReadGate.Reader reader = _gate.Read();
        if (IsClosed)
        {
            reader.Dispose();
            throw new ObjectDisposedException(typeof(SpatialIndex).FullName);
        }

        return reader;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void CatchUpAlone()
    {
        using ReadGate.Writer writer = _gate.Write();
        CatchUp();
    }

    /// <summary>Needs the gate, as its writer.</summary>
    private void CatchUp()
    {
        ObjectDisposedException.ThrowIf(IsClosed, typeof(SpatialIndex));
        using WorldAccess access = World.Enter();
        access.IndexCatchUp(_handle);
        _archetypesSeen = World.Heap.States[0].Version;
    }

    private void Rebuild(in Pass pass)
    {
        int total = 0;
        for (int run = 0; run < pass.Runs; run++)
        {
            total += pass.RowsIn(run);
        }

        PositionRows[] segments = ArrayPool<PositionRows>.Shared.Rent(pass.Runs);
        Vector2[] gathered = ArrayPool<Vector2>.Shared.Rent(Position.IsGathered ? total : 0);

        // SAFETY: the columns are pinned arrays of a locked world, and `gathered` has room for every row.
        fixed (Vector2* room = gathered)
        {
            int count = 0, done = 0;
            for (Cursor cursor = pass.All(); cursor.MoveNext(); done += cursor.Count)
            {
                Archetype archetype = World.Archetypes[cursor.Block.Archetype];
                if (archetype.Find(Position.Type) is { Values: not null } column)
                {
                    segments[count] = Position.RowsOf(column, cursor.Start, cursor.Count, room + done);
                    segments[count].entities = (nint)Unsafe.AsPointer(ref cursor.Entities);
                    segments[count++].archetype = (uint)cursor.Block.Archetype;
                }
            }

            using ReadGate.Writer writer = _gate.Write();
            CatchUp();
            Library.IndexRebuild(_handle, segments.AsSpan(0, count));
            _pressure.RaiseTo((long)total * BytesPerEntity);
        }

        ArrayPool<PositionRows>.Shared.Return(segments);
        ArrayPool<Vector2>.Shared.Return(gathered);
    }
}

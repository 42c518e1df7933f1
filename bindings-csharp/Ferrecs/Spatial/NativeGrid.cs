using System.Buffers;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.Components;
using Ferrecs.EntityQueries;
using Ferrecs.Interop;
using Ferrecs.Queries;
using Ferrecs.Storage;
using Ferrecs.Streams;
using Ferrecs.Worlds;

namespace Ferrecs.Spatial;

/// <summary>Owns one of the core's indexes. Lookups take no guard, and any thread may make them at any time.</summary>
internal sealed unsafe class NativeGrid
{
    /// <summary>About what the core keeps for each entity, which the garbage collector cannot see.</summary>
    private const int BytesPerEntity = 64;

    private readonly ReadGate _gate = new();
    private readonly NativeQuery _positioned;
    private readonly int _aspect;

    /// <summary>The core's index knows these by number, so they must outlive it.</summary>
    private readonly NativeQuery[] _held;

    private nint _handle;
    private volatile uint _archetypesSeen;
    private long _pressure;

    public NativeGrid(WorldCore world, PositionSource position, NativeQuery? source, float cellSize)
    {
        (World, Position) = (world, position);
        _positioned = QueryHolds.Of(world).Acquire(source?.Aspect, [position.Term], Include.Disabled | Include.Abstract);
        _aspect = _positioned.Aspect.Id;
        _held = [QueryHolds.Of(world).Acquire(source?.Aspect, [position.Term], Include.None), source ?? _positioned];
        nint handle;
        Outcome.Of(Native.ferrecs_index_new((uint)position.Axes, cellSize, _positioned.Id, _held[0].Id, _held[1].Id, (nint)(&handle)))?.Throw();
        _handle = handle;
    }

    ~NativeGrid()
    {
        Finalizer.Run(this, &Body);

        // A constructor that failed may have left no gate.
        static void Body(NativeGrid self)
        {
            if (!self.IsClosed)
            {
                self.Close();
            }
        }
    }

    public WorldCore World { get; }

    public PositionSource Position { get; }

    public bool IsClosed => _handle == 0;

    public void Close()
    {
        using ReadGate.Writer writer = _gate.Write();
        Free();
    }

    public void Rebuild()
    {
        Pass pass = _positioned.Rows.Begin(writes: 0);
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
    public int Within(Area* area, bool onlyActive, Span<Entity> results)
    {
        (Record[] main, Record[] aspect) = Prepare();
        fixed (Record* first = main, firstOfAspect = aspect)
        fixed (Entity* room = results)
        {
            LentRecords records = Lend(first, main.Length, firstOfAspect, aspect.Length);
            ReadGate.Reader reader = _gate.Read();
            nint handle = _handle;
            uint found = handle == 0 ? 0 : Native.ferrecs_index_within(handle, (nint)area, onlyActive ? 1u : 0u, (nint)(&records), (nint)room, (uint)results.Length);
            reader.Dispose();
            GC.KeepAlive(this);
            ObjectDisposedException.ThrowIf(handle == 0, typeof(SpatialIndex));
            return (int)found;
        }
    }

    public Entity Nearest(Area* area)
    {
        (Record[] main, Record[] aspect) = Prepare();
        fixed (Record* first = main, firstOfAspect = aspect)
        {
            LentRecords records = Lend(first, main.Length, firstOfAspect, aspect.Length);
            using ReadGate.Reader reader = _gate.Read();
            RefuseIfClosed();
            ulong found = Native.ferrecs_index_nearest(_handle, (nint)area, (nint)(&records));
            GC.KeepAlive(this);
            return new Entity(found);
        }
    }

    private static LentRecords Lend(Record* main, int mainCount, Record* aspect, int aspectCount) =>
        new() { main = (nint)main, main_count = (uint)mainCount, aspect = (nint)aspect, aspect_count = (uint)aspectCount };

    private void RefuseIfClosed() => ObjectDisposedException.ThrowIf(IsClosed, typeof(SpatialIndex));

    /// <summary>Catches up if an archetype has been created, and gives the records that a lookup needs.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private (Record[] Main, Record[] Aspect) Prepare()
    {
        World.RefuseIfDisposed();
        ColumnHeap heap = World.Heap;
        if (heap.States[0].Version != _archetypesSeen)
        {
            CatchUpAlone();
        }

        Record[][] all = heap.Records;
        return (all[0], (_aspect < all.Length ? all[_aspect] : null) ?? []);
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
        RefuseIfClosed();
        using Guard guard = World.Enter();
        Native.ferrecs_index_catch_up(_handle, World.Handle);
        _archetypesSeen = World.Heap.States[0].Version;
    }

    private void Rebuild(in Pass pass)
    {
        int total = 0;
        foreach (ref readonly Block block in pass.Blocks)
        {
            total += pass.RowsIn(block);
        }

        PositionRows[] segments = ArrayPool<PositionRows>.Shared.Rent(pass.Blocks.Length);
        Vector2[] gathered = ArrayPool<Vector2>.Shared.Rent(Position.IsGathered ? total : 0);
        fixed (PositionRows* first = segments)
        fixed (Vector2* room = gathered)
        {
            int count = 0, done = 0;
            for (Cursor cursor = pass.From(0, 0, total); cursor.MoveNext(); done += cursor.Count, count++)
            {
                Array column = World.Archetypes[cursor.Block.Archetype].Find(Position.Type, Keys.Plain)!;
                first[count] = Position.RowsOf(column, 0, cursor.Count, room + done);
                first[count].entities = (nint)Unsafe.AsPointer(ref MemoryMarshal.GetArrayDataReference(cursor.Block.Entities));
                first[count].archetype = (uint)cursor.Block.Archetype;
            }

            using ReadGate.Writer writer = _gate.Write();
            CatchUp();
            Outcome.Of(Native.ferrecs_index_rebuild(_handle, (nint)first, (uint)count))?.Throw();
            NotePressure((long)total * BytesPerEntity);
        }

        ArrayPool<PositionRows>.Shared.Return(segments);
        ArrayPool<Vector2>.Shared.Return(gathered);
    }

    private void NotePressure(long bytes)
    {
        if (bytes > _pressure)
        {
            GC.AddMemoryPressure(bytes - _pressure);
            _pressure = bytes;
        }
    }

    private void Free()
    {
        if (Interlocked.Exchange(ref _handle, 0) is not 0 and nint handle)
        {
            Native.ferrecs_index_free(handle);
            if (_pressure > 0)
            {
                GC.RemoveMemoryPressure(_pressure);
            }
        }
    }
}

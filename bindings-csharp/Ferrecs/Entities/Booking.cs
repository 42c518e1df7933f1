using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.Entities;

/// <summary>Rows and handles that the core has set aside for a burst of like spawns, which then need no call each.</summary>
/// <remarks>
/// See <c>core/src/storage/edges/booking.rs</c>. A booking follows a spawn into the same archetype, so its version has
/// already changed for those who read it without the guard. All members need the guard.
/// </remarks>
internal unsafe struct Booking()
{
    /// <summary>A booking of which fewer rows are taken has cost more than it saved.</summary>
    private const int FewestRows = 8;
    private const int MostRows = 256;

    private Rows _rows;
    private Label _label;
    private uint _first;

    /// <summary>How many rows to ask for. It doubles while bookings are used up.</summary>
    private int _size = FewestRows;

    /// <summary>How many single spawns come before a booking. It doubles while bookings are wasted.</summary>
    private int _patience = FewestRows;
    private int _wait = FewestRows;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly bool HasRowFor(Label label) => _rows.Row < _rows.End && _label.Low == label.Low && (label.Low >> 48 == 0 || _label.High == label.High);

    /// <summary>The place of row zero of the label's nth type.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ulong Column(int n) => _rows.Columns[n];

    /// <summary>Gives the next entity its record. The caller writes its values.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Entity Take(out uint row)
    {
        row = _rows.Row;
        _rows.Row = row + 1;
        Entity entity = _rows.Handles[row];
        _rows.Records[(uint)entity.Index] = new Record(entity.Check, _rows.Archetype, (int)row);
        return entity;
    }

    /// <summary>Follows a single spawn, which gave <paramref name="raw"/> or zero, and may open a booking for more like it.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Entity Follow(GuardedWorld world, Label label, ulong raw)
    {
        if (raw != 0 && --_wait < 0)
        {
            Open(world, label);
        }

        return new Entity(raw);
    }

    /// <summary>Tells the core how many rows were taken, which ends the booking.</summary>
    public void Confirm(GuardedWorld world)
    {
        Native.ferrecs_confirm_quick(world.Handle, (uint)_rows.Archetype, _rows.Row);
        bool paid = _rows.Row - _first >= FewestRows, usedUp = paid && _rows.Row == _rows.End;
        _size = usedUp ? Math.Min(_size * 2, MostRows) : Math.Max(_size / 2, FewestRows);
        _patience = paid ? FewestRows : Math.Min(_patience * 2, MostRows);
        (_wait, _rows.End) = (usedUp ? 0 : _patience, 0);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Open(GuardedWorld world, Label label)
    {
        Unsafe.SkipInit(out Rows rows);
        if (Native.ferrecs_book_quick(world.Handle, label.Low, label.High, (uint)_size, (nint)(&rows)) != 0)
        {
            (_rows, _label, _first, world.Debt) = (rows, label, rows.Row, Debt.Spawns);
        }

        _wait = _patience;
    }

    /// <summary>The core's <c>Booking</c>.</summary>
    [StructLayout(LayoutKind.Sequential)]
    private struct Rows
    {
        public Entity* Handles;
        public Record* Records;
        public fixed ulong Columns[8];
        public int Archetype;
        public uint Row;
        public uint End;
    }
}

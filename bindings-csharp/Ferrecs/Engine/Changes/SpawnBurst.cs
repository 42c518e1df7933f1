using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>
/// Rows and handles that the core has set aside for a burst of like spawns, which then need no call each.
/// </summary>
/// <remarks>
/// See <c>core/src/storage/edges/reserved.rs</c>. A reservation follows a spawn into the same archetype, so its version
/// has already changed for those who read it without the guard.
/// </remarks>
internal unsafe struct SpawnBurst()
{
    /// <summary>A reservation of which fewer rows are taken has cost more than it saved.</summary>
    private const int FewestRows = 8;
    private const int MostRows = 256;

    private ReservedRows _rows;
    private Label _label;
    private int _first;

    /// <summary>How many rows to ask for. It doubles while reservations are used up.</summary>
    private int _size = MostRows / 2;

    /// <summary>How many single spawns come before a reservation. It doubles while reservations are wasted.</summary>
    private int _patience = FewestRows;
    private int _wait;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly bool HasRowFor(Label label) =>
        _rows.Row < _rows.End && _label.Low == label.Low && (label.Low >> 48 == 0 || _label.High == label.High);

    /// <summary>The place of row zero of the label's nth type.</summary>
    /// <remarks>SAFETY: a label has at most as many types as the array has places.</remarks>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ulong Column(int n) => _rows.Columns[n];

    /// <summary>Gives the next entity its record. The caller writes its values.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Entity Take(WorldAccess _, out uint row)
    {
        // SAFETY: `HasRowFor` has found the row reserved. The core wrote its handle, whose index has a record, and
        // neither array moves before `Confirm`.
        row = (uint)_rows.Row;
        _rows.Row = (int)row + 1;
        var entity = new Entity(_rows.Handles[row]);
        _rows.Records[(uint)entity.Index] =
            new Record { Check = entity.Check, Archetype = _rows.Archetype, Row = (int)row };
        return entity;
    }

    /// <summary>
    /// Follows a single spawn, which gave an entity or declined, and may open a reservation for more like it.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Entity Follow(WorldAccess access, Label label, Entity spawned)
    {
        if (spawned != default && --_wait < 0)
        {
            Open(access, label);
        }

        return spawned;
    }

    /// <summary>Tells the core how many rows were taken, which ends the reservation.</summary>
    public void Confirm(WorldAccess access)
    {
        access.ConfirmRows(_rows.Archetype, _rows.Row);
        bool paid = _rows.Row - _first >= FewestRows, usedUp = paid && _rows.Row == _rows.End;
        _size = usedUp ? Math.Min(_size * 2, MostRows) : Math.Max(_size / 2, FewestRows);
        _patience = paid ? FewestRows : Math.Min(_patience * 2, MostRows);
        (_wait, _rows.End) = (usedUp ? 0 : _patience, 0);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Open(WorldAccess access, Label label)
    {
        if (access.ReserveRows(label.Low, label.High, _size, out ReservedRows rows))
        {
            (_rows, _label, _first, access.World.Pending.Kind) = (rows, label, rows.Row, PendingCall.ConfirmSpawns);
        }

        _wait = _patience;
    }
}

using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>Owns the arrays that one world's core uses as columns, by the handles that it knows them by.</summary>
/// <remarks>
/// A reference into a column keeps its array alive, so it can go stale but never dangle. The first few
/// are held in place by <see cref="SlotPins"/>. The pinned heap has the rest, and is dear, so keyed archetypes get
/// <see cref="SpareColumns"/>. All but the arrays that are read directly need the guard.
/// </remarks>
internal sealed class ColumnHeap(int slot)
{
    /// <summary>
    /// Capacities are mostly powers of two, so columns made one after another would start a whole number of pages
    /// apart. A processor then mistakes loads from one for dependent on recent stores to the next, and stalls.
    /// With an array's header this is a whole number of cache lines, so a vector program can align all its columns.
    /// </summary>
    private const int StaggerBytes = 808;

    private static readonly ArchetypeState[] s_noStates = [default];

    private Entry[] _entries = [];
    private uint _used = 1;

    /// <summary>The handle that was released last, or zero. Its entry has the one before it for a token.</summary>
    private uint _free;

    /// <summary>A bit for each handle whose array is an ordinary one, which moves unless something pins it.</summary>
    private uint _movable;
    private Pinning _pinning;
    private SpareColumns? _spares;
    private Dictionary<ComponentType, Array>? _blanks;
    private EnabledBits _enabled = new();
    private ResourceCache _resources = new();

    /// <summary>What holds the movable arrays in place.</summary>
    private enum Pinning
    {
        Slot,

        /// <summary>The world is disposed, and has not been entered since.</summary>
        Nothing,
        Owner,
    }

    /// <summary>Each aspect's records.</summary>
    public Record[][] Records { get; private set; } = [[]];

    /// <summary>
    /// Covers every archetype that has capacity. The version of entry zero counts archetypes created.
    /// </summary>
    public ArchetypeState[] States { get; set; } = s_noStates;

    /// <summary>Reaches as far as the last entity that has had a parent or a child.</summary>
    public Node[] Nodes { get; set; } = [];

    /// <summary>
    /// The values of <see cref="NewRows"/> that wait because their cells do not lie in order: those of entities which
    /// have relations to their own parts, and so an archetype each, and sparse ones that alternate or fill two blocks.
    /// </summary>
    public List<(ComponentType Type, ulong Key, Array Values)>? Scattered { get; set; }

    public ref EnabledBits Enabled => ref _enabled;

    public ref ResourceCache Resources => ref _resources;

    public Array this[uint handle] => _entries[handle].Values!;

    public ComponentType TypeOf(uint handle) => _entries[handle].Type!;

    /// <summary>See <see cref="NoticeKind.Transfer"/>. No array has the handle zero.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Transfer(uint source, int row, int last, uint target, int targetRow)
    {
        Entry[] entries = _entries;
        ref readonly Entry entry = ref entries[source];
        entry.Type!.Transfer(entry.Values!, row, last, entries[target].Values, targetRow);
    }

    /// <summary>The value that a quick change left for the caller to write, in a column of a managed type.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ref T Cell<T>(ulong place) => ref Arrays.At(Unsafe.As<T[]>(this[(uint)(place >> 32)]), (int)place);

    /// <summary>An entity's record in an aspect, whatever its generation.</summary>
    public Record PlaceOf(int aspect, Entity entity)
    {
        Record[][] all = Records;
        return aspect < all.Length && all[aspect] is { } records && entity.Index < records.Length
            ? records[entity.Index]
            : default;
    }

    /// <summary>Comes before the core hears of the aspect, so that <see cref="MoveRecords"/> needs no memory.</summary>
    public void ExpectAspect(int aspect)
    {
        Record[][] all = Records;
        Arrays.Reach(ref all, aspect);
        Records = all;
    }

    public void MoveRecords(int aspect, uint handle) => Records[aspect] = (Record[])this[handle];

    /// <summary>Serves the core's request for a column. A handle of zero tells it that there is no memory.</summary>
    public unsafe byte* Allocate(uint token, int capacity, Placement placement, out uint handle, out int first)
    {
        first = 0;
        try
        {
            ComponentType type = (BuiltIn)token switch
            {
                BuiltIn.Entities => ComponentType<Entity>.Instance,
                BuiltIn.Records => ComponentType<Record>.Instance,
                BuiltIn.States => ComponentType<ArchetypeState>.Instance,
                BuiltIn.Nodes => ComponentType<Node>.Instance,
                BuiltIn.Heads => ComponentType<SparseHead>.Instance,
                BuiltIn.Entries => ComponentType<SparseEntry>.Instance,
                BuiltIn.Bits => ComponentType<ulong>.Instance,
                _ => ComponentType.FromToken(token)!,
            };
            handle = _free != 0 ? _free : _used;
            ref Entry entry = ref Arrays.Reach(ref _entries, (int)handle);
            bool staggered = token > (uint)BuiltIn.Base && capacity > SpareColumns.MostRows;
            int length = staggered ? capacity + type.RowsIn(StaggerBytes) : capacity;
            bool isSpare = placement == Placement.Packed && !type.IsManaged && capacity <= SpareColumns.MostRows;
            Array values;
            if (isSpare)
            {
                (values, first) = (_spares ??= new()).Take(type, token, capacity);
            }
            else if (placement == Placement.Movable && handle < SlotPins.Count && _pinning == Pinning.Slot &&
                SlotPins.MayPin(type) && type.BytesOf(length) <= SlotPins.MaxBytes)
            {
                SlotPins.Pin(slot, (int)handle, values = type.Allocate(length));
                _movable |= 1u << (int)handle;
            }
            else
            {
                values = type.Allocate(length, pinned: !type.IsManaged);
            }

            (_free, _used) = _free != 0 ? (entry.Token, _used) : (0, _used + 1);
            entry = new Entry(values, type, token, (ushort)first, (ushort)(isSpare ? capacity : 0));

            // SAFETY: an array of an unmanaged type is pinned, and its entry keeps it alive until the core releases it.
            // One that `LeaveSlot` lets move is pinned again, and the core told where, before the next call.
            return type.IsManaged
                ? null
                : (byte*)Unsafe.AsPointer(ref MemoryMarshal.GetArrayDataReference(values)) + type.BytesOf(first);
        }
        catch (Exception failure)
        {
            ThreadContext.Catch(failure);
            handle = 0;
            return null;
        }
    }

    public void Release(uint handle, bool reusable)
    {
        (Array? values, _, uint token, ushort first, ushort spareRows) = _entries[handle];
        (_entries[handle], _free) = (new Entry(null, null, _free), handle);
        if (handle < SlotPins.Count && (_movable >> (int)handle & 1) != 0)
        {
            _movable ^= 1u << (int)handle;
            if (_pinning == Pinning.Slot)
            {
                SlotPins.Unpin(slot, (int)handle);
            }
        }
        else if (reusable && spareRows != 0)
        {
            try
            {
                (_spares ??= new()).Keep(token, spareRows, values!, first);
            }
            catch (OutOfMemoryException)
            {
                _spares = null;
            }
        }
    }

    /// <summary>The array that has a handle or, for the zero of an empty type, blanks for so many rows.</summary>
    public Array ValuesOf(uint handle, ComponentType type, int rows) => handle == 0 ? Blanks(type, rows) : this[handle];

    /// <summary>Stands in for the column of an empty type, so that loops need no second path.</summary>
    public Array Blanks(ComponentType type, int capacity)
    {
        ref Array? blanks = ref CollectionsMarshal.GetValueRefOrAddDefault(_blanks ??= [], type, out _);
        return blanks?.Length >= capacity ? blanks : blanks = type.Allocate(Math.Max(capacity, 1));
    }

    public void DropSpares() => (_spares, _blanks) = (null, null);

    /// <summary>
    /// Gives the slot's pins back, so that a disposed world which nobody enters again is plain garbage.
    /// </summary>
    /// <param name="access">The guard.</param>
    /// <param name="successor">What takes over the pinning at once, if a loop may have the address of a column.</param>
    public void LeaveSlot(WorldAccess access, NativeOwner? successor)
    {
        if (successor is not null)
        {
            HandPinsTo(access, successor);
        }
        else
        {
            _pinning = Pinning.Nothing;
        }

        for (uint left = _movable; left != 0; left &= left - 1)
        {
            SlotPins.Unpin(slot, BitOperations.TrailingZeroCount(left));
        }
    }

    /// <summary>Comes before any native call on a world that may have left its slot.</summary>
    public void PinAgain(WorldAccess access, NativeOwner owner)
    {
        if (_pinning == Pinning.Nothing)
        {
            HandPinsTo(access, owner);
        }
    }

    private void HandPinsTo(WorldAccess access, NativeOwner owner)
    {
        Span<ulong> addresses = stackalloc ulong[SlotPins.Count];
        addresses.Clear();
        for (uint left = _movable; left != 0; left &= left - 1)
        {
            int handle = BitOperations.TrailingZeroCount(left);
            addresses[handle] = (ulong)owner.Pin(handle, this[(uint)handle]);
        }

        access.Relocate(addresses);
        _pinning = Pinning.Owner;
    }

    /// <summary>The last two say which piece of the array it has, if that is one of the spare columns.</summary>
    private readonly record struct Entry(
        Array? Values, ComponentType? Type, uint Token, ushort First = 0, ushort SpareRows = 0);
}

using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>Owns the arrays that one world's core uses as columns, by the handles that it knows them by.</summary>
/// <remarks>
/// A reference into a column keeps its array alive, so it can go stale but never dangle. Pinned arrays are
/// dear, so small ones of freed archetypes serve again until World.GC. All but the arrays that are read directly need
/// the guard.
/// </remarks>
internal sealed class ColumnHeap
{
    private const int MaxSpareCapacity = 256;

    /// <summary>
    /// Capacities are mostly powers of two, so columns made one after another would start a whole number of pages
    /// apart. A processor then mistakes loads from one for dependent on recent stores to the next, and stalls.
    /// </summary>
    private const int StaggerBytes = 832;

    private Entry[] _entries = [];
    private int _used = 1;

    /// <summary>
    /// Has room for every handle, so that a release, which is the second half of a change, needs no memory.
    /// </summary>
    private readonly Stack<int> _freeHandles = new();

    /// <summary>
    /// By token and not by type, since a kept reference to a user's <see cref="Entity"/> must never reach the core's
    /// handles.
    /// </summary>
    private Dictionary<(uint Token, int Capacity), Stack<Array>>? _spares;
    private Dictionary<ComponentType, Array>? _blanks;
    private EnabledBits _enabled = new();

    /// <summary>Each aspect's records.</summary>
    public Record[][] Records { get; private set; } = [[]];

    /// <summary>
    /// Covers every archetype that has capacity. The version of entry zero counts archetypes created.
    /// </summary>
    public ArchetypeState[] States { get; set; } = [default];

    /// <summary>Reaches as far as the last entity that has had a parent or a child.</summary>
    public Node[] Nodes { get; set; } = [];

    /// <summary>
    /// The values of <see cref="NewRows"/> that wait because their cells do not lie in order: those of entities which
    /// have relations to their own parts, and so an archetype each, and sparse ones that alternate or fill two blocks.
    /// </summary>
    public List<(ComponentType Type, ulong Key, Array Values)>? Scattered { get; set; }

    public ref EnabledBits Enabled => ref _enabled;

    public Array this[uint handle] => _entries[handle].Values!;

    public ComponentType TypeOf(uint handle) => _entries[handle].Type!;

    /// <summary>See <see cref="NoticeKind.Transfer"/>. No array has the handle zero.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Transfer(uint source, int row, int last, uint target, int targetRow)
    {
        Entry[] entries = _entries;
        (Array? values, ComponentType? type, _) = entries[source];
        type!.Transfer(values!, row, last, entries[target].Values, targetRow);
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

    /// <summary>The living entity that has this handle's index, if there is one.</summary>
    public Entity LivingAt(Entity entity) =>
        PlaceOf(0, entity) is { Archetype: not 0 } record
            ? new Entity((ulong)(uint)record.Check << 32 | (uint)entity.ToRaw())
            : default;

    /// <summary>Comes before the core hears of the aspect, so that <see cref="MoveRecords"/> needs no memory.</summary>
    public void ExpectAspect(int aspect)
    {
        Record[][] all = Records;
        Arrays.Reach(ref all, aspect);
        Records = all;
    }

    public void MoveRecords(int aspect, uint handle) => Records[aspect] = (Record[])this[handle];

    /// <summary>Serves the core's request for a column. A handle of zero tells it that there is no memory.</summary>
    public unsafe byte* Allocate(uint token, int capacity, out uint handle)
    {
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
            if (_spares is null || !_spares.TryGetValue((token, capacity), out Stack<Array>? spares) ||
                !spares.TryPop(out Array? values))
            {
                bool staggered = token > (uint)BuiltIn.Base && capacity > MaxSpareCapacity;
                values = type.Allocate(staggered ? capacity + type.RowsIn(StaggerBytes) : capacity);
            }

            Arrays.Reach(ref _entries, _used);
            _freeHandles.EnsureCapacity(_used);
            handle = (uint)(_freeHandles.Count > 0 ? _freeHandles.Pop() : _used++);
            _entries[handle] = new Entry(values, type, token);

            // SAFETY: an array of an unmanaged type is pinned, and its entry keeps it alive until the core releases it.
            return type.IsManaged ? null : (byte*)Unsafe.AsPointer(ref MemoryMarshal.GetArrayDataReference(values));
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
        (Array values, ComponentType type, uint token) = (this[handle], TypeOf(handle), _entries[handle].Token);
        _entries[handle] = default;
        _freeHandles.Push((int)handle);
        if (reusable && !type.IsManaged && values.Length <= MaxSpareCapacity)
        {
            try
            {
                (CollectionsMarshal.GetValueRefOrAddDefault(_spares ??= [], (token, values.Length), out _) ??= new())
                    .Push(values);
            }
            catch (OutOfMemoryException)
            {
                _spares = null;
            }
        }
    }

    /// <summary>Stands in for the column of an empty type, so that loops need no second path.</summary>
    public Array Blanks(ComponentType type, int capacity)
    {
        ref Array? blanks = ref CollectionsMarshal.GetValueRefOrAddDefault(_blanks ??= [], type, out _);
        return blanks?.Length >= capacity ? blanks : blanks = type.Allocate(Math.Max(capacity, 1));
    }

    public void DropSpares() => (_spares, _blanks) = (null, null);

    private readonly record struct Entry(Array? Values, ComponentType? Type, uint Token);
}

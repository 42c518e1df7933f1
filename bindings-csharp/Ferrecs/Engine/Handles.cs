using System.Runtime.CompilerServices;

namespace Ferrecs;

// What the engine knows of the two public handles. The layers above it add their other members.

public partial class World
{
    internal WorldCore Core { get; }
}

public readonly partial record struct Entity
{
    internal const int MaxCount = 1 << EntityBits.SlotShift;

    private readonly ulong _raw;

    internal Entity(ulong raw) => _raw = raw;

    /// <summary>Whether the entity lives. It does until a queued despawn is applied.</summary>
    public bool Alive
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get
        {
            Record[] records = WorldSlots.RecordsOf(this);
            return (uint)Index < (uint)records.Length && records[Index].Check == Check && records[Index].Archetype != 0;
        }
    }

    /// <summary>How many entities have had this handle's index, this one included.</summary>
    public ushort Generation => (ushort)(_raw >> EntityBits.GenerationShift);

    internal int Index => (int)_raw & (MaxCount - 1);

    internal byte Slot => (byte)(_raw >> EntityBits.SlotShift);

    /// <summary>The half of the handle that its record repeats.</summary>
    internal int Check => (int)(_raw >> 32);

    /// <summary>The entity of the same world that has the record at an index, if one lives there.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal Entity Fellow(Record[] records, int index) =>
        (uint)index < (uint)records.Length && records[index] is { Archetype: not 0 } record
            ? new Entity((ulong)(uint)record.Check << 32 | (uint)_raw - (uint)Index + (uint)index)
            : default;

    /// <summary>The inverse of <see cref="ToRaw"/>. Any other value gives a dead handle.</summary>
    public static Entity FromRaw(ulong raw) =>
        new(raw >> EntityBits.GenerationShift == 0 && raw != 0 ? ulong.MaxValue : raw);

    /// <summary>The handle as an integer, which is not zero for any spawned entity.</summary>
    public ulong ToRaw() => _raw;

    /// <summary>The index in hexadecimal and the generation, as in <c>E-0000002a:00001</c>.</summary>
    public override string ToString() => _raw == 0 ? "[None]" : $"E-{Index + 1:x8}:{Generation:D5}";
}

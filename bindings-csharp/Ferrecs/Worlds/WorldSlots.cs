using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.Storage;

namespace Ferrecs.Worlds;

/// <summary>The undisposed worlds, by the slot in their entities' handles. This is what keeps them alive.</summary>
internal static class WorldSlots
{
    private const int Count = byte.MaxValue + 1;

    private static readonly WorldCore?[] s_worlds = new WorldCore?[Count];
    private static readonly Record[][] s_records = NewTable<Record>();
    private static readonly Record[][] s_uncheckedRecords = NewTable<Record>();

    /// <summary>An empty array for every slot.</summary>
    public static T[][] NewTable<T>()
    {
        var table = new T[Count][];
        Array.Fill(table, []);
        return table;
    }

    /// <summary>An entity's entry in a table from <see cref="NewTable"/>, which has one for every value of a byte.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static T Entry<T>(T[] table, Entity entity) => Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(table), (nuint)entity.Slot);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Record[] RecordsOf(Entity entity) => Entry(s_records, entity);

    /// <summary>The same, but empty while parallel systems run, which sends every read down the path that checks its access.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Record[] UncheckedRecordsOf(Entity entity) => Entry(s_uncheckedRecords, entity);

    /// <summary>The world in the entity's slot, which may be a later one than its own.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static WorldCore? Occupant(Entity entity) => Entry(s_worlds, entity);

    public static WorldCore? Find(Entity entity) => Occupant(entity) is { } world && world.Owns(entity) ? world : null;

    public static WorldCore Of(Entity entity) => Find(entity) ?? throw Errors.NoWorld(entity);

    public static WorldCore OfLiving(Entity entity) => Of(entity) is var world && entity.Alive ? world : throw Errors.Dead(entity);

    public static void Publish(WorldCore world)
    {
        if (!world.IsDisposed)
        {
            s_records[world.Slot] = world.Heap.Records[0];
            s_uncheckedRecords[world.Slot] = world.ChecksAccess ? [] : world.Heap.Records[0];
            Volatile.Write(ref s_worlds[world.Slot], world);
        }
    }

    public static void Withdraw(WorldCore world) => (s_worlds[world.Slot], s_records[world.Slot], s_uncheckedRecords[world.Slot]) = (null, [], []);
}

using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>The undisposed worlds, by the slot in their entities' handles. This is what keeps them alive.</summary>
internal static class WorldSlots
{
    private static readonly WorldCore?[] s_worlds = SlotTable.New<WorldCore?>(null);
    private static readonly Record[][] s_records = SlotTable.New<Record[]>([]);
    private static readonly Record[][] s_uncheckedRecords = SlotTable.New<Record[]>([]);
    private static readonly nint s_worldsAt = SlotTable.AddressOf(s_worlds);
    private static readonly nint s_recordsAt = SlotTable.AddressOf(s_records);
    private static readonly nint s_uncheckedRecordsAt = SlotTable.AddressOf(s_uncheckedRecords);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Record[] RecordsOf(Entity entity) => SlotTable.Entry<Record[]>(s_recordsAt, entity);

    /// <summary>
    /// The same, but empty while parallel systems run, which sends every read down the path that checks its access.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Record[] UncheckedRecordsOf(Entity entity) => SlotTable.Entry<Record[]>(s_uncheckedRecordsAt, entity);

    /// <summary>The same for a world, and empty once that is disposed.</summary>
    public static Record[] UncheckedRecordsOf(WorldCore world) =>
        world.Jobs.ChecksAccess || world.IsDisposed ? [] : world.Heap.Records[0];

    /// <summary>The world in the entity's slot, which may be a later one than its own.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static WorldCore? Occupant(Entity entity) => SlotTable.Entry<WorldCore?>(s_worldsAt, entity);

    public static WorldCore? Find(Entity entity) => Occupant(entity) is { } world && world.Owns(entity) ? world : null;

    /// <summary>The entity's world, or null for any handle that is not alive.</summary>
    public static WorldCore? FindLiving(Entity entity) => entity.Alive ? Find(entity) : null;

    public static WorldCore Of(Entity entity) => Find(entity) ?? throw Errors.NoWorld(entity);

    public static WorldCore OfLiving(Entity entity) =>
        Of(entity) is var world && entity.Alive ? world : throw Errors.Dead(entity);

    public static void Publish(WorldCore world)
    {
        if (!world.IsDisposed)
        {
            s_records[world.Slot] = world.Heap.Records[0];
            s_uncheckedRecords[world.Slot] = UncheckedRecordsOf(world);
            world.Archetypes.Readers.Refresh();
            Volatile.Write(ref s_worlds[world.Slot], world);
        }
    }

    public static void Withdraw(WorldCore world) =>
        (s_worlds[world.Slot], s_records[world.Slot], s_uncheckedRecords[world.Slot]) = (null, [], []);
}

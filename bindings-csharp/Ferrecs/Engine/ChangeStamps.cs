namespace Ferrecs.Engine;

/// <summary>
/// Tells the core when a column of a tracked type is handed out for writing. A world has none until its first change
/// query.
/// </summary>
internal sealed class ChangeStamps
{
    private readonly WorldCore _world;
    private bool[] _tracked = [];

    private ChangeStamps(WorldCore world) => _world = world;

    public static void Track(WorldCore world, ComponentType type)
    {
        using WorldAccess access = world.Enter();
        Report(access, type);
        access.StampTrack(type);
    }

    /// <summary>
    /// Whether a component has changed for an entity of an archetype or, by default, for any of them.
    /// </summary>
    public static bool Changed(
        WorldCore world, int archetype, ComponentType type, Match match, ulong since, Entity entity = default)
    {
        RunningSystem? asker = RunningSystem.In(world);
        var query = new NativeChangeQuery
        {
            token = type.Token,
            key = world.KeyOf(match),
            since = since,
            system = asker?.Id ?? uint.MaxValue,
            run = asker?.Stamp ?? 0,
        };
        using WorldAccess access = world.Enter();
        Report(access, type);
        return access.StampChanged(archetype, entity, query);
    }

    /// <summary>Has the writes to a type reported to the core from now on.</summary>
    public static void Report(WorldAccess access, ComponentType type)
    {
        WorldCore world = access.World;
        if (world.Stamps?.Tracks(type) != true)
        {
            Arrays.Reach(ref (world.Stamps ??= new ChangeStamps(world))._tracked, type.Number) = true;
            world.Archetypes.ForgetCaches(access);
        }
    }

    public bool Tracks(ComponentType type)
    {
        bool[] tracked = _tracked;
        return type.Number < tracked.Length && tracked[type.Number];
    }

    /// <summary>A system's own writes get its run's stamp, so that it does not see them as changes.</summary>
    public void Stamp(int archetype, ComponentType type, ulong key)
    {
        if (Tracks(type))
        {
            ulong stamp = RunningSystem.In(_world)?.Stamp ?? 0;
            using WorldAccess access = _world.Enter();
            access.Stamp(archetype, type, key, stamp);
        }
    }
}

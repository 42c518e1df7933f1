namespace Ferrecs.Engine;

/// <summary>The types of one world whose writes are stamped. A world has none until somebody follows one.</summary>
internal sealed class ChangeStamps
{
    private ChangeLog?[] _byNumber = [];
    private ChangeLog[] _indexed = [];

    /// <summary>Says that a system will ask for the changes of a type.</summary>
    public static void Track(WorldCore world, ComponentType type)
    {
        using WorldAccess access = world.Enter();
        _ = Report(access, type) is not null && access.StampTrack(type);
    }

    /// <summary>Whether a component has changed for any row of an archetype, or a row has arrived there.</summary>
    public static bool Changed(WorldCore world, int archetype, ComponentType type, Match match, ulong since)
    {
        (ulong key, NativeSince asker) = (world.KeyOf(match), Since(world, since));
        using WorldAccess access = world.Enter();
        return Report(access, type) is not null && access.StampChanged(archetype, type, key, asker, out bool changed) &&
            changed;
    }

    /// <summary>A question about the time after a stamp, by the system that this thread is inside, if any.</summary>
    public static NativeSince Since(WorldCore world, ulong stamp) => RunningSystem.In(world) is { } asker
        ? new NativeSince { stamp = stamp, system = asker.Id, run = asker.Stamp }
        : new NativeSince { stamp = stamp, system = uint.MaxValue, run = 0 };

    /// <summary>Has the writes to a type stamped from now on. Null if the core has failed.</summary>
    public static ChangeLog? Report(WorldAccess access, ComponentType type)
    {
        WorldCore world = access.World;
        if (world.Stamps?.Of(type) is { } known)
        {
            return known;
        }

        ChangeStamps stamps = world.Stamps ??= new();
        var log = new ChangeLog(world, type);
        Arrays.Reach(ref stamps._byNumber, type.Number);
        if (!access.StampLog(type, out uint words))
        {
            return null;
        }

        (log.Words, stamps._byNumber[type.Number]) = ((ulong[])world.Heap[words], log);
        world.Archetypes.ForgetCaches(access);
        return log;
    }

    public ChangeLog? Of(ComponentType type) =>
        _byNumber is var all && type.Number < all.Length ? all[type.Number] : null;

    /// <summary>Gives a log the list of what indexes have to look at again, unless it has one.</summary>
    public LentEntities Follow<T>(WorldAccess _, ChangeLog log)
    {
        if (log.Lent is null)
        {
            (_indexed, log.Lent) = ([.. _indexed, log], new LentEntities(log, new RecentReferences<T>()));
        }

        return log.Lent;
    }

    /// <summary>Comes before threads may look things up, since indexes stand still meanwhile.</summary>
    public void CatchUpIndexes()
    {
        foreach (ChangeLog log in _indexed)
        {
            log.Lent!.CatchUp();
        }
    }

    /// <summary>Follows the body of a loop or a system, which may have had spans or references.</summary>
    public void EndSpans()
    {
        foreach (ChangeLog log in _indexed)
        {
            log.Lent!.EndSpans();
        }
    }
}

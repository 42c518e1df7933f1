using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Queries;
using Ferrecs.Storage;
using Ferrecs.Streams;
using Ferrecs.Systems;
using Ferrecs.Worlds;

namespace Ferrecs.Observers;

/// <summary>Tells the core when a column of a tracked type is handed out for writing. A world has none until its first change query.</summary>
internal sealed class ChangeStamps
{
    private readonly WorldCore _world;
    private bool[] _tracked = [];

    private ChangeStamps(WorldCore world) => _world = world;

    public static void Track(WorldCore world, ComponentType type)
    {
        using Guard guard = world.Enter();
        Report(world, type);
        Native.ferrecs_stamp_track(world.Handle, type.Token);
    }

    /// <summary>Whether a component has changed for an entity of an archetype or, by default, for any of them.</summary>
    public static unsafe bool Changed(WorldCore world, int archetype, Term term, ulong since, Entity entity = default)
    {
        SystemRun? asker = SystemRun.In(world);
        var query = new NativeChangeQuery
        {
            token = term.Type.Token,
            key = world.KeyOf(term.Match),
            since = since,
            system = asker?.Id ?? uint.MaxValue,
            run = asker?.Stamp ?? 0,
        };
        using Guard guard = world.Enter();
        Report(world, term.Type);
        return Native.ferrecs_stamp_changed(world.Handle, (uint)archetype, entity.ToRaw(), (nint)(&query)) != 0;
    }

    /// <summary>Has the writes to a type reported to the core from now on. Needs the guard.</summary>
    public static void Report(WorldCore world, ComponentType type)
    {
        if (world.Stamps?.Tracks(type) != true)
        {
            Arrays.Reach(ref (world.Stamps ??= new ChangeStamps(world))._tracked, type.Number) = true;
            world.Archetypes.ForgetCaches();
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
            ulong stamp = SystemRun.In(_world)?.Stamp ?? 0;
            using Guard guard = _world.Enter();
            Native.ferrecs_stamp_quick(_world.Handle, (uint)archetype, type.Token, key, stamp);
        }
    }

    /// <summary>Stamps the columns of the slots that have a bit in <paramref name="writes"/>.</summary>
    public void Stamp(in Block block, Term[] slots, int writes)
    {
        for (int slot = 0; slot < slots.Length; slot++)
        {
            if ((writes >> slot & 1) == 0 || !Tracks(slots[slot].Type))
            {
                continue;
            }

            foreach (Column column in _world.Archetypes[block.Archetype].Columns)
            {
                if (column.Values == block.Columns[slot])
                {
                    Stamp(block.Archetype, column.Type, column.Key);
                }
            }
        }
    }

    public void Stamp(in Pass pass, StreamView view, int writes, ArchetypeFilter? filter)
    {
        for (Cursor cursor = pass.All(); writes != 0 && view.Slots.Length > 0 && cursor.MoveNext();)
        {
            if (filter?.Accepts(_world, cursor.Block.Archetype) ?? true)
            {
                Stamp(cursor.Block, view.Slots, writes);
            }
        }
    }
}

using System.Collections.Frozen;
using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.Entities;

/// <summary>The strings that go with an entity: its name, which is in a side table, and its tags, which are in its archetype.</summary>
internal static unsafe class NamesAndTags
{
    public static string? NameOf(Entity entity)
    {
        if (WorldSlots.Find(entity) is not { } world)
        {
            return null;
        }

        using Guard guard = world.Enter();
        return GuardedNameOf(world, entity);
    }

    /// <summary>For callers that hold the guard.</summary>
    public static string? GuardedNameOf(WorldCore world, Entity entity)
    {
        uint length;
        var name = (char*)Native.ferrecs_name_get_quick(world.Handle, entity.ToRaw(), (nint)(&length));
        return name is null ? null : new string(name, 0, (int)length);
    }

    public static void Rename(Entity entity, string? name)
    {
        WorldCore world = WorldSlots.Of(entity);
        world.RefuseInJob("Setting a name");
        fixed (char* units = name)
        {
            world.Call((entity, Units: (nint)units, Length: (uint)(name?.Length ?? -1)), static (handle, call) =>
                Native.ferrecs_name_set(handle, call.entity.ToRaw(), call.Units, call.Length));
        }
    }

    public static Entity Lookup(Entity origin, string path)
    {
        ArgumentNullException.ThrowIfNull(path);
        return Find(WorldSlots.OfLiving(origin), path, origin);
    }

    public static Entity Find(WorldCore world, string name, Entity origin = default)
    {
        ArgumentNullException.ThrowIfNull(name);
        using Guard guard = world.Enter();
        fixed (char* units = name)
        {
            return new Entity(Native.ferrecs_name_find(world.Handle, origin.ToRaw(), (nint)units, (uint)name.Length));
        }
    }

    public static IReadOnlySet<string> TagsOf(Entity entity)
    {
        WorldCore world = WorldSlots.Of(entity);
        Column[] columns = Reading.Locate(world, entity, ComponentType<Markers.Tag>.Instance, out _)?.Columns ?? [];
        string[] tags = [.. columns.Where(column => column.Type is ComponentType<Markers.Tag>).Select(column => (string)world.MatchOf(column.Key).Linked!)];
        return tags.Length == 0 ? FrozenSet<string>.Empty : new HashSet<string>(tags, StringComparer.Ordinal);
    }
}

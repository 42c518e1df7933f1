using System.Collections.Frozen;

namespace Ferrecs.Api;

/// <summary>
/// The strings that go with an entity: its name, which is in a side table, and its tags, which are in its archetype.
/// </summary>
internal static class NamesAndTags
{
    public static string? NameOf(Entity entity)
    {
        if (WorldSlots.Find(entity) is not { } world)
        {
            return null;
        }

        using WorldAccess access = world.Enter();
        return NameOf(access, entity);
    }

    public static string? NameOf(WorldAccess access, Entity entity) =>
        access.NameGet(entity, out Span<char> name) ? new string(name) : null;

    public static void Rename(Entity entity, string? name)
    {
        WorldCore world = WorldSlots.Of(entity);
        world.RefuseInJob("Setting a name");
        using WorldAccess access = world.Enter();
        access.NameSet(entity, name);
    }

    public static Entity Lookup(Entity origin, string path)
    {
        ArgumentNullException.ThrowIfNull(path);
        return Find(WorldSlots.OfLiving(origin), path, origin);
    }

    public static Entity Find(WorldCore world, string name, Entity origin = default)
    {
        ArgumentNullException.ThrowIfNull(name);
        using WorldAccess access = world.Enter();
        return access.NameFind(origin, name);
    }

    public static IReadOnlySet<string> TagsOf(Entity entity)
    {
        WorldCore world = WorldSlots.Of(entity);
        Column[] columns = Reading.Locate(world, entity, ComponentType<Markers.Tag>.Instance, out _)?.Columns ?? [];
        string[] tags = [.. columns.Where(column => column.Type is ComponentType<Markers.Tag>).Select(
            column => (string)world.MatchOf(column.Key).Linked!)];
        return tags.Length == 0 ? FrozenSet<string>.Empty : new HashSet<string>(tags, StringComparer.Ordinal);
    }
}

using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using Ferrecs.Components;
using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.Entities;

/// <summary>Reads of one entity that <see cref="ColumnCache{T}"/> has no answer for. They follow its record and search its archetype.</summary>
internal static class Reading
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static bool Has<T>(Entity entity, Match match) => Find<T>(entity, match, out _) is not null;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static ref T Ref<T>(Entity entity) => ref Ref<T>(entity, default);

    public static ref T Ref<T>(Entity entity, Match match)
    {
        if (Find<T>(entity, match, out int row) is not { } column || match.IsWildcard)
        {
            throw !entity.Alive ? Errors.Dead(entity)
                : match.IsWildcard ? new InvalidOperationException($"Ref needs one {typeof(T).Name} of {entity}, and {match} is a wildcard. Name the key, or use Get.")
                : Errors.Missing(entity, ComponentType<T>.Instance, match);
        }

        return ref Arrays.At(column, row);
    }

    public static T[] Copies<T>(Entity entity, Match match)
    {
        WorldCore world = WorldSlots.Of(entity);
        ulong key = world.KeyOf(match);
        var copies = new List<T>();
        foreach (Column column in Locate(world, entity, ComponentType<T>.Instance, out int row)?.Columns ?? [])
        {
            if (column.Type is ComponentType<T> && Keys.Selects(key, column.Key))
            {
                copies.Add(Arrays.At((T[])column.Values, row));
            }
        }

        return [.. copies];
    }

    public static Array? Find(Entity entity, Type type, Match match, out ComponentType? found, out int row)
    {
        ArgumentNullException.ThrowIfNull(type);
        WorldCore world = WorldSlots.Of(entity);
        (found, row) = (ComponentType.Find(type), 0);
        if (found is null)
        {
            return world.Ownership.IsStrict ? throw Errors.Unowned(type) : null;
        }

        ulong key = world.KeyOf(match);
        return Locate(world, entity, found, out row)?.Find(found, key);
    }

    public static bool TryBox(Entity entity, Type type, Match match, [MaybeNullWhen(false)] out object value)
    {
        Array? column = Find(entity, type, match, out _, out int row);
        if (!entity.Alive)
        {
            throw Errors.Dead(entity);
        }

        value = match.IsWildcard ? throw Errors.WildcardKey(ComponentType.Of(type), match) : column?.GetValue(row)!;
        return column is not null;
    }

    /// <summary>The entity's columns in all aspects, each with its row. A dead entity has none.</summary>
    public static List<(Column Column, int Row)> Columns(Entity entity)
    {
        WorldCore world = WorldSlots.Of(entity);
        var columns = new List<(Column, int)>();
        foreach (Aspect aspect in entity.Alive ? world.Ownership.Aspects : [])
        {
            Record place = world.Heap.PlaceOf(aspect.Id, entity);
            columns.AddRange(place.Archetype == 0 ? [] : world.Archetypes[place.Archetype].Columns.Select(column => (column, place.Row)));
        }

        return columns;
    }

    public static Component[] AllComponents(Entity entity)
    {
        WorldCore world = WorldSlots.Of(entity);
        return [.. Columns(entity)
            .Select(held => new Component(held.Column.Type.Type, world.MatchOf(held.Column.Key), held.Column.Type.Box(held.Column.Values, held.Row)))
            .OrderBy(component => component.isLink ? 2 : component.isRelation ? 1 : 0)];
    }

    private static T[]? Find<T>(Entity entity, Match match, out int row)
    {
        WorldCore world = WorldSlots.Of(entity);
        ComponentType type = ComponentType<T>.Instance;
        ulong key = world.KeyOf(match);
        Archetype? archetype = Locate(world, entity, type, out row);
        if (key == Keys.Plain && archetype is { Id: < ColumnCache<T>.MaxArchetypes } && world.Ownership.AspectOf(type).IsMain)
        {
            world.Archetypes.Cache<T>(archetype.Id);
        }

        return Unsafe.As<T[]?>(archetype?.Find(type, key));
    }

    /// <summary>The entity's archetype in the aspect that stores the type, if it lives and is a member.</summary>
    private static Archetype? Locate(WorldCore world, Entity entity, ComponentType type, out int row)
    {
        world.Ownership.Check(type);
        Record place = entity.Alive ? world.Heap.PlaceOf(world.Ownership.AspectOf(type).Id, entity) : default;
        row = place.Row;
        return place.Archetype == 0 ? null : world.Archetypes[place.Archetype];
    }
}

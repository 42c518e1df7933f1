using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>
/// Reads of one entity that <see cref="ColumnCache{T}"/> has no answer for. They follow its record and search its
/// archetype.
/// </summary>
internal static class Reading
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static bool Has<T>(Entity entity, Match match) =>
        WorldSlots.FindLiving(entity) is { } world && Find<T>(world, entity, match, out _) is not null;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static ref T Ref<T>(Entity entity) => ref Ref<T>(entity, default);

    public static ref T Ref<T>(Entity entity, Match match)
    {
        WorldCore world = WorldSlots.Of(entity);
        world.CheckAccess(ComponentType<T>.Instance, writes: true);
        if (Find<T>(world, entity, match, out (int Archetype, int Row, ulong Key) place) is not { } column ||
            match.IsWildcard)
        {
            throw NotOne<T>(entity, match);
        }

        world.Stamps?.Stamp(place.Archetype, ComponentType<T>.Instance, place.Key);
        return ref Arrays.At(column, place.Row);
    }

    /// <summary>
    /// The entity's own component or, for a shared type, its nearest base's. A null reference if there is neither, or
    /// the entity is not alive.
    /// </summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static ref T Read<T>(Entity entity, Match match)
    {
        if (WorldSlots.FindLiving(entity) is not { } world)
        {
            return ref Unsafe.NullRef<T>();
        }

        world.CheckAccess(ComponentType<T>.Instance, writes: false);
        if (match.IsWildcard)
        {
            throw NotOne<T>(entity, match);
        }

        bool inherits = match.IsPlain && world.Types.IsShared(ComponentType<T>.Instance);
        for (; entity != default; entity = inherits ? Target<Markers.Base>(entity) : default)
        {
            if (Find<T>(world, entity, match, out (int Archetype, int Row, ulong Key) place) is { } column)
            {
                return ref Arrays.At(column, place.Row);
            }
        }

        return ref Unsafe.NullRef<T>();
    }

    [DoesNotReturn]
    public static ref T ThrowNotOne<T>(Entity entity, Match match) => throw NotOne<T>(entity, match);

    public static Exception NotOne<T>(Entity entity, Match match) =>
        WorldSlots.Find(entity) is null ? Errors.NoWorld(entity)
        : !entity.Alive ? Errors.Dead(entity)
        : match.IsWildcard ? new InvalidOperationException(
            $"This call needs one {typeof(T).Name} of {entity}, and {match} is a wildcard. Name the key, or use Get.")
        : Errors.Missing(entity, ComponentType<T>.Instance, match);

    /// <summary>The target of the entity's only relation of a type, or the default entity.</summary>
    public static Entity Target<T>(Entity entity)
    {
        Entity target = default;
        foreach (Column column in Locate(WorldSlots.OfLiving(entity), entity, ComponentType<T>.Instance, out _)?.Columns
            ?? [])
        {
            if (column.Type is ComponentType<T> && Keys.IsRelation(column.Key))
            {
                target = target == default ? new Entity(column.Key) : throw new InvalidOperationException(
                    $"{entity} has several {typeof(T).Name} relations. " +
                    "Make the type exclusive with ConfigureRelation, or list them through Components.");
            }
        }

        return target;
    }

    public static T[] Copies<T>(Entity entity, Match match)
    {
        WorldCore world = WorldSlots.Of(entity);
        ulong key = world.KeyOf(match);
        world.CheckAccess(ComponentType<T>.Instance, writes: false);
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
            return world.Types.IsStrict ? throw Errors.Unowned(type) : null;
        }

        ulong key = world.KeyOf(match);
        return Locate(world, entity, found, out row)?.Find(found, key);
    }

    public static bool TryBox(Entity entity, Type type, Match match, [MaybeNullWhen(false)] out object value)
    {
        Array? column = Find(entity, type, match, out ComponentType? found, out int row);
        if (found is not null)
        {
            WorldSlots.Of(entity).CheckAccess(found, writes: false);
        }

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
        for (int aspect = 0; entity.Alive && aspect < world.Types.AspectCount; aspect++)
        {
            Record place = world.Heap.PlaceOf(aspect, entity);
            foreach (Column column in place.Archetype == 0 ? [] : world.Archetypes[place.Archetype].Columns)
            {
                if (world.Types.AspectOf(column.Type) == aspect && !Markers.IsHidden(column.Type))
                {
                    world.CheckAccess(column.Type, writes: false);
                    columns.Add((column, place.Row));
                }
            }
        }

        return columns;
    }

    private static T[]? Find<T>(
        WorldCore world, Entity entity, Match match, out (int Archetype, int Row, ulong Key) place) =>
        Find<T>(world, entity, world.KeyOf(match), out place);

    public static T[]? Find<T>(WorldCore world, Entity entity, ulong key, out (int Archetype, int Row, ulong Key) place)
    {
        ComponentType type = ComponentType<T>.Instance;
        Archetype? archetype = Locate(world, entity, type, out int row);
        place = (archetype?.Id ?? 0, row, key);
        if (key == KeyBits.Plain && archetype is { Id: < ColumnCache<T>.MaxArchetypes } && !world.Jobs.ChecksAccess &&
            ColumnCache<T>.Find(entity, out _) is null && world.MayCache(type))
        {
            world.Archetypes.Cache<T>(archetype.Id);
        }

        return Unsafe.As<T[]?>(archetype?.Find(type, key));
    }

    /// <summary>The entity's archetype in the aspect that stores the type, if it lives and is a member.</summary>
    public static Archetype? Locate(WorldCore world, Entity entity, ComponentType type, out int row)
    {
        world.Types.Check(type);
        Record place = entity.Alive ? world.Heap.PlaceOf(world.Types.AspectOf(type), entity) : default;
        row = place.Row;
        return place.Archetype == 0 ? null : world.Archetypes[place.Archetype];
    }
}

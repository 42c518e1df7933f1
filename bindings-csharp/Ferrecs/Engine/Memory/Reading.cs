using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>
/// Reads of one entity that <see cref="ColumnCache{T}"/> has no answer for. They try the <see cref="SideCache{T}"/>,
/// and then search its sparse set or its archetype.
/// </summary>
internal static class Reading
{
    /// <summary>
    /// Bounds the memory per type in a world of very many archetypes, whose later ones are searched instead.
    /// </summary>
    private const int MostCachedArchetypes = 1 << 15;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static bool Has<T>(Entity entity, Match match)
    {
        if (match.IsPlain && SideCache<T>.Of(entity)?.Find(entity, out _) is { } column)
        {
            return column.Length > 0;
        }

        return WorldSlots.FindLiving(entity) is { } world && Find<T>(world, entity, match, out _) is not null;
    }

    /// <summary>It serves a stamped column without a call, and so without saving any register.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static ref T Ref<T>(Entity entity) =>
        ref SideCache<T>.Of(entity) is { Log: { } log } cache &&
            cache.FindInColumn(CachedPlace.Of(entity), out int row) is { } column &&
            (uint)row < (uint)column.Length && log.TryLendQuickly(entity)
                ? ref Arrays.At(column, row)
                : ref RefAside<T>(entity);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static ref T RefAside<T>(Entity entity)
    {
        if (SideCache<T>.Of(entity) is { } cache && cache.Find(entity, out int row) is { } column &&
            (uint)row < (uint)column.Length)
        {
            cache.Log?.Lend(entity);
            return ref Arrays.At(column, row);
        }

        return ref Ref<T>(entity, default);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static ref T Ref<T>(Entity entity, Match match)
    {
        WorldCore world = WorldSlots.Of(entity);
        world.CheckAccess(ComponentType<T>.Instance, writes: true);
        ulong key = world.KeyOf(match);
        if (Find<T>(world, entity, key, out int row) is not { } column || match.IsWildcard)
        {
            throw NotOne<T>(entity, match);
        }

        world.Stamps?.Of(ComponentType<T>.Instance)?.Lend(entity, key);
        return ref Arrays.At(column, row);
    }

    /// <summary>
    /// The entity's own component or, for a shared type, its nearest base's. A null reference if there is neither, or
    /// the entity is not alive.
    /// </summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public static ref T Read<T>(Entity entity, Match match) =>
        ref match.IsPlain && SideCache<T>.Of(entity) is { } cache && cache.Find(entity, out int row) is { } column &&
            (uint)row < (uint)column.Length
                ? ref Arrays.At(column, row)
                : ref Search<T>(entity, match);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static ref T Search<T>(Entity entity, Match match)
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
            if (Find<T>(world, entity, match, out int row) is { } column)
            {
                return ref Arrays.At(column, row);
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
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static Entity Target<T>(Entity entity, bool lives = false) =>
        SideCache<T>.Of(entity) is { } cache && cache.TryTarget(entity, lives, out Entity target)
            ? target
            : SearchTarget<T>(entity);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Entity SearchTarget<T>(Entity entity)
    {
        (WorldCore world, Entity target, bool isOnly) = (WorldSlots.OfLiving(entity), default, true);
        ComponentType type = ComponentType<T>.Instance;
        Archetype? archetype = Locate(world, entity, type, out _);
        if (SparseSetOf<T>(world, entity) is { } set)
        {
            isOnly = set.TryTarget(entity, world.Heap.Records[0], out target);
        }
        else if (archetype is not null && (isOnly = archetype.TryTarget(type, out target)) &&
            MayCache(world, archetype, type))
        {
            world.Archetypes.Cache<T>(archetype.Id, withTarget: true);
        }

        return isOnly ? target : throw new InvalidOperationException(
            $"{entity} has several {typeof(T).Name} relations. " +
            "Make the type exclusive with ConfigureRelation, or list them through Components.");
    }

    public static T[] Copies<T>(Entity entity, Match match)
    {
        (WorldCore world, ComponentType type) = (WorldSlots.Of(entity), ComponentType<T>.Instance);
        ulong key = world.KeyOf(match);
        world.CheckAccess(type, writes: false);
        List<(Column Column, int Row)> cells = [];
        (entity.Alive ? world.Types.SetOf(type) : null)?.List(entity, cells);
        foreach (Column column in Locate(world, entity, type, out int row)?.Columns ?? [])
        {
            cells.Add((column, column.First + row));
        }

        cells.RemoveAll(cell => cell.Column.Type != type || !Keys.Selects(key, cell.Column.Key));
        return [.. cells.Select(static cell => Arrays.At((T[])cell.Column.Values, cell.Row))];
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

        return Find(world, entity, found, world.KeyOf(match), out row);
    }

    /// <summary>The array and the row of a component that a key selects, if the entity lives and has one.</summary>
    public static Array? Find(WorldCore world, Entity entity, ComponentType type, ulong key, out int row) =>
        world.Types.SetOf(type) is { } set && entity.Alive && set.Find(entity, key) is >= 0 and int slot
            ? set.Cell(slot, out row)
            : FindInArchetype(world, entity, type, key, out row, out _);

    /// <summary>The same for a living entity, under the guard.</summary>
    public static Array? Find(WorldAccess access, Entity entity, ComponentType type, ulong key, out int row)
    {
        WorldCore world = access.World;
        if (world.Types.SetOf(access, type) is { } set && set.Find(entity, key) is >= 0 and int slot)
        {
            return set.Cell(slot, out row);
        }

        return AskCore(access, entity, type, key, out row);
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

    /// <summary>The components that a user has given an entity, each with its row. A dead entity has none.</summary>
    public static List<(Column Column, int Row)> Columns(Entity entity)
    {
        WorldCore world = WorldSlots.Of(entity);
        List<(Column Column, int Row)> cells;
        using (WorldAccess access = world.Enter())
        {
            cells = entity.Alive ? Columns(access, entity) : [];
        }

        cells.RemoveAll(static cell => Markers.IsHidden(cell.Column.Type));
        cells.ForEach(cell => world.CheckAccess(cell.Column.Type, writes: false));
        return cells;
    }

    /// <summary>All of a living entity's components, its tags and its base included, by aspect and rank.</summary>
    public static List<(Column Column, int Row)> Columns(WorldAccess access, Entity entity)
    {
        (WorldCore world, List<(Column Column, int Row)> cells) = (access.World, []);
        foreach (uint token in access.TypesOf(entity).ToArray())
        {
            ComponentType type = ComponentType.FromToken(token)!;
            world.Types.SetOf(access, type)?.List(entity, cells);
            Record place = world.Heap.PlaceOf(world.Types.AspectOf(type), entity);
            Column[] columns = place.Archetype == 0 ? [] : world.Archetypes.Get(access, place.Archetype).Columns;
            cells.AddRange(from column in columns where column.Type == type select (column, column.First + place.Row));
        }

        return cells;
    }

    private static T[]? Find<T>(WorldCore world, Entity entity, Match match, out int row) =>
        Find<T>(world, entity, world.KeyOf(match), out row);

    /// <summary>Like the untyped search, and it fills the type's caches.</summary>
    public static T[]? Find<T>(WorldCore world, Entity entity, ulong key, out int row)
    {
        ComponentType type = ComponentType<T>.Instance;
        Array? column = FindInArchetype(world, entity, type, key, out row, out Archetype? archetype);
        if (SparseSetOf<T>(world, entity) is { } set)
        {
            column = set.Find(entity, key) is >= 0 and int slot ? set.Cell(slot, out row) : column;
        }
        else if (key == KeyBits.Plain && archetype is not null && MayCache(world, archetype, type) &&
            (ColumnCache<T>.Find(entity, out _) ?? SideCache<T>.Of(entity)?.Find(entity, out _)) is null)
        {
            world.Archetypes.Cache<T>(archetype.Id);
        }

        return Unsafe.As<T[]?>(column);
    }

    private static bool MayCache(WorldCore world, Archetype archetype, ComponentType type) =>
        archetype.Id < MostCachedArchetypes && !world.Jobs.ChecksAccess && world.Types.AspectOf(type) == 0;

    /// <summary>It also gives the archetype's picture, if it has used one.</summary>
    private static Array? FindInArchetype(
        WorldCore world, Entity entity, ComponentType type, ulong key, out int row, out Archetype? archetype)
    {
        Record place = PlaceOf(world, entity, type);
        archetype = place.Archetype == 0 ? null : world.Archetypes.UnlessWide(place.Archetype);
        if (archetype is null && place.Archetype != 0)
        {
            using WorldAccess access = world.Enter();
            return AskCore(access, entity, type, key, out row);
        }

        (Array? column, row) = archetype?.Find(type, key) ?? default;
        row += place.Row;
        return column;
    }

    private static Array? AskCore(WorldAccess access, Entity entity, ComponentType type, ulong key, out int row) =>
        access.FindCell(entity, type, key, out uint block, out row)
            ? access.World.Heap.ValuesOf(block, type, row + 1)
            : null;

    /// <summary>The type's set, if it is sparse and the entity lives.</summary>
    private static SparseSet? SparseSetOf<T>(WorldCore world, Entity entity)
    {
        if (!world.Types.IsSparse(ComponentType<T>.Instance) || !entity.Alive)
        {
            return null;
        }

        if (!world.Jobs.ChecksAccess && SideCache<T>.Of(entity) is null)
        {
            world.Archetypes.Cache<T>(0);
        }

        return world.Types.SetOf(ComponentType<T>.Instance);
    }

    /// <summary>The entity's archetype in the aspect that stores the type, if it lives and is a member.</summary>
    public static Archetype? Locate(WorldCore world, Entity entity, ComponentType type, out int row)
    {
        Record place = PlaceOf(world, entity, type);
        row = place.Row;
        return place.Archetype == 0 ? null : world.Archetypes[place.Archetype];
    }

    private static Record PlaceOf(WorldCore world, Entity entity, ComponentType type)
    {
        world.Types.Check(type);
        return entity.Alive ? world.Heap.PlaceOf(world.Types.AspectOf(type), entity) : default;
    }
}

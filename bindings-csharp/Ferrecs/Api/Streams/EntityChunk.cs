using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs;

/// <summary>
/// Consecutive rows of one archetype. Any of its columns can be reached, whether or not the query names it.
/// </summary>
/// <remarks>
/// A component that the rows have in another aspect has no column here, and gives
/// <see cref="InvalidOperationException"/>. So does a sparse one whose values do not lie in order, which those of the
/// stream's own types always do.
/// </remarks>
public readonly ref struct EntityChunk
{
    private readonly WorldCore? _world;
    private readonly Archetype _archetype;
    private readonly int _start;

    internal EntityChunk(scoped in Cursor cursor) =>
        (_world, _archetype, _start, Count) =
            (cursor.World, cursor.World.Archetypes[cursor.Block.Archetype], cursor.Start, cursor.Count);

    /// <summary>The number of rows.</summary>
    public int Count { get; }

    /// <summary>The entity of each row.</summary>
    public ReadOnlySpan<Entity> Entities => _world is null ? [] : _archetype.Entities.AsSpan(_start, Count);

    private WorldCore World => _world ?? throw Errors.Default(nameof(EntityChunk), "Chunks()");

    /// <summary>Whether the rows have a component of their own that the match selects.</summary>
    public bool Has<T>(Match match = default) where T : notnull => Holds<T>(match);

    /// <summary>
    /// A column for reading, which does not count as a change. It is empty if the rows have no such component.
    /// </summary>
    /// <exception cref="InvalidOperationException">The match is a wildcard.</exception>
    public ReadOnlySpan<T> Read<T>(Match match = default) where T : notnull => Column<T>(match, writes: false);

    /// <summary>A column for writing. It is empty if the rows have no such component.</summary>
    /// <exception cref="InvalidOperationException">The match is a wildcard.</exception>
    public Span<T> Write<T>(Match match = default) where T : notnull => Column<T>(match, writes: true);

    /// <summary>
    /// Copies the value that all the rows inherit, if the type is shared and they have none of their own.
    /// </summary>
    public bool TryReadShared<T>([MaybeNullWhen(false)] out T value)
    {
        value = default;
        return World.Types.IsShared(ComponentType<T>.Instance) && !Holds<T>(default) &&
            Entities[0].TryRead(out value);
    }

    /// <summary>
    /// Whether write access was handed out for any row of the archetype, or rows arrived, after a stamp. The first such
    /// question for a type gives true.
    /// </summary>
    /// <param name="since">A system's <c>LastRun</c>, or an earlier <see cref="Ferrecs.World.NextStamp"/>.</param>
    /// <param name="match">The key, which may be a wildcard.</param>
    public bool Changed<T>(ulong since, Match match = default) where T : notnull
    {
        World.CheckAccess(ComponentType<T>.Instance, writes: false);
        return ChangeStamps.Changed(World, _archetype.Id, ComponentType<T>.Instance, match, since);
    }

    private static InvalidOperationException Scattered<T>() => new(
        $"{typeof(T).Name} is sparse, and these rows have no column of it. " +
        "Make it one of the stream's types, or reach it through chunk.Entities.");

    private bool Holds<T>(Match match)
    {
        ulong key = World.KeyOf(match);
        int holders = 0;
        foreach (Entity entity in World.Types.IsSparse(ComponentType<T>.Instance, match) ? Entities : [])
        {
            holders += Reading.Find<T>(World, entity, key, out _) is null ? 0 : 1;
        }

        return holders == Count || (holders == 0 ? Find<T>(key, out _) is not null : throw Scattered<T>());
    }

    /// <summary>The sparse values of all rows, if they lie in order, or of none.</summary>
    private T[]? FindSparse<T>(ulong key, out int start)
    {
        T[]? values = Reading.Find<T>(World, Entities[0], key, out start);
        bool isEmpty = ComponentType<T>.Instance.IsEmpty;
        for (int n = 1; n < Count; n++)
        {
            if (Reading.Find<T>(World, Entities[n], key, out int row) != values ||
                (values is not null && !isEmpty && row != start + n))
            {
                throw Scattered<T>();
            }
        }

        if (values is not null && isEmpty)
        {
            using WorldAccess access = World.Enter();
            return (T[])World.Heap.Blanks(ComponentType<T>.Instance, Count);
        }

        return values;
    }

    private T[]? Find<T>(ulong key, out int start)
    {
        ComponentType type = ComponentType<T>.Instance;
        World.Types.Check(type);
        int owner = World.Types.AspectOf(type);
        if (World.Types.AspectCount > 1 && !type.IsUniversal)
        {
            // The rows have no column of another aspect's type. That is the truth only if none of them has the type.
            foreach (Entity entity in World.Heap.PlaceOf(owner, Entities[0]).Archetype == _archetype.Id ? [] : Entities)
            {
                if (Reading.Find<T>(World, entity, key, out _) is not null)
                {
                    throw new InvalidOperationException(
                        $"{type} is stored in the aspect \"{World.Types.AspectNameOf(type)}\", so this chunk has no " +
                        "column of it. Reach it through chunk.Entities.");
                }
            }
        }

        (Array? column, start) = _archetype.Find(type, key);
        start += _start;
        return Unsafe.As<T[]?>(column);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Span<T> Column<T>(Match match, bool writes)
    {
        if (match.IsPlain && _world is { WatchesAccess: false })
        {
            foreach (ref readonly Column column in _archetype.Columns.AsSpan())
            {
                if (column.Type == ComponentType<T>.Instance && column.Key == KeyBits.Plain)
                {
                    return Rows(Unsafe.As<T[]>(column.Values), column.First + _start);
                }
            }
        }

        return Search<T>(match, writes);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Span<T> Rows<T>(T[] column, int start) =>
        MemoryMarshal.CreateSpan(ref MemoryMarshal.GetArrayDataReference(column), column.Length).Slice(start, Count);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private Span<T> Search<T>(Match match, bool writes)
    {
        if (match.IsWildcard)
        {
            throw new InvalidOperationException(
                $"A chunk gives one column at a time, and {typeof(T).Name} >> {match} is a wildcard. Name the key.");
        }

        World.CheckAccess(ComponentType<T>.Instance, writes);
        ulong key = World.KeyOf(match);
        bool isSparse = World.Types.IsSparse(ComponentType<T>.Instance, match);
        if ((isSparse ? FindSparse<T>(key, out int start) : Find<T>(key, out start)) is not { } column)
        {
            return [];
        }

        if (writes && World.Stamps?.Of(ComponentType<T>.Instance) is { } log)
        {
            if (ThreadContext.Current.ChunkIn(World) is { DefersStamps: true } job)
            {
                job.DeferStamp(log, _archetype.Entities.Slice(_start, Count), key);
            }
            else
            {
                log.Lend(Entities, key);
            }
        }

        return Rows(column, start);
    }
}

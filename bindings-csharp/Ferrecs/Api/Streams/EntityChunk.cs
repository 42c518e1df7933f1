using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs;

/// <summary>
/// Consecutive rows of one archetype. Any of its columns can be reached, whether or not the query names it.
/// </summary>
/// <remarks>
/// A component that the rows have in another aspect has no column here, and gives
/// <see cref="InvalidOperationException"/>.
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
    public bool Has<T>(Match match = default) where T : notnull => Find<T>(World.KeyOf(match)) is not null;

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
        return World.Types.IsShared(ComponentType<T>.Instance) && Find<T>(KeyBits.Plain) is null &&
            Entities[0].TryRead(out value);
    }

    /// <summary>
    /// Whether write access to a column was handed out, or rows arrived, after a stamp. The first such question for a
    /// type gives true.
    /// </summary>
    /// <param name="since">A system's <c>LastRun</c>, or an earlier <see cref="Ferrecs.World.NextStamp"/>.</param>
    /// <param name="match">The key, which may be a wildcard.</param>
    public bool Changed<T>(ulong since, Match match = default) where T : notnull
    {
        World.CheckAccess(ComponentType<T>.Instance, writes: false);
        return ChangeStamps.Changed(World, _archetype.Id, ComponentType<T>.Instance, match, since);
    }

    private T[]? Find<T>(ulong key)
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

        return Unsafe.As<T[]?>(_archetype.Find(type, key));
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
                    return Rows(Unsafe.As<T[]>(column.Values));
                }
            }
        }

        return Search<T>(match, writes);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private Span<T> Rows<T>(T[] column) =>
        MemoryMarshal.CreateSpan(ref MemoryMarshal.GetArrayDataReference(column), column.Length).Slice(_start, Count);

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
        if (Find<T>(key) is not { } column)
        {
            return [];
        }

        if (writes && World.Stamps is { } stamps)
        {
            if (ThreadContext.Current.ChunkIn(World) is { DefersStamps: true } job)
            {
                job.DeferStamp(_archetype.Id, ComponentType<T>.Instance, key);
            }
            else
            {
                stamps.Stamp(_archetype.Id, ComponentType<T>.Instance, key);
            }
        }

        return Rows(column);
    }
}

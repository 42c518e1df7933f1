using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using Ferrecs.Commands;

namespace Ferrecs;

/// <inheritdoc cref="ICommandBuffer"/>
/// <remarks>
/// One thread uses a buffer at a time, and a second gets <see cref="InvalidOperationException"/>. It keeps its memory
/// from one flush to the next, and disposing it is optional.
/// </remarks>
public sealed class CommandBuffer : ICommandBuffer, IDisposable, IChunkBuffer
{
    private const Mode Adding = Mode.Buffered;
    private const Mode Setting = Mode.Buffered | Mode.Replace | Mode.Existing;
    private const Mode Removing = Mode.Buffered | Mode.AllowAbsent;

    /// <summary>
    /// The size up to which a component is passed by value. The JIT refuses that for the largest ones.
    /// </summary>
    private const int LargestCopied = 256;

    private readonly CommandWriter _writer = new();
    private readonly Placeholders _placeholders = new();
    private readonly CommandBufferPool? _pool;
    private Entity[] _spawned = [];
    private BufferGuard _guard = new();
    private int _count;

    /// <summary>
    /// The placeholder of the last command, if more of its spawn's items can be written straight after it.
    /// </summary>
    private int _open;
    private bool _amended;

    /// <summary>Makes an empty buffer.</summary>
    public CommandBuffer()
    {
    }

    internal CommandBuffer(CommandBufferPool pool) => _pool = pool;

    /// <inheritdoc/>
    public int Count => _guard.IsDisposed ? throw new ObjectDisposedException(nameof(CommandBuffer)) : _count;

    object? IChunkBuffer.Pool => _pool;

    /// <inheritdoc/>
    public EntityCommands Spawn()
    {
        using BufferGuard.Hold hold = _guard.Enter();
        return BeginSpawn();
    }

    /// <inheritdoc/>
    public EntityCommands Spawn(string? name)
    {
        using BufferGuard.Hold hold = _guard.Enter();
        EntityCommands spawn = BeginSpawn();
        if (name is not null)
        {
            _writer.AddName(name);
        }

        return spawn;
    }

    /// <inheritdoc/>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Despawn(Entity entity)
    {
        if (!TryRecord(Op.Despawn, Mode.Buffered, entity, 0, default(CommandWriter.NoValue)))
        {
            End(entity);
        }
    }

    /// <inheritdoc/>
    public void Despawn(int placeholderId) => End(placeholderId);

    /// <inheritdoc/>
    public void AddComponent<T>(Entity entity, T component) where T : notnull => PutPlain(Adding, entity, component);

    /// <inheritdoc/>
    public void AddComponent<T>(int placeholderId, T component) where T : notnull =>
        Put(Adding, placeholderId, component);

    /// <inheritdoc/>
    public void SetComponent<T>(Entity entity, T component) where T : notnull => PutPlain(Setting, entity, component);

    /// <inheritdoc/>
    public void SetComponent<T>(int placeholderId, T component) where T : notnull =>
        Put(Setting, placeholderId, component);

    /// <inheritdoc/>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void RemoveComponent<T>(Entity entity) where T : notnull
    {
        if (!HasToken<T>() || !TryRecord(
            Op.Change, Removing, entity, Label<T>.Value.Low | CommandBits.Removal, default(CommandWriter.NoValue)))
        {
            Take<T>(entity, default);
        }
    }

    /// <inheritdoc/>
    public void RemoveComponent<T>(int placeholderId) where T : notnull => Take<T>(placeholderId, default);

    /// <inheritdoc/>
    public void WriteComponent<T>(CommandTarget entity, T component) where T : notnull =>
        Put(Mode.Buffered | Mode.Replace, entity, component);

    /// <inheritdoc/>
    public void AddRelation<T>(CommandTarget entity, T component, CommandTarget target) where T : notnull =>
        Put(Adding, entity, component, target: target);

    /// <inheritdoc/>
    public void RemoveRelation<T>(CommandTarget entity, CommandTarget target) where T : notnull =>
        Take<T>(entity, default, target);

    /// <inheritdoc/>
    public void AddLink<L>(CommandTarget entity, L target) where L : class =>
        Put(Adding, entity, target, Match.Link(target));

    /// <inheritdoc/>
    public void RemoveLink<L>(CommandTarget entity, L target) where L : class =>
        Take<L>(entity, Match.Link(target ?? throw new ArgumentNullException(nameof(target))));

    /// <inheritdoc/>
    public void AddTag(CommandTarget entity, string tag) =>
        Put(Mode.Buffered | Mode.Preserve, entity, default(Markers.Tag), Markers.MatchOf(tag));

    /// <inheritdoc/>
    public void RemoveTag(CommandTarget entity, string tag) => Take<Markers.Tag>(entity, Markers.MatchOf(tag));

    /// <inheritdoc/>
    public void ChildOf(CommandTarget entity, CommandTarget parent) =>
        Relate<Markers.Parent>(Op.Attach, entity, parent);

    /// <inheritdoc/>
    public void IsA(CommandTarget entity, CommandTarget prefab) => Relate<Markers.Base>(Op.Inherit, entity, prefab);

    /// <inheritdoc/>
    public Dictionary<int, Entity> Flush(World world)
    {
        var spawned = new Dictionary<int, Entity>(_placeholders.Count);
        Playback(world, spawned);
        return spawned;
    }

    /// <inheritdoc/>
    public void Playback(World world, Dictionary<int, Entity>? spawned = null)
    {
        RefuseIfPooled();
        Admit(world);
        Apply(world.Core, spawned);
    }

    /// <inheritdoc/>
    public void Clear()
    {
        using BufferGuard.Hold hold = _guard.Enter();
        Reset();
    }

    /// <summary>Discards the commands and ends the buffer's use. Doing so again does nothing.</summary>
    public void Dispose()
    {
        RefuseIfPooled();
        Retire();
    }

    /// <summary>The checks that come before a flush, and that leave the buffer as it is.</summary>
    internal void Admit(World world)
    {
        _guard.RefuseIfClosed();
        ArgumentNullException.ThrowIfNull(world);
        world.Core.RefuseIfDisposed();
        world.Core.RefuseInJob("Flushing a command buffer");
    }

    internal void Apply(WorldCore world, Dictionary<int, Entity>? spawned)
    {
        _guard.Close();
        try
        {
            spawned?.Clear();
            _writer.PinLinks(world);
            int wanted = spawned is null ? 0 : _placeholders.Count;
            Arrays.Reach(ref _spawned, wanted);
            Failure? failure;
            using (WorldAccess access = world.Enter())
            {
                _writer.Stage(access);
                access.PlayBack(_writer.Words, _writer.Values, _amended, out Span<Entity> entities);
                entities[..Math.Min(wanted, entities.Length)].CopyTo(_spawned);
                failure = access.PostponeFlush();
            }

            // The dictionary's comparer is user code, and observers may read the map.
            if (failure is null && spawned is not null)
            {
                _placeholders.Map(_spawned.AsSpan(0, wanted), spawned);
            }

            world.Locks.Flush(failure?.ToException());
        }
        finally
        {
            Reset();
            _guard.Open();
        }
    }

    /// <summary>Moves another buffer's commands to the end of this one's.</summary>
    internal void TakeFrom(CommandBuffer other)
    {
        other._guard.Close();
        try
        {
            using BufferGuard.Hold hold = _guard.Enter();
            _writer.Append(other._writer, _placeholders.Count);
            _placeholders.Append(other._placeholders);
            (_count, _open, _amended) = (_count + other._count, 0, _amended || other._amended);
            other.Reset();
        }
        finally
        {
            other._guard.Open();
        }
    }

    void IChunkBuffer.LeaveThread() => _guard.YieldBias();

    void IChunkBuffer.ReturnToPool() => _pool!.TakeBack(this);

    internal void Retire()
    {
        if (!_guard.IsDisposed)
        {
            _guard.Close(forGood: true);
            Reset();
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Amend<T>(int placeholder, T component, Match match)
    {
        if (!IsSmall<T>() || IsEmpty<T>() || !match.IsPlain || !TryAmend(placeholder, component))
        {
            AmendSlowly(placeholder, component, match);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Check<T>(in T component)
    {
        Submission.CheckValue(component);
        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>() && ComponentType<T>.Instance.IsLinkWrapper)
        {
            ThrowLink(nameof(component));
        }
    }

    /// <summary>
    /// Whether the type's label holds its token, which the JIT then makes a constant. Past the limit of types it does
    /// not.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool HasToken<T>() => Label<T>.Value.Low != (ulong)BuiltIn.Records;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool IsSmall<T>() =>
        !RuntimeHelpers.IsReferenceOrContainsReferences<T>() && Unsafe.SizeOf<T>() <= LargestCopied && HasToken<T>();

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool IsEmpty<T>() => Unsafe.SizeOf<T>() == 1 && ComponentType<T>.Instance.IsEmpty;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ulong ItemOf<T>() => Label<T>.Value.Low | CommandWriter.Sized(Unsafe.SizeOf<T>());

    [DoesNotReturn]
    private static void ThrowLink(string parameter) =>
        throw new ArgumentException("A Link is a key, not a component. Pass its object to AddLink.", parameter);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private EntityCommands BeginSpawn()
    {
        Begin(Op.Spawn, Adding, 0UL);
        return new EntityCommands(this, _open = _placeholders.Issue());
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool TryAmend<T>(int placeholder, T component)
    {
        if (!_guard.TryEnter(out BufferGuard.Hold hold))
        {
            return false;
        }

        bool written = placeholder == _open && _writer.TryWrite(CommandWriter.LastCommand, 0, ItemOf<T>(), component);
        hold.Dispose();
        return written;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void AmendSlowly<T>(int placeholder, T component, Match match)
    {
        Check(component);
        using BufferGuard.Hold hold = _guard.Enter();
        if (placeholder != _open)
        {
            int position = _placeholders.PositionOf(placeholder);
            if (position < 0)
            {
                throw new InvalidOperationException(
                    "The buffer has been flushed or cleared since this spawn was recorded. " +
                    "Change the spawned entity instead.");
            }

            _writer.Begin(Op.Amend, Adding, KeyBits.Placeholder | (uint)position).NotePlaceholder();
            (_open, _amended) = (placeholder, true);
        }

        _writer.Add(component, match);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void PutPlain<T>(Mode mode, Entity entity, in T component)
    {
        if (!IsSmall<T>())
        {
            Put(mode, entity, component);
        }
        else
        {
            PutSmall(mode, entity, component);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void PutSmall<T>(Mode mode, Entity entity, in T component)
    {
        bool recorded = IsEmpty<T>()
            ? TryRecord(Op.Change, mode, entity, Label<T>.Value.Low, default(CommandWriter.NoValue))
            : TryRecord(Op.Change, mode, entity, ItemOf<T>(), component);
        if (!recorded)
        {
            // Passing on a reference would keep the value out of registers on the quick route too.
            T copy = component;
            Put(mode, entity, copy);
        }
    }

    /// <summary>
    /// Records a command of at most one plain item if that takes no call, which would cost the caller its registers.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool TryRecord<T>(Op op, Mode mode, Entity entity, ulong item, T value)
    {
        if (entity.Generation == 0 || !_guard.TryEnter(out BufferGuard.Hold hold))
        {
            return false;
        }

        if (!_writer.TryWrite(CommandWriter.Header(op, mode), entity.ToRaw(), item, value))
        {
            hold.Dispose();
            return false;
        }

        (_count, _open) = (_count + 1, 0);
        hold.Dispose();
        return true;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void End(CommandTarget entity)
    {
        using BufferGuard.Hold hold = _guard.Enter();
        Begin(Op.Despawn, Mode.Buffered, entity);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Put<T>(
        Mode mode, CommandTarget entity, in T component, Match match = default, CommandTarget? target = null)
    {
        Check(component);
        using BufferGuard.Hold hold = _guard.Enter();
        match = target is { } related ? KeyOf(related) : match;
        Begin(Op.Change, mode, entity).Add(component, match).NotePlaceholder();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Take<T>(CommandTarget entity, Match match, CommandTarget? target = null)
    {
        using BufferGuard.Hold hold = _guard.Enter();
        match = target is { } related ? KeyOf(related) : match;
        Begin(Op.Change, Removing, entity).Remove(ComponentType<T>.Instance, match).NotePlaceholder();
    }

    private void Relate<TMarker>(Op op, CommandTarget entity, CommandTarget target)
        where TMarker : struct
    {
        using BufferGuard.Hold hold = _guard.Enter();
        Match match = KeyOf(target);
        Begin(op, Mode.Buffered, entity).Add(default(TMarker), match).NotePlaceholder();
    }

    private CommandWriter Begin(Op op, Mode mode, CommandTarget entity) =>
        Begin(op, mode, BitsOf(entity)).NotePlaceholder();

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private CommandWriter Begin(Op op, Mode mode, ulong subject)
    {
        (_count, _open) = (_count + 1, 0);
        return _writer.Begin(op, mode, subject);
    }

    /// <summary>
    /// The default entity would read as no key at all, so it becomes a handle that is dead everywhere.
    /// </summary>
    private Match KeyOf(CommandTarget target) => new(BitsOf(target) is not 0 and var bits ? bits : ulong.MaxValue);

    /// <summary>Bits that no world issues could read as a placeholder, so they become a dead handle.</summary>
    private ulong BitsOf(CommandTarget entity) =>
        entity.Placeholder is not { } id ? Match.Relation(entity.Entity).Key
            : _placeholders.PositionOf(id) is >= 0 and var position ? KeyBits.Placeholder | (uint)position
            : throw new ArgumentException(
                $"{id} is not a placeholder of this buffer, or the buffer has been flushed or cleared since. " +
                "Use the entity that Flush mapped it to.", nameof(entity));

    private void Reset()
    {
        _writer.Clear();
        _placeholders.Clear();
        (_count, _open, _amended) = (0, 0, false);
    }

    private void RefuseIfPooled()
    {
        if (_pool is not null)
        {
            throw new InvalidOperationException(
                "This buffer belongs to a CommandBufferPool. Call FlushAll, PlaybackAll or Dispose on the pool.");
        }
    }
}

using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using Ferrecs.Commands;
using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs;

/// <inheritdoc cref="ICommandBuffer"/>
/// <remarks>One thread uses a buffer at a time, and a second gets <see cref="InvalidOperationException"/>. It keeps its memory from one flush to the next, and disposing it is optional.</remarks>
public sealed class CommandBuffer : ICommandBuffer, IDisposable
{
    private const Mode Adding = Mode.Buffered;
    private const Mode Setting = Mode.Buffered | Mode.Replace | Mode.Existing;
    private const Mode Removing = Mode.Buffered | Mode.AllowAbsent;

    /// <summary>The size up to which a component is passed by value. The JIT refuses that for the largest ones.</summary>
    private const int LargestCopied = 256;

    private readonly CommandWriter _writer = new();
    private readonly Placeholders _placeholders = new();
    private readonly bool _pooled;
    private Entity[] _spawned = [];
    private BufferGate _gate = new();
    private int _count;

    /// <summary>The placeholder of the last command, if more of its spawn's items can be written straight after it.</summary>
    private int _open;
    private bool _amended;

    /// <summary>Makes an empty buffer.</summary>
    public CommandBuffer()
    {
    }

    internal CommandBuffer(bool pooled) => _pooled = pooled;

    /// <inheritdoc/>
    public int Count => _gate.IsDisposed ? throw new ObjectDisposedException(nameof(CommandBuffer)) : _count;

    /// <inheritdoc/>
    public EntityCommands Spawn()
    {
        Guard stay = _gate.Enter();
        EntityCommands spawn = BeginSpawn();
        stay.Dispose();
        return spawn;
    }

    /// <inheritdoc/>
    public EntityCommands Spawn(string? name)
    {
        using Guard stay = _gate.Enter();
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
    public void AddComponent<T>(int placeholderId, T component) where T : notnull => Put(Adding, placeholderId, component);

    /// <inheritdoc/>
    public void SetComponent<T>(Entity entity, T component) where T : notnull => PutPlain(Setting, entity, component);

    /// <inheritdoc/>
    public void SetComponent<T>(int placeholderId, T component) where T : notnull => Put(Setting, placeholderId, component);

    /// <inheritdoc/>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void RemoveComponent<T>(Entity entity) where T : notnull
    {
        if (!HasToken<T>() || !TryRecord(Op.Change, Removing, entity, Label<T>.Value.Low | CommandWriter.Removal, default(CommandWriter.NoValue)))
        {
            Take<T>(entity, default);
        }
    }

    /// <inheritdoc/>
    public void RemoveComponent<T>(int placeholderId) where T : notnull => Take<T>(placeholderId, default);

    /// <inheritdoc/>
    public void WriteComponent<T>(CommandTarget entity, T component) where T : notnull => Put(Mode.Buffered | Mode.Replace, entity, component);

    /// <inheritdoc/>
    public void AddRelation<T>(CommandTarget entity, T component, CommandTarget target) where T : notnull => Put(Adding, entity, component, target: target);

    /// <inheritdoc/>
    public void RemoveRelation<T>(CommandTarget entity, CommandTarget target) where T : notnull => Take<T>(entity, default, target);

    /// <inheritdoc/>
    public void AddLink<L>(CommandTarget entity, L target) where L : class => Put(Adding, entity, target, Match.Link(target));

    /// <inheritdoc/>
    public void RemoveLink<L>(CommandTarget entity, L target) where L : class =>
        Take<L>(entity, Match.Link(target ?? throw new ArgumentNullException(nameof(target))));

    /// <inheritdoc/>
    public void AddTag(CommandTarget entity, string tag) => Put(Mode.Buffered | Mode.Preserve, entity, default(Markers.Tag), Markers.MatchOf(tag));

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
        using Guard stay = _gate.Enter();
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
        _gate.RefuseIfShut();
        ArgumentNullException.ThrowIfNull(world);
        world.Core.RefuseIfDisposed();
        world.Core.RefuseInJob("Flushing a command buffer");
    }

    internal unsafe void Apply(WorldCore world, Dictionary<int, Entity>? spawned)
    {
        _gate.Shut();
        try
        {
            spawned?.Clear();
            _writer.PinLinks(world);
            var call = (Buffer: this, Wanted: spawned is null ? 0 : _placeholders.Count);
            Arrays.Reach(ref _spawned, call.Wanted);
            Outcome? failure;
            using (world.Enter())
            {
                failure = world.SendGuarded(_writer, ref call, &Call);
            }

            if (failure is null && spawned is not null)
            {
                _placeholders.Map(_spawned.AsSpan(0, call.Wanted), spawned);
            }

            world.Conclude(failure);
        }
        finally
        {
            Reset();
            _gate.Open();
        }

        static uint Call(nint handle, nint commands, ref (CommandBuffer Buffer, int Wanted) call)
        {
            Entity* entities;
            uint status = Native.ferrecs_play_back(handle, commands, call.Buffer._amended ? 1u : 0u, (nint)(&entities));
            if (status == (uint)Status.Ok)
            {
                new ReadOnlySpan<Entity>(entities, call.Wanted).CopyTo(call.Buffer._spawned);
            }

            return status;
        }
    }

    /// <summary>Moves another buffer's commands to the end of this one's.</summary>
    internal void TakeFrom(CommandBuffer other)
    {
        other._gate.Shut();
        try
        {
            using Guard stay = _gate.Enter();
            _writer.Append(other._writer, _placeholders.Count);
            _placeholders.Append(other._placeholders);
            (_count, _open, _amended) = (_count + other._count, 0, _amended || other._amended);
            other.Reset();
        }
        finally
        {
            other._gate.Open();
        }
    }

    /// <inheritdoc cref="BufferGate.StepAside"/>
    internal void StepAside() => _gate.StepAside();

    internal void Retire()
    {
        if (!_gate.IsDisposed)
        {
            _gate.Shut(forGood: true);
            Reset();
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Amend<T>(int placeholder, T component, Match match)
    {
        Check(component);
        Guard stay = _gate.Enter();
        if (placeholder != _open)
        {
            Reopen(placeholder, stay);
        }

        _writer.Add(component, match);
        stay.Dispose();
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

    /// <summary>Whether the type's label holds its token, which the JIT then makes a constant. Past the limit of types it does not.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool HasToken<T>() => Label<T>.Value.Low != (ulong)BuiltIn.Records;

    [DoesNotReturn]
    private static void ThrowLink(string parameter) =>
        throw new ArgumentException("A Link is a key, not a component. Pass its object to AddLink.", parameter);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private EntityCommands BeginSpawn()
    {
        Begin(Op.Spawn, Adding, 0UL);
        return new EntityCommands(this, _open = _placeholders.Issue());
    }

    private void Reopen(int placeholder, Guard stay)
    {
        int position = _placeholders.PositionOf(placeholder);
        if (position < 0)
        {
            stay.Dispose();
            throw new InvalidOperationException("The buffer has been flushed or cleared since this spawn was recorded. Change the spawned entity instead.");
        }

        _writer.Begin(Op.Amend, Adding, Keys.Placeholder | (uint)position).NotePlaceholder();
        (_open, _amended) = (placeholder, true);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void PutPlain<T>(Mode mode, Entity entity, in T component)
    {
        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>() || Unsafe.SizeOf<T>() > LargestCopied || !HasToken<T>())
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
        bool recorded = Unsafe.SizeOf<T>() == 1 && ComponentType<T>.Instance.IsEmpty
            ? TryRecord(Op.Change, mode, entity, Label<T>.Value.Low, default(CommandWriter.NoValue))
            : TryRecord(Op.Change, mode, entity, Label<T>.Value.Low | (ulong)Unsafe.SizeOf<T>() << 32, component);
        if (!recorded)
        {
            // Passing on a reference would keep the value out of registers on the quick route too.
            T copy = component;
            Put(mode, entity, copy);
        }
    }

    /// <summary>Records a command of at most one plain item if that takes no call, which would cost the caller its registers.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool TryRecord<T>(Op op, Mode mode, Entity entity, ulong item, T value)
    {
        if (entity.Generation == 0 || !_gate.TryEnter(out ThreadContext? user))
        {
            return false;
        }

        if (!_writer.TryWrite(CommandWriter.Header(op, mode), entity.ToRaw(), item, value))
        {
            user.Busy = 0;
            return false;
        }

        (_count, _open, user.Busy) = (_count + 1, 0, 0);
        return true;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void End(CommandTarget entity)
    {
        using Guard stay = _gate.Enter();
        Begin(Op.Despawn, Mode.Buffered, entity);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Put<T>(Mode mode, CommandTarget entity, in T component, Match match = default, CommandTarget? target = null)
    {
        Check(component);
        using Guard stay = _gate.Enter();
        match = target is { } related ? KeyOf(related) : match;
        Begin(Op.Change, mode, entity).Add(component, match).NotePlaceholder();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Take<T>(CommandTarget entity, Match match, CommandTarget? target = null)
    {
        using Guard stay = _gate.Enter();
        match = target is { } related ? KeyOf(related) : match;
        Begin(Op.Change, Removing, entity).Remove(ComponentType<T>.Instance, match).NotePlaceholder();
    }

    private void Relate<TMarker>(Op op, CommandTarget entity, CommandTarget target)
        where TMarker : struct
    {
        using Guard stay = _gate.Enter();
        Match match = KeyOf(target);
        Begin(op, Mode.Buffered, entity).Add(default(TMarker), match).NotePlaceholder();
    }

    private CommandWriter Begin(Op op, Mode mode, CommandTarget entity) => Begin(op, mode, BitsOf(entity)).NotePlaceholder();

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private CommandWriter Begin(Op op, Mode mode, ulong subject)
    {
        (_count, _open) = (_count + 1, 0);
        return _writer.Begin(op, mode, subject);
    }

    /// <summary>The default entity would read as no key at all, so it becomes a handle that is dead everywhere.</summary>
    private Match KeyOf(CommandTarget target) => new(BitsOf(target) is not 0 and var bits ? bits : ulong.MaxValue);

    /// <summary>Bits that no world issues could read as a placeholder, so they become a dead handle.</summary>
    private ulong BitsOf(CommandTarget entity) =>
        entity.Placeholder is not { } id ? Match.Relation(entity.Entity).Key
            : _placeholders.PositionOf(id) is >= 0 and var position ? Keys.Placeholder | (uint)position
            : throw new ArgumentException($"{id} is not a placeholder of this buffer, or the buffer has been flushed or cleared since. Use the entity that Flush mapped it to.", nameof(entity));

    private void Reset()
    {
        _writer.Clear();
        _placeholders.Clear();
        (_count, _open, _amended) = (0, 0, false);
    }

    private void RefuseIfPooled()
    {
        if (_pooled)
        {
            throw new InvalidOperationException("This buffer belongs to a CommandBufferPool. Call FlushAll, PlaybackAll or Dispose on the pool.");
        }
    }
}

using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Engine;

/// <summary>
/// Owns a native world and its memory. Streams keep it alive after its <see cref="World"/> is disposed.
/// </summary>
internal sealed class WorldCore
{
    private readonly ulong _tag;
    private Guard _guard = new(turnsBeforeBias: 256);
    private GCHandle _self;
    private NativeOwner? _owner;
    private int _lastCount;
    private PendingCalls _pending = new();
    private JobState _jobs = new();
    private FeatureSet _features;
    private LinkTable? _links;
    private ObserverTable? _observers;
    private StagedValues? _staged;
    private ICopyHook? _copier;
    private bool _mayHaveQueued;

    public unsafe WorldCore(World facade, int initialCapacity)
    {
        Library.EnsureLoaded();
        // A strong handle would keep an editor from unloading the game.
        _self = GCHandle.Alloc(this, GCHandleType.WeakTrackResurrection);

        // SAFETY: both functions are static, and the context is a handle that outlasts every native call.
        delegate* unmanaged<nint, uint, int, Placement, uint*, byte*> allocate = &AllocatorCalls.Allocate;
        delegate* unmanaged<uint, int*, int, int> listFields = &AllocatorCalls.ListEntityFields;
        try
        {
            Library.WorldNew(initialCapacity, allocate, listFields, (nint)_self, out nint handle, out _tag);
            (Handle, Facade, _features, Heap) = (handle, facade, new FeatureSet(this), new ColumnHeap(Slot));
            (Archetypes, Types, Locks) = (new ArchetypeMirror(this), new TypeSettings(this), new Locks(this));
            if (PlugIns.LibraryMayUnload)
            {
                KeepAfterClose();
            }
        }
        catch
        {
            Free();
            throw;
        }

        WorldSlots.Publish(this);
    }

    /// <summary>The native world, for <see cref="WorldAccess"/> alone.</summary>
    public nint Handle { get; private set; }

    public World Facade { get; }

    /// <summary>A disposed world's guard has no bias, so no quick path has to test this.</summary>
    public bool IsDisposed => _guard.RefusesBias;

    /// <summary>
    /// Whether <see cref="Close"/> has freed the native world, since nothing was left that could use it.
    /// </summary>
    public bool IsFreed => Handle == 0 && _owner is null;

    public ColumnHeap Heap { get; }

    public ArchetypeMirror Archetypes { get; }

    public TypeSettings Types { get; }

    public Locks Locks { get; }

    public ref PendingCalls Pending => ref _pending;

    public ref JobState Jobs => ref _jobs;

    public ref FeatureSet Features => ref _features;

    public LinkTable Links => _links ?? Interlocked.CompareExchange(ref _links, new(this), null) ?? _links;

    public ulong LinksIssued => _links?.Issued ?? 0;

    /// <summary>The managed values of commands that have been sent and may still be queued.</summary>
    public StagedValues Staged => _staged ??= new();

    public ChangeStamps? Stamps { get; set; }

    public ObserverTable Observers => _observers ?? AddObservers();

    public bool HasObservers => _observers is not null;

    /// <summary>The first failure of the calls that the guard's holder has made.</summary>
    public Failure? Failure { get; private set; }

    /// <summary>Whether those calls have left a failure to throw, or observers to call.</summary>
    public bool NeedsFlush { get; private set; }

    /// <summary>Whether handing out a column takes more than finding it.</summary>
    public bool WatchesAccess => _jobs.ChecksAccess || Stamps is not null;

    /// <summary>False only if no change is waiting, in the core's queue or in a piece of a job.</summary>
    public bool MayHaveQueued => _mayHaveQueued || _jobs.AnyRunning;

    /// <summary>Whether there are values or links to let go of once the world is unlocked.</summary>
    public bool HoldsUnused => _staged is { IsEmpty: false } || _links is { HasSuspects: true };

    /// <summary>The bits that all of its handles share.</summary>
    public ulong Tag => _tag;

    /// <summary>The number of living entities.</summary>
    public int Count
    {
        get
        {
            if (IsFreed)
            {
                return _lastCount;
            }

            using WorldAccess access = Enter();
            return access.EntityCount();
        }
    }

    public int Slot => new Entity(_tag).Slot;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public WorldAccess Enter() => TryEnter(out WorldAccess access) ? access : TakeTurn();

    /// <summary>Enters for a call that neither a disposed world nor a job's worker can make.</summary>
    public WorldAccess EnterToChange(string what)
    {
        RefuseIfDisposed();
        RefuseInJob(what);
        return Enter();
    }

    /// <summary>Enters to take or release a lock, which need not wait for those that are pending.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public WorldAccess EnterToLock()
    {
        if (!TryEnterUnflushed(out WorldAccess access))
        {
            return TakeTurn();
        }

        if (_pending.Kind > PendingCall.Lock)
        {
            _pending.Flush(access);
        }

        return access;
    }

    /// <summary>Enters if this thread has the guard's bias.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool TryEnter(out WorldAccess access)
    {
        if (!TryEnterUnflushed(out access))
        {
            return false;
        }

        _pending.Flush(access);
        return true;
    }

    /// <summary>
    /// Like <see cref="TryEnter"/>, without making the pending calls. Flush them before any native call.
    /// </summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool TryEnterUnflushed(out WorldAccess access)
    {
        ThreadContext? thread = _guard.EnterBiased();
        access = new WorldAccess(this, thread);
        return thread is not null;
    }

    /// <summary>Enters unless a thread is inside. A debugger must not wait, since it has frozen the others.</summary>
    public bool TryEnterWithoutWaiting(out WorldAccess access)
    {
        access = new WorldAccess(this, null);
        if (Handle == 0 || !_guard.TryTakeTurn(waits: false))
        {
            return false;
        }

        access = BeginTurn();
        return true;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public void EndTurn() => _guard.EndTurn();

    /// <summary>
    /// Does the C# half of a native call that may have changed the world. Gives whether it succeeded.
    /// </summary>
    public bool FinishCall(WorldAccess access, Status status)
    {
        // The change is completed before anything that may run out of memory.
        Notices.Apply(access);
        bool hasWork = access.HasWork() || _copier is { IsUnfinished: true };
        (NeedsFlush, _mayHaveQueued) = (hasWork || Failure is not null, hasWork || access.IsLocked());
        if (status != Status.Ok)
        {
            (Failure, NeedsFlush) = (Failure ?? new Failure(status, this), true);
        }

        if (HoldsUnused && !_mayHaveQueued)
        {
            _staged?.Clear();
            _links?.Sweep(access);
        }

        return status == Status.Ok;
    }

    public Failure? TakeFailure()
    {
        Failure? failure = Failure;
        (Failure, NeedsFlush) = (null, false);
        return failure;
    }

    /// <summary>Follows a quick call that may have queued a change.</summary>
    public void NoteQueued(WorldAccess _, bool queued) => _mayHaveQueued |= queued;

    public ICopyHook Copier(WorldAccess _) => _copier ??= Hooks.NewCopier(Heap);

    /// <inheritdoc cref="ICopyHook.TakeUnfinished"/>
    public Action? TakeUnfinishedCopies(WorldAccess _) => _copier?.TakeUnfinished();

    public bool Owns(Entity entity) => (entity.ToRaw() & EntityBits.World) == _tag;

    /// <summary>Refuses a living entity of another world, which counts as dead here.</summary>
    public Entity Own(Entity entity) => Owns(entity) || !entity.Alive ? entity : throw Errors.Dead(entity);

    /// <summary>The core's key for a match, without adding a link that the world does not have.</summary>
    public ulong KeyOf(Match match) => match.IsLink ? _links?.Find(match) ?? KeyBits.Link : match.Key;

    public Match MatchOf(ulong key) => Keys.IsLink(key) ? Links.MatchOf(key) : new Match(key);

    /// <summary>Refuses, inside a parallel system, access that the system has not declared.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void CheckAccess(ComponentType type, bool writes)
    {
        if (_jobs.ChecksAccess)
        {
            RunningSystem.In(this)?.CheckAccess(type, writes);
        }
    }

    /// <summary>Refuses a call that creates something, which a job's workers could not do in a fixed order.</summary>
    public void RefuseInJob(string what, string remedy = "Do it before or after the Job.")
    {
        if (ThreadContext.Current.ChunkIn(this) is not null)
        {
            throw Errors.InJob(what, remedy);
        }
    }

    public void RefuseIfDisposed() => ObjectDisposedException.ThrowIf(IsDisposed, typeof(World));

    /// <summary>
    /// Disposes the features, and frees the world's slot. A running loop postpones that until it ends.
    /// </summary>
    public void Close()
    {
        _guard.TryTakeTurn(waits: true);
        if (Locks.IsClosing || Handle == 0)
        {
            _guard.EndTurn();
            return;
        }

        using (WorldAccess access = BeginTurn())
        {
            if (!Locks.TryBeginClose(access))
            {
                return;
            }

            if (_features.IsEmpty)
            {
                EndClose(access);
                return;
            }
        }

        try
        {
            _features.Notify(static hooks => hooks.OnDisposing());
        }
        finally
        {
            using WorldAccess access = TakeTurn();
            EndClose(access);
        }
    }

    /// <summary>
    /// Leaves the native world to a finalizer, since the caller hands out something that works after
    /// <see cref="Close"/>.
    /// </summary>
    public void KeepAfterClose()
    {
        if (_owner is null)
        {
            lock (this)
            {
                _owner ??= Handle == 0 ? null : new NativeOwner(Handle, _self);
            }
        }
    }

    /// <summary>Waits for the call that is under way, if any, and refuses all later ones.</summary>
    public void Abandon()
    {
        _guard.TryTakeTurn(waits: true);
        (Handle, _guard.RefusesBias) = (0, true);
        _guard.EndTurn();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private WorldAccess TakeTurn()
    {
        _guard.TryTakeTurn(waits: true);
        return BeginTurn();
    }

    /// <summary>Makes the native world ready for calls. If it cannot, it leaves the guard and throws.</summary>
    private WorldAccess BeginTurn()
    {
        var access = new WorldAccess(this, null);
        try
        {
            if (Handle == 0)
            {
                throw new ObjectDisposedException(nameof(World), _owner is null
                    ? "The world is disposed. Only streams and queries that were made before that keep its data."
                    : "The world has been finalized. Do not use it from a finalizer.");
            }

            Heap.PinAgain(access, _owner!);
        }
        catch
        {
            access.Exit();
            throw;
        }

        _pending.Flush(access);
        return access;
    }

    private ObserverTable AddObservers()
    {
        KeepAfterClose();
        return Interlocked.CompareExchange(ref _observers, new(), null) ?? _observers;
    }

    private void EndClose(WorldAccess access)
    {
        _features.DropDisposed();
        _observers?.Clear(access);
        Archetypes.ForgetCaches(access);
        Heap.DropSpares();
        WorldSlots.Withdraw(this);
        _guard.RefusesBias = true;
        Archetypes.Readers.Refresh();
        lock (this)
        {
            Heap.LeaveSlot(access, Locks.Runners > 0 ? _owner : null);
            if (_owner is null)
            {
                _lastCount = access.EntityCount();
                Free();
            }
            else
            {
                access.ReleaseSlot();
            }
        }
    }

    /// <summary>Frees a native world that has no owner, while its memory is still in the processor's caches.</summary>
    private void Free()
    {
        if (Handle != 0)
        {
            Library.WorldFree(Handle);
            Handle = 0;
        }

        _self.Free();
    }
}

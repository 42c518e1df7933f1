using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Ferrecs.Aspects;
using Ferrecs.Commands;
using Ferrecs.Components;
using Ferrecs.Copying;
using Ferrecs.Entities;
using Ferrecs.Interop;
using Ferrecs.Observers;
using Ferrecs.Queries;
using Ferrecs.Snapshots;
using Ferrecs.Storage;
using Ferrecs.Systems;

namespace Ferrecs.Worlds;

/// <summary>A native world and the managed objects that go with it. Streams keep it alive after its <see cref="World"/> is disposed.</summary>
internal sealed class WorldCore : GuardedWorld
{
    private readonly ulong _tag;
    private GCHandle _self;
    private LinkTable? _links;
    private ObserverTable? _observers;
    private Shelves? _staged;
    private CopyNotices? _copies;
    private bool _hasWork;
    private bool _mayHaveQueued;
    private bool _closing;
    private int _jobs;
    private Booking _booking = new();
    private ObserverCall _call;

    public unsafe WorldCore(World facade, int initialCapacity)
    {
        NativeLibraryCheck.Ensure();
        // A strong handle would keep an editor from unloading the game.
        _self = GCHandle.Alloc(this, GCHandleType.WeakTrackResurrection);
        delegate* unmanaged<nint, uint, uint, uint*, byte*> allocate = &Allocate;
        delegate* unmanaged<uint, int*, int, int> listFields = &CopyNotices.ListEntityFields;
        nint handle;
        ulong tag;
        Outcome.Of(Native.ferrecs_world_new(
            (uint)initialCapacity, (nint)allocate, (nint)listFields, (nuint)(nint)_self,
            (nint)(&handle), (nint)(&tag)))?.Throw();
        (Handle, _tag, Facade) = (handle, tag, facade);
        Archetypes = new ArchetypeMirror(this);
        Ownership = new Ownership(this);
        Locks = new Locks(this);
        Queries = new QueryCache(this);
        WorldSlots.Publish(this);
    }

    public World Facade { get; }

    public ColumnHeap Heap { get; } = new();

    public ArchetypeMirror Archetypes { get; }

    public Ownership Ownership { get; }

    public Locks Locks { get; }

    public QueryCache Queries { get; }

    public ref Booking Booking => ref _booking;

    public ref ObserverCall ObserverCall => ref _call;

    public LinkTable Links => _links ?? Interlocked.CompareExchange(ref _links, new LinkTable(), null) ?? _links;

    public ulong LinksIssued => _links?.Issued ?? 0;

    /// <summary>The managed values of commands that have been sent and may still be queued.</summary>
    public Shelves Staged => _staged ??= new();

    /// <summary>Needs the guard.</summary>
    public CopyNotices Copies => _copies ??= new(Heap);

    public Switches Switches { get; } = new();

    public ChangeStamps? Stamps { get; set; }

    public ObserverTable? Observers => _observers;

    public Scheduler? Scheduler { get; set; }

    public Resources? Resources { get; set; }

    public Rollback Rollback => field ?? Interlocked.CompareExchange(ref field, new Rollback(this), null) ?? field;

    /// <summary>What is told of each frame's start, for as long as somebody else keeps it alive.</summary>
    public List<WeakReference<IFrameStart>> FrameStarts => field ??= [];

    /// <summary>Whether parallel systems are running.</summary>
    public bool ChecksAccess { get; set; }

    /// <summary>Whether handing out a column takes more than finding it.</summary>
    public bool IsWatchful => ChecksAccess || Stamps is not null;

    /// <summary>Whether any thread may be inside a piece of a job. Only the general path finds out if this one is.</summary>
    public bool HasJobs => _jobs != 0;

    /// <summary>False only if no change is waiting, in the core's queue or in a piece of a job.</summary>
    public bool MayHaveQueued => _mayHaveQueued || HasJobs;

    public int ThreadCount { get; set; } = Environment.ProcessorCount;

    public int Slot => new Entity(_tag).Slot;

    /// <summary>Whether <see cref="Finish"/> has something to let go of once the world is unlocked.</summary>
    public bool IsUntidy => _staged is { IsEmpty: false } || _links is { HasSuspects: true };

    /// <summary>Takes note that a job begins or, given -1, that it has ended.</summary>
    public void CountJob(int change) => Interlocked.Add(ref _jobs, change);

    /// <summary>Follows a call that may have queued a change without <see cref="Finish"/>. Needs the guard.</summary>
    public void NoteQueued(bool queued) => _mayHaveQueued |= queued;

    /// <summary>Gives the world its table of observers, or, if another thread was first, names that one.</summary>
    public ObserverTable Install(ObserverTable observers) => Interlocked.CompareExchange(ref _observers, observers, null) ?? observers;

    /// <inheritdoc cref="CopyNotices.TakeUnfinished"/>
    public Action? TakeUnfinishedCopies() => _copies?.TakeUnfinished();

    public bool Owns(Entity entity) => (entity.ToRaw() & Entity.WorldBits) == _tag;

    /// <summary>The core's key for a match, without adding a link that the world does not have.</summary>
    public ulong KeyOf(Match match) => match.IsLink ? _links?.Find(match) ?? Keys.Link : match.Key;

    public Match MatchOf(ulong key) => Keys.IsLink(key) ? Links.MatchOf(key) : new Match(key);

    /// <summary>Follows every native call that may change the world, under its guard. Gives the call's failure, if any.</summary>
    public Outcome? Finish(uint status)
    {
        // The change is completed before anything that may run out of memory.
        Notices.Apply(this);
        _hasWork = Native.ferrecs_has_work_quick(Handle) != 0 || _copies is { IsUnfinished: true };
        Outcome? failure = Outcome.Of(status, this);
        _mayHaveQueued = _hasWork || Locks.IsLocked;
        if (IsUntidy && !_mayHaveQueued)
        {
            _staged?.Clear();
            _links?.Sweep(Handle);
        }

        return failure;
    }

    /// <summary>Follows <see cref="Finish"/>, outside the guard: it lets observers run, and throws the first failure.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Conclude(Outcome? failure)
    {
        if (failure is not null || _hasWork)
        {
            Locks.Drain(failure?.ToException(this));
        }
    }

    /// <summary>Makes a native call that takes no commands and may change the world.</summary>
    public void Call<TState>(TState state, Func<nint, TState, uint> call)
    {
        Outcome? failure;
        using (Enter())
        {
            failure = Finish(call(Handle, state));
        }

        Conclude(failure);
    }

    /// <summary>Whether a read of the type needs nothing but its column.</summary>
    public bool MayCache(ComponentType type) => Ownership.AspectOf(type).IsMain && Stamps?.Tracks(type) != true;

    /// <summary>Refuses, inside a parallel system, access that the system has not declared.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void CheckAccess(ComponentType type, bool writes)
    {
        if (ChecksAccess)
        {
            SystemRun.In(this)?.CheckAccess(type, writes);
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

    /// <summary>Disposes the world's systems and modules, and frees its slot. A running loop postpones that until it ends.</summary>
    public void Close()
    {
        using (Enter())
        {
            if (_closing || Locks.PostponeClose())
            {
                return;
            }

            _closing = true;
        }

        try
        {
            Scheduler?.DisposeOwned();
        }
        finally
        {
            Vacate();
        }
    }

    private void Vacate()
    {
        using Guard guard = EnterForGood();
        (Scheduler, Resources) = (null, null);
        Observers?.Clear();
        Archetypes.ForgetCaches();
        Heap.DropSpares();
        WorldSlots.Withdraw(this);
        MarkDisposed();
        Native.ferrecs_world_release_slot(Handle);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    protected override void Pay()
    {
        if (Debt == Debt.Spawns)
        {
            _booking.Confirm(this);
        }
        else
        {
            _call.Hold(this);
        }

        Debt = Debt.None;
    }

    protected override void OnFreed()
    {
        if (_self.IsAllocated)
        {
            _self.Free();
        }
    }

    [UnmanagedCallersOnly]
    private static unsafe byte* Allocate(nint self, uint token, uint capacity, uint* handle) =>
        GCHandle.FromIntPtr(self).Target is WorldCore world ? world.Heap.Allocate(token, (int)capacity, out *handle) : null;
}

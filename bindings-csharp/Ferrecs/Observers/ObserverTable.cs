using System.Diagnostics;
using System.Runtime.CompilerServices;
using Ferrecs.Commands;
using Ferrecs.Components;
using Ferrecs.Entities;
using Ferrecs.Interop;
using Ferrecs.Storage;
using Ferrecs.Systems;
using Ferrecs.Worlds;

namespace Ferrecs.Observers;

/// <summary>The delegate behind one of the core's observers.</summary>
internal abstract class Observer
{
    /// <summary>The token of the type that it listens for.</summary>
    public uint Token { get; set; }

    /// <summary>Takes an emitted value from the core, under the guard. Observers never nest, so one place for it is enough.</summary>
    public virtual void TakePayload(WorldCore world, nint payload)
    {
    }

    public abstract void Fire(WorldCore world, in Firing due);

    /// <summary>Fires for an entity's plain component, which is coming or going, at the place that a quick change gave.</summary>
    public virtual void FireAt(WorldCore world, Entity entity, ulong place) => throw new UnreachableException("The core names no behavior's hook for this.");
}

internal sealed class Observer<T>(ObserverAction<T> action) : Observer
{
    private T? _payload;

    public override unsafe void TakePayload(WorldCore world, nint payload) =>
        _payload = RuntimeHelpers.IsReferenceOrContainsReferences<T>()
            ? ((Shelf<T>)world.Staged.Of(ComponentType<T>.Instance))[Unsafe.ReadUnaligned<int>((void*)payload)]
            : ComponentType<T>.Instance.IsEmpty ? default : Unsafe.ReadUnaligned<T>((void*)payload);

    public override void Fire(WorldCore world, in Firing due)
    {
        var entity = new Entity(due.entity);
        if (due.happening == (uint)Event.Emit)
        {
            (T payload, _payload) = (_payload!, default);
            action(entity, default, in payload);
            return;
        }

        if (due.key == Keys.Plain)
        {
            FirePlain(world, entity);
        }
        else
        {
            action(entity, Keys.IsRelation(due.key) ? new Entity(due.key) : default, in Search(world, entity, due.key));
        }
    }

    public override unsafe void FireAt(WorldCore world, Entity entity, ulong place)
    {
        if (RuntimeHelpers.IsReferenceOrContainsReferences<T>() || (Unsafe.SizeOf<T>() == 1 && place == 0))
        {
            FirePlain(world, entity);
        }
        else
        {
            action(entity, default, in Unsafe.AsRef<T>((void*)place));
        }
    }

    private void FirePlain(WorldCore world, Entity entity) =>
        action(entity, default, in ColumnCache<T>.Find(entity, out int row) is { } column ? ref Arrays.At(column, row) : ref Search(world, entity, Keys.Plain));

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static ref T Search(WorldCore world, Entity entity, ulong key) =>
        ref Arrays.At(Reading.Find<T>(world, entity, key, out (int Archetype, int Row, ulong Key) place)!, place.Row);
}

/// <summary>One world's observers, by the core's numbers for them.</summary>
internal sealed class ObserverTable
{
    private readonly WorldCore _world;
    private readonly Dictionary<uint, (Observer Observer, ObserverHandle Handle)> _byId = [];

    /// <summary>Recent answers of <see cref="_byId"/>, by the low bits of the number.</summary>
    private readonly (uint Id, Observer Observer)[] _recent = new (uint, Observer)[32];

    private ObserverTable(WorldCore world) => _world = world;

    public Behaviors Behaviors => field ??= new Behaviors();

    public static ObserverTable Of(WorldCore world) => world.Observers ?? world.Install(new ObserverTable(world));

    public static Entity Emit<T>(Entity entity, T payload)
    {
        WorldCore world = WorldSlots.OfLiving(entity);
        Submission.CheckValue(payload);
        world.SubmitRented(CommandWriter.Rent(Op.Emit, Mode.AllowDead, entity.ToRaw()).Add(payload));
        return entity;
    }

    public ObserverHandle Add<T>(Event happening, ObserverAction<T> action, Query? filter, Match match)
    {
        ArgumentNullException.ThrowIfNull(action);
        return Add(happening, ComponentType<T>.Instance, new Observer<T>(action), filter, match);
    }

    /// <summary>The observer of an index, which listens for <see cref="Event.Stale"/>, belongs to no module.</summary>
    public ObserverHandle Add(Event happening, ComponentType type, Observer observer, Query? filter, Match match)
    {
        _world.RefuseIfDisposed();
        _world.RefuseInJob("Adding an observer");
        if (filter is not null && filter.Native.World != _world)
        {
            throw new ArgumentException("The filter is a query of another World. Compile it on this one.", nameof(filter));
        }

        (uint token, ulong key) = (observer.Token = type.Token, match.IsLink ? _world.Links.Pin(match) : match.Key);
        using Guard guard = _world.Enter();
        uint id = Native.ferrecs_observer_add(_world.Handle, (uint)happening, token, key, filter?.Native.Id ?? uint.MaxValue, happening == Event.Stale ? 1u : 0u);
        try
        {
            return (_byId[id] = (observer, new ObserverHandle(_world, id, key))).Item2;
        }
        catch (OutOfMemoryException)
        {
            _world.Finish(Native.ferrecs_observer_edit(_world.Handle, id, ObserverHandle.Removal));
            throw;
        }
    }

    public ObserverHandle this[uint id] => _byId[id].Handle;

    /// <summary>Needs the guard.</summary>
    public void Remove(uint id)
    {
        _byId.Remove(id);
        Array.Clear(_recent);
    }

    /// <summary>Needs the guard.</summary>
    public void Clear()
    {
        _byId.Clear();
        Array.Clear(_recent);
    }

    /// <summary>Needs the guard.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Observer Find(uint id)
    {
        ref (uint Id, Observer Observer) recent = ref _recent[id % 32];
        return recent.Id == id ? recent.Observer : (recent = (id, _byId[id].Observer)).Observer;
    }

    /// <summary>The observer that is due, ready to fire. Needs the guard.</summary>
    public Observer? Prepare(in Firing due)
    {
        Observer? observer = _world.IsDisposed ? null : due.observer == 0 ? Behaviors : Find(due.observer);
        if (due.happening == (uint)Event.Emit)
        {
            observer?.TakePayload(_world, due.payload);
        }

        return observer;
    }

    /// <summary>Raises OnSet for some rows of a column, which a loop has overwritten.</summary>
    public void AnnounceSet(int archetype, int first, int rows, ComponentType type, ulong key)
    {
        using Guard guard = _world.Enter();
        Native.ferrecs_announce_set(_world.Handle, (uint)archetype, (uint)first, (uint)rows, type.Token, key);
    }
}

using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

/// <summary>The code behind one of the core's observers, which the flush calls.</summary>
internal abstract class Observer
{
    /// <summary>The token of the type that it listens for.</summary>
    public uint Token { get; set; }

    /// <summary>What removes it.</summary>
    public IDisposable? Handle { get; set; }

    /// <summary>Takes an emitted value from the core. Observers never nest, so one place for it is enough.</summary>
    public virtual void TakePayload(WorldAccess access, nint payload)
    {
    }

    /// <summary>The same for the value that an overwrite has replaced.</summary>
    public virtual void TakeReplaced(WorldAccess access)
    {
    }

    public abstract void Fire(WorldCore world, in Firing due);
}

/// <summary>One world's observers, by the core's numbers for them.</summary>
internal sealed class ObserverTable
{
    private readonly Dictionary<uint, Observer> _byId = [];

    /// <summary>Recent answers of <see cref="_byId"/>, by the low bits of the number.</summary>
    private readonly (uint Id, Observer Observer)[] _recent = new (uint, Observer)[32];

    /// <summary>Whether some observer has wanted the values that overwrites replace.</summary>
    public bool KeepsReplaced { get; set; }

    public void Add(WorldAccess _, uint id, Observer observer) => _byId[id] = observer;

    public void Remove(WorldAccess _, uint id)
    {
        _byId.Remove(id);
        Array.Clear(_recent);
    }

    public void Clear(WorldAccess _)
    {
        _byId.Clear();
        Array.Clear(_recent);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public Observer Find(WorldAccess _, uint id)
    {
        ref (uint Id, Observer Observer) recent = ref _recent[id % 32];
        return recent.Id == id ? recent.Observer : (recent = (id, _byId[id])).Observer;
    }

    /// <summary>The observer that is due, ready to fire.</summary>
    public Observer? Prepare(WorldAccess access, in Firing due)
    {
        Observer? observer = access.World.IsDisposed ? null
            : due.observer == 0 ? Hooks.BehaviorObserverOf(access.World)
            : Find(access, due.observer);
        if (due.happening == (uint)Event.Emit)
        {
            observer?.TakePayload(access, due.payload);
        }
        else if (due.happening == (uint)Event.Set && KeepsReplaced)
        {
            observer?.TakeReplaced(access);
        }

        return observer;
    }
}

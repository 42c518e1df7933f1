using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;

namespace Ferrecs.Engine;

/// <summary>The state that features keep in one world, by its type, and whoever else hears the world's hooks.</summary>
internal struct FeatureSet(WorldCore world)
{
    private static int s_kinds;

    /// <summary>Replaced when it grows, so any thread may read it.</summary>
    private IWorldHooks?[] _byKind = [];
    private List<WeakReference<IWorldHooks>>? _listeners;

    /// <summary>Whether no feature has ever been used.</summary>
    public readonly bool IsEmpty => _byKind.Length == 0 && _listeners is null;

    /// <summary>The feature's state, if the world has used it.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public readonly T? Find<T>() where T : class, IFeature<T> =>
        _byKind is var all && (uint)Kind<T>.Index < (uint)all.Length ? Unsafe.As<T?>(all[Kind<T>.Index]) : null;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public T Of<T>() where T : class, IFeature<T> => Find<T>() ?? Add<T>();

    /// <summary>Drops a feature's state, which its next use makes anew.</summary>
    public readonly void Remove<T>() where T : class, IFeature<T>
    {
        if (Find<T>() is not null)
        {
            _byKind[Kind<T>.Index] = null;
        }
    }

    /// <summary>
    /// Has an object hear the hooks, after the features, for as long as somebody else keeps it alive.
    /// </summary>
    public void Listen(IWorldHooks listener)
    {
        world.KeepAfterClose();
        lock (world)
        {
            if ((_listeners ??= []).Count == _listeners.Capacity)
            {
                // A new list, since a hook that is running may be why this one is full.
                _listeners = _listeners.FindAll(static known => known.TryGetTarget(out _));
                _listeners.EnsureCapacity(2 * _listeners.Count);
            }

            _listeners.Add(new(listener));
        }
    }

    /// <summary>Calls a hook of every feature and listener. One that throws does not stop the rest.</summary>
    public readonly void Notify(Action<IWorldHooks> hook)
    {
        List<Exception>? failures = null;
        Notify(hook, ref failures);
        if (failures is not null)
        {
            ExceptionDispatchInfo.Throw(failures[0]);
        }
    }

    /// <summary>The same, but it collects what they throw.</summary>
    public readonly void Notify(Action<IWorldHooks> hook, ref List<Exception>? failures)
    {
        foreach (IWorldHooks? feature in _byKind)
        {
            Call(hook, feature, ref failures);
        }

        List<WeakReference<IWorldHooks>>? listeners = _listeners;
        for (int n = 0; n < listeners?.Count && !world.IsDisposed; n++)
        {
            listeners[n].TryGetTarget(out IWorldHooks? listener);
            Call(hook, listener, ref failures);
        }
    }

    public readonly void DropDisposed()
    {
        foreach (ref IWorldHooks? feature in _byKind.AsSpan())
        {
            feature = feature is { EndsWithWorld: true } ? null : feature;
        }
    }

    private static void Call(Action<IWorldHooks> hook, IWorldHooks? target, ref List<Exception>? failures)
    {
        try
        {
            if (target is not null)
            {
                hook(target);
            }
        }
        catch (Exception thrown)
        {
            (failures ??= []).Add(thrown);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private T Add<T>() where T : class, IFeature<T>
    {
        world.KeepAfterClose();
        lock (world)
        {
            IWorldHooks?[] all = _byKind;
            var feature = (T)(Arrays.Reach(ref all, Kind<T>.Index) ??= T.Create(world));
            Volatile.Write(ref _byKind, all);
            return feature;
        }
    }

    private static class Kind<T>
    {
        public static readonly int Index = Interlocked.Increment(ref s_kinds) - 1;
    }
}

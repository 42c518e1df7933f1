namespace Ferrecs.Engine;

/// <summary>What a feature can hear of its world. Each hook runs outside the guard unless it is given that.</summary>
internal interface IWorldHooks
{
    /// <summary>Whether the feature's state is dropped with the world. Otherwise streams can go on using it.</summary>
    bool EndsWithWorld => false;

    /// <summary>Comes before each frame.</summary>
    void OnFrameStart()
    {
    }

    /// <summary>Follows the restore of a snapshot.</summary>
    void OnRestored()
    {
    }

    /// <summary>Comes before the world is disposed.</summary>
    void OnDisposing()
    {
    }
}

/// <summary>State that a world has once, from its first use on.</summary>
internal interface IFeature<TSelf> : IWorldHooks where TSelf : class, IFeature<TSelf>
{
    /// <summary>Makes the state. It may not enter the world.</summary>
    static abstract TSelf Create(WorldCore world);
}

/// <summary>Copies the objects of a world's duplicates and instances, as the core's journal says.</summary>
internal interface ICopyHook
{
    /// <summary>Whether <see cref="TakeUnfinished"/> has something.</summary>
    bool IsUnfinished { get; }

    /// <summary>Takes one notice, under the guard. It throws nothing.</summary>
    void Apply(in Notice notice);

    /// <summary>What must run outside the guard before any observer does. It throws what has failed.</summary>
    Action? TakeUnfinished();
}

/// <summary>What the core can ask for in any world. The feature that knows the answer implements each.</summary>
internal static partial class Hooks
{
    public static partial ICopyHook NewCopier(ColumnHeap heap);

    /// <summary>The offsets at which an unmanaged type holds entities.</summary>
    public static partial int[] EntityFieldsOf(ComponentType type);

    /// <summary>The observer that the core calls for every behavior.</summary>
    public static partial Observer BehaviorObserverOf(WorldCore world);

    /// <summary>Refuses a behavior that has an entity already.</summary>
    public static partial void CheckBehavior(object behavior);

    public static partial bool IsBehavior(Type type);
}

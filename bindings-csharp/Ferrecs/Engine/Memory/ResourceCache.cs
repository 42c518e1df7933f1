namespace Ferrecs.Engine;

/// <summary>The arrays in which the core keeps one world's resources, for reading without a call.</summary>
internal struct ResourceCache()
{
    /// <summary>By a type's number. Null means not asked yet, and an empty array that there is none.</summary>
    private Array?[] _byNumber = [];

    /// <summary>The array that starts with the resource, or an empty one. It takes the guard only to ask.</summary>
    public static Array Of(WorldCore world, ComponentType type)
    {
        world.RefuseIfDisposed();
        if (world.Heap.Resources._byNumber is var all && type.Number < all.Length && all[type.Number] is { } known)
        {
            return known;
        }

        using WorldAccess access = world.Enter();
        return Arrays.Reach(ref world.Heap.Resources._byNumber, type.Number) = Ask(access, type);
    }

    /// <summary>The same, from the core.</summary>
    public static Array Ask(WorldAccess access, ComponentType type) =>
        access.ResourceFind(type, out uint block) ? access.World.Heap.ValuesOf(block, type, 1) : Array.Empty<byte>();

    public readonly void Forget(ComponentType type)
    {
        if (type.Number < _byNumber.Length)
        {
            _byNumber[type.Number] = null;
        }
    }
}

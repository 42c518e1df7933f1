namespace Ferrecs.Engine;

/// <summary>The core's bits that switch off one world's components, for reading without a call.</summary>
internal struct EnabledBits()
{
    private ulong[]?[] _byToken = [];

    public static bool IsEnabled<T>(Entity entity)
    {
        WorldCore world = WorldSlots.OfLiving(entity);
        world.CheckAccess(ComponentType<T>.Instance, writes: false);
        return ColumnCache<T>.Has(entity)
            ? !world.Heap.Enabled.Of(ComponentType<T>.Instance).IsOff(entity)
            : throw Errors.Missing(entity, ComponentType<T>.Instance, default);
    }

    public static void Set(Entity entity, ComponentType type, bool enabled)
    {
        WorldCore world = WorldSlots.Of(entity);
        world.CheckAccess(type, writes: true);
        using WorldAccess access = world.Enter();
        // The notice of the type's first bits must need no memory.
        Arrays.Reach(ref world.Heap.Enabled._byToken, (int)type.Token);
        access.Switch(entity, type, enabled);
    }

    public readonly TypeBits Of(ComponentType type)
    {
        ulong[]?[] all = _byToken;
        return new TypeBits(type.Token < all.Length ? all[type.Token] : null);
    }

    public void Move(int token, ulong[] bits) => Arrays.Reach(ref _byToken, token) = bits;
}

/// <summary>One type's bits, by entity index.</summary>
internal readonly struct TypeBits(ulong[]? bits)
{
    /// <summary>False if no component of the type has ever been switched off.</summary>
    public bool AnyOff => bits is not null;

    public bool IsOff(Entity entity) =>
        entity.Index >> 6 < bits?.Length && (bits[entity.Index >> 6] >> entity.Index & 1) != 0;
}

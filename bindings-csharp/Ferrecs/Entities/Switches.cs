using Ferrecs.Components;
using Ferrecs.Interop;
using Ferrecs.Storage;
using Ferrecs.Worlds;

namespace Ferrecs.Entities;

/// <summary>The core's bits that switch off one world's components, for reading without a call.</summary>
internal sealed class Switches
{
    private ulong[]?[] _byToken = [];

    public static bool IsEnabled<T>(Entity entity)
    {
        WorldCore world = WorldSlots.OfLiving(entity);
        world.CheckAccess(ComponentType<T>.Instance, writes: false);
        return entity.Has<T>(default(Match))
            ? !world.Switches.Of(ComponentType<T>.Instance).IsOff(entity)
            : throw Errors.Missing(entity, ComponentType<T>.Instance, default);
    }

    public static void Set(Entity entity, ComponentType type, bool enabled)
    {
        WorldCore world = WorldSlots.Of(entity);
        world.CheckAccess(type, writes: true);
        world.Call((world.Switches, entity, type.Token, enabled), static (handle, call) =>
        {
            // The notice of the type's first bits must need no memory.
            Arrays.Reach(ref call.Switches._byToken, (int)call.Token);
            return Native.ferrecs_switch(handle, call.entity.ToRaw(), call.Token, call.enabled ? 1u : 0u);
        });
    }

    public SwitchBits Of(ComponentType type)
    {
        ulong[]?[] all = _byToken;
        return new SwitchBits(type.Token < all.Length ? all[type.Token] : null);
    }

    public void Move(uint token, ulong[] bits) => Arrays.Reach(ref _byToken, (int)token) = bits;
}

/// <summary>One type's bits, by entity index.</summary>
internal readonly struct SwitchBits(ulong[]? bits)
{
    /// <summary>False if no component of the type has ever been switched off.</summary>
    public bool AnyOff => bits is not null;

    public bool IsOff(Entity entity) => entity.Index >> 6 < bits?.Length && (bits[entity.Index >> 6] >> entity.Index & 1) != 0;
}

using System.Runtime.CompilerServices;

namespace Ferrecs.Engine;

internal abstract partial class ComponentType
{
    /// <summary>An array that holds the entity's component alone, or null if it has none.</summary>
    public abstract Array? Fetch(Entity entity, Match match);

    /// <summary>An array that holds the world's resource alone, or null if it has none.</summary>
    public abstract Array? FetchResource(WorldCore world);
}

internal sealed partial class ComponentType<T>
{
    public override Array? Fetch(Entity entity, Match match) =>
        entity.TryRead(out T? value, match) ? new[] { value } : null;

    public override Array? FetchResource(WorldCore world) =>
        Resources.Of(world).BoxAt(Number) is StrongBox<T> box ? new[] { box.Value } : null;
}

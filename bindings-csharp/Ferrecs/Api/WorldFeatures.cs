namespace Ferrecs.Api;

/// <summary>The state that this layer keeps in a world.</summary>
internal static class WorldFeatures
{
    public static AspectList Aspects(this WorldCore world) => world.Features.Of<AspectList>();

    public static QueryCache Queries(this WorldCore world) => world.Features.Of<QueryCache>();

    public static LoopBuffers Buffers(this WorldAccess access) => access.World.Features.Of<LoopBuffers>();
}

using Ferrecs.Interop;
using Ferrecs.Reflection;
using Ferrecs.Worlds;

namespace Ferrecs.Scenes;

/// <summary>Has the core write a scene.</summary>
internal static class Saving
{
    public static string ToText(WorldCore world, Entity[]? roots)
    {
        using OwnedBytes text = ToBytes(world, roots);
        return text.ToText();
    }

    /// <summary>A scene of some entities or, given none, of the world.</summary>
    public static unsafe OwnedBytes ToBytes(WorldCore world, Entity[]? roots)
    {
        world.RefuseIfDisposed();
        nint schemas = SchemaTable.Sync();
        using var host = new WorldHost(world);
        OwnedBytes text = default;
        Outcome? failure;
        using (world.Enter())
        {
            fixed (Entity* first = roots)
            {
                uint count = (uint)(roots?.Length ?? -1);
                failure = host.OutcomeOf(Native.ferrecs_scene_save(world.Handle, schemas, host.Calls, (nint)first, count, (nint)(&text)), "Saving");
            }
        }

        failure?.Throw(world);
        return text;
    }
}

using System.Runtime.InteropServices;
using Ferrecs;

internal static class Game
{
    [UnmanagedCallersOnly(EntryPoint = "play")]
    private static int Play()
    {
        using var world = new World();
        world.Template().Add(1f).Spawn(1000);
        return world.Count;
    }
}

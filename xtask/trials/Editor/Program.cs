// Loads a game, runs it and unloads it, several times, in the way that Godot's editor does.
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

for (int round = int.Parse(args[1]); round > 0; round--)
{
    WeakReference context = RunAndUnload(args[0]);
    for (int attempt = 0; context.IsAlive; attempt++)
    {
        if (attempt == 200)
        {
            Console.Error.WriteLine("Something keeps the game's load context alive.");
            return 1;
        }

        GC.Collect();
        GC.WaitForPendingFinalizers();
        Thread.Sleep(10);
    }

    Console.WriteLine("Unloaded.");
}

return 0;

// A frame of its own, so that no local outlives the call.
[MethodImpl(MethodImplOptions.NoInlining)]
static WeakReference RunAndUnload(string path)
{
    var context = new GameContext(path);
    context.LoadFromMemory(path).EntryPoint!.Invoke(null, [new[] { "--leave-running" }]);
    context.Unload();
    return new WeakReference(context, trackResurrection: true);
}

/// <summary>Loads assemblies from memory, so that they have no location, and finds libraries by deps.json.</summary>
internal sealed class GameContext(string game) : AssemblyLoadContext(isCollectible: true)
{
    private readonly AssemblyDependencyResolver _resolver = new(game);

    public Assembly LoadFromMemory(string path) => LoadFromStream(new MemoryStream(File.ReadAllBytes(path)));

    protected override Assembly? Load(AssemblyName name) =>
        _resolver.ResolveAssemblyToPath(name) is { } path ? LoadFromMemory(path) : null;

    protected override IntPtr LoadUnmanagedDll(string name) =>
        _resolver.ResolveUnmanagedDllToPath(name) is { } path ? LoadUnmanagedDllFromPath(path) : IntPtr.Zero;
}

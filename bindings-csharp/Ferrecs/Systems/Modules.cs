using Ferrecs.Interop;
using Ferrecs.Worlds;

namespace Ferrecs.Systems;

/// <summary>The modules that one world has imported.</summary>
internal sealed class Modules(WorldCore world)
{
    private readonly Dictionary<uint, ModuleHandle> _handles = [];
    private readonly List<IWorldModule> _imported = [];

    /// <summary>The newest first, so that a module goes before those that it imported.</summary>
    public IEnumerable<IDisposable> Disposables => _imported.OfType<IDisposable>().Reverse();

    public unsafe ModuleHandle Import(IWorldModule module)
    {
        world.RefuseInJob("Importing a module");
        uint id, isNew;
        Outcome? failure;
        using (world.Enter())
        {
            failure = Outcome.Of(Native.ferrecs_import_begin(world.Handle, (ulong)module.GetType().TypeHandle.Value, (nint)(&id), (nint)(&isNew)));
        }

        if (failure is not null)
        {
            throw new InvalidOperationException($"Importing {module.GetType().Name} closes a cycle. {failure.ToException(world).Message}");
        }

        if (isNew == 0)
        {
            return _handles[id];
        }

        bool succeeded = false;
        try
        {
            module.Import(world.Facade);
            succeeded = true;
        }
        finally
        {
            End(succeeded);
        }

        _imported.Add(module);
        return _handles[id] = new ModuleHandle(world, id);
    }

    private unsafe void End(bool succeeded)
    {
        uint[] members;
        using (world.Enter())
        {
            uint count;
            members = new ReadOnlySpan<uint>((void*)Native.ferrecs_import_end(world.Handle, succeeded ? 1u : 0u, (nint)(&count)), (int)count).ToArray();
        }

        for (int n = 1; n < members.Length && !world.IsDisposed; n++)
        {
            IDisposable? member = n <= members[0] ? world.Scheduler!.HandleOf(members[n]) : world.Observers![members[n]];
            member?.Dispose();
        }
    }
}

namespace Ferrecs.Systems;

/// <summary>The modules that one world has imported.</summary>
internal sealed class Modules(WorldCore world)
{
    private readonly Dictionary<uint, ModuleHandle> _handles = [];
    private readonly List<IWorldModule> _imported = [];

    /// <summary>The newest first, so that a module goes before those that it imported.</summary>
    public IEnumerable<IDisposable> Disposables => _imported.OfType<IDisposable>().Reverse();

    public ModuleHandle Import(IWorldModule module)
    {
        world.RefuseInJob("Importing a module");
        uint id;
        bool isNew;
        Failure? failure;
        using (WorldAccess access = world.Enter())
        {
            access.ImportBegin((ulong)module.GetType().TypeHandle.Value, out id, out isNew);
            failure = access.PostponeFlush();
        }

        if (failure is not null)
        {
            throw new InvalidOperationException(
                $"Importing {module.GetType().Name} closes a cycle. {failure.ToException().Message}");
        }

        if (!isNew)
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

    private void End(bool succeeded)
    {
        List<IDisposable?> members = [];
        using (WorldAccess access = world.Enter())
        {
            ReadOnlySpan<uint> ids = access.ImportEnd(succeeded);
            for (int n = 1; n < ids.Length && !world.IsDisposed; n++)
            {
                members.Add(
                    n <= ids[0] ? Scheduler.Of(world).HandleOf(ids[n]) : world.Observers.Find(access, ids[n]).Handle);
            }
        }

        members.ForEach(static member => member?.Dispose());
    }
}

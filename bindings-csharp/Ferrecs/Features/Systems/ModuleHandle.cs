namespace Ferrecs;

/// <summary>
/// A set of systems, observers and data that a world imports once. One that is <see cref="IDisposable"/> is disposed
/// with the world.
/// </summary>
public interface IWorldModule
{
    /// <summary>
    /// Registers what the module consists of. If it throws, its systems and observers are removed, and it may be
    /// imported again.
    /// </summary>
    void Import(World world);
}

/// <summary>An imported module.</summary>
public sealed class ModuleHandle
{
    private readonly WorldCore _world;
    private readonly uint _id;

    internal ModuleHandle(WorldCore world, uint id) => (_world, _id) = (world, id);

    /// <summary>
    /// Gates the module's own systems and observers, without touching their flags, nested modules or data.
    /// </summary>
    public bool Enabled
    {
        get;
        set
        {
            using WorldAccess access = _world.EnterToChange("Changing the schedule");
            access.ModuleEnable(_id, value);
            field = value;
        }
    } = true;
}

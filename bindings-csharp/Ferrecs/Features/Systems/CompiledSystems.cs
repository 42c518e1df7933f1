using System.ComponentModel;

namespace Ferrecs.Generated;

/// <summary>Gives systems their vector programs. Only the source generator's code uses this.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public static class CompiledSystems
{
    /// <summary>Lets a system that was just registered run the program of its lambda, and returns it.</summary>
    public static SystemHandle Attach(SystemHandle system, CompiledLoop loop)
    {
        ArgumentNullException.ThrowIfNull(system);
        system.Code.Compiled = loop;
        return system;
    }
}

using System.ComponentModel;
using System.Runtime.CompilerServices;

namespace Ferrecs.Generated;

/// <summary>Gives systems their compiled loops. Only the source generator's code uses this.</summary>
[EditorBrowsable(EditorBrowsableState.Never)]
public static class CompiledSystems
{
    /// <summary>Lets a system that was just registered run what its lambda is compiled to, and returns it.</summary>
    /// <remarks>The uniform of a system's inlined loop is its handle.</remarks>
    public static SystemHandle Attach(SystemHandle system, CompiledLoop loop)
    {
        ArgumentNullException.ThrowIfNull(system);
        system.Code.Compiled = loop;
        return system;
    }

    /// <summary>What a system's lambda is told for one row.</summary>
    /// <exception cref="ArgumentException">The rows are not of the system's world.</exception>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static SystemContext ContextOf(SystemHandle system, RowEntities entities, int row)
    {
        if (system?.Code.World != entities.World)
        {
            ThrowForeignRows();
        }

        return new SystemContext(system!.Code, in entities.Handles[row]);
    }

    private static void ThrowForeignRows() =>
        throw new ArgumentException("The rows are not of the system's world. Pass the system that visits them.");
}

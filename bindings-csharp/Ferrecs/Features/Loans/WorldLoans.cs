using Ferrecs.Loans;

namespace Ferrecs;

public partial class World
{
    /// <summary>
    /// This world as a <c>ferrecs_world *</c>, for C and C++ code that calls the same native library through
    /// <c>ferrecs.h</c>.
    /// </summary>
    /// <remarks>
    /// C finds the component types that hold no references by name. It can iterate them and change entities, and
    /// observers fire as usual. Systems, observers, resources and saving stay with C#. The handle needs no freeing, and
    /// once the world is disposed every call with it fails.
    /// </remarks>
    /// <exception cref="ObjectDisposedException">The world is disposed.</exception>
    public nint NativeHandle => Lender.HandleOf(Core);
}

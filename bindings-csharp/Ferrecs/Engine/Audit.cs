using System.Text;

namespace Ferrecs.Engine;

/// <summary>The check of a world's invariants, which tests make between calls.</summary>
internal static class Audit
{
    /// <summary>Describes the first broken invariant, or gives null.</summary>
    public static string? Of(World facade)
    {
        WorldCore world = facade.Core;
        Span<byte> text = stackalloc byte[512];
        using WorldAccess access = world.Enter();
        return access.Audit(text) is > 0 and int length ? Encoding.UTF8.GetString(text[..length])
            : world.Locks.Runners < 0 || (world.Locks.Runners > 0 && !access.IsLocked())
            ? "the running loops are miscounted"
            : null;
    }
}

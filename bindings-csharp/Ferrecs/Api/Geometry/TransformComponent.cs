#pragma warning disable CA1051 // Fields let a caller write one coordinate, as in transform.Position.X += 1.
using System.Numerics;

namespace Ferrecs.Spatial;

/// <summary>
/// A place in a plane. Spatial filters read its <see cref="Position"/> unless <see cref="World.UsePosition{T}"/> names
/// another.
/// </summary>
/// <remarks>
/// It is a class, so each scan first gathers the positions. A struct position is tested in place, several times faster.
/// </remarks>
public sealed class TransformComponent
{
    /// <summary>The position, in world space.</summary>
    public Vector2 Position;

    /// <summary>The rotation. Spatial filters ignore it.</summary>
    public float Rotation;

    /// <summary>The scale, which starts at (1, 1). Spatial filters ignore it.</summary>
    public Vector2 Scale = Vector2.One;
}

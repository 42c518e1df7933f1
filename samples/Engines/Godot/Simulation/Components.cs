using System.Runtime.InteropServices;
using Ferrecs;
using Godot;

namespace Fireflies;

[Reflect("Position")]
internal record struct Position(Vector2 Value);

[Reflect("Velocity")]
internal record struct Velocity(Vector2 Value);

/// <summary>Releases so many fireflies as its entity's children, once.</summary>
[Reflect("Hive")]
internal record struct Hive(int Count, Color Color);

/// <summary>A resource with the path of the level that follows.</summary>
[Reflect("Level")]
internal record struct Level(string Next);

/// <summary>One instance as a 2D MultiMesh with colours stores it: two rows of a transform, then the colour.</summary>
[Reflect("Instance")]
[StructLayout(LayoutKind.Sequential)]
internal record struct Instance(Vector4 RowX, Vector4 RowY, Color Color)
{
    public const int Floats = 12;

    public readonly Vector2 Origin => new(RowX.W, RowY.W);

    public static Instance Of(Transform2D at, Color color) =>
        new(new(at.X.X, at.Y.X, 0, at.Origin.X), new(at.X.Y, at.Y.Y, 0, at.Origin.Y), color);
}

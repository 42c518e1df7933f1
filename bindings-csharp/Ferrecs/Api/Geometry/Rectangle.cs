namespace Ferrecs.Spatial;

/// <summary>
/// The bounds from (<paramref name="X"/>, <paramref name="Y"/>) to (X + Width, Y + Height), all edges included.
/// </summary>
/// <param name="X">The least first coordinate.</param>
/// <param name="Y">The least second coordinate.</param>
/// <param name="Width">The extent along the first axis. If it is negative, the bounds hold nothing.</param>
/// <param name="Height">The extent along the second axis. If it is negative, the bounds hold nothing.</param>
public readonly record struct Rectangle(float X, float Y, float Width, float Height);

using System.Numerics;

namespace Boids;

/// <summary>Where a boid is. The spatial index reads it.</summary>
internal record struct Position(Vector2 Value);

/// <summary>How far a boid flies in a second.</summary>
internal record struct Velocity(Vector2 Value);

/// <summary>
/// How the velocity should change. It is a component of its own, so that steering writes nothing that neighbours read.
/// </summary>
internal record struct Steering(Vector2 Value);

using System.Numerics;

namespace Particles;

/// <summary>Where a particle is, in metres. The ground is at Y = 0.</summary>
internal record struct Position(Vector3 Value);

/// <summary>How fast a particle moves, in metres per second.</summary>
internal record struct Velocity(Vector3 Value);

/// <summary>How long a particle has left.</summary>
internal record struct Lifetime(float Seconds);

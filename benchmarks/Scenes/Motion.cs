using System.Runtime.CompilerServices;

namespace Ferrecs.Benchmarks;

/// <summary>The arithmetic that every contestant does per entity, and the plain loops around it.</summary>
internal static class Motion
{
    /// <summary>The time step.</summary>
    public const float Dt = 1f / 64;

    /// <summary><c>position += velocity * dt</c>.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Drift(ref Position position, ref Velocity velocity, float dt)
    {
        position.X += velocity.X * dt;
        position.Y += velocity.Y * dt;
        position.Z += velocity.Z * dt;
    }

    /// <summary><c>velocity -= position * dt</c>. In turns with <c>Drift</c> it keeps values bounded.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Pull(ref Position position, ref Velocity velocity, float dt)
    {
        velocity.X -= position.X * dt;
        velocity.Y -= position.Y * dt;
        velocity.Z -= position.Z * dt;
    }

    /// <summary>The plain loop around <c>Drift</c>, with no bounds checks in it.</summary>
    public static void DriftAll(Span<Position> positions, Span<Velocity> velocities, float dt)
    {
        velocities = velocities[..positions.Length];
        for (int row = 0; row < positions.Length; row++)
        {
            Drift(ref positions[row], ref velocities[row], dt);
        }
    }

    /// <summary>The plain loop around <c>Pull</c>, with no bounds checks in it.</summary>
    public static void PullAll(Span<Position> positions, Span<Velocity> velocities, float dt)
    {
        velocities = velocities[..positions.Length];
        for (int row = 0; row < positions.Length; row++)
        {
            Pull(ref positions[row], ref velocities[row], dt);
        }
    }
}

/// <summary><see cref="Motion.Drift"/> as a struct action.</summary>
internal readonly struct DriftAction : IAction<Position, Velocity>
#if PEERS
    , Frent.Systems.IAction<Position, Velocity>
#endif
{
    /// <inheritdoc/>
    public void Run(ref Position position, ref Velocity velocity) =>
        Motion.Drift(ref position, ref velocity, Motion.Dt);
}

using System.Numerics;
using System.Runtime.CompilerServices;

namespace Ferrecs.Benchmarks;

/// <summary>What loops in games do to one entity. <c>rust/loops.rs</c> has the same bodies.</summary>
internal static class Bodies
{
    private const float Dt = 1f / 60;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Bounce(ref Vector3 position, ref Vector3 velocity)
    {
        velocity += (new Vector3(0, -9.81f, 0) - velocity * (velocity.Length() * 0.02f)) * Dt;
        position += velocity * Dt;
        if (position.Y < 0 && velocity.Y < 0)
        {
            velocity.Y = 1 - velocity.Y;
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Steer(ref Vector3 position, ref Vector3 velocity)
    {
        velocity += Vector3.Normalize(new Vector3(5, 5, 5) - position) * (20 * Dt);
        float speed = velocity.Length();
        if (speed > 8)
        {
            velocity *= 8 / speed;
        }

        position += velocity * Dt;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Cool(ref float left, ref int shots)
    {
        left -= Dt;
        if (left <= 0)
        {
            left += 0.25f;
            shots++;
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Regenerate(ref float health, ref float rate)
    {
        if (health > 0)
        {
            health = MathF.Min(health + rate * Dt, 100);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Wrap(ref Vector2 position, ref Vector2 velocity)
    {
        position += velocity * Dt;
        position.X = position.X > 10 ? position.X - 20 : position.X < -10 ? position.X + 20 : position.X;
        position.Y = position.Y > 10 ? position.Y - 20 : position.Y < -10 ? position.Y + 20 : position.Y;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Spring(ref Vector3 position, ref Vector3 velocity)
    {
        velocity += ((Vector3.One - position) * 40 - velocity * 0.001f) * Dt;
        position += velocity * Dt;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Fade(ref float time, ref float alpha)
    {
        time = time > 10 ? -10 : time + Dt;
        float t = Math.Clamp(MathF.Abs(time) / 8, 0, 1);
        alpha = t * t * (3 - 2 * t);
    }

    /// <summary>The call stands for a despawn, which would leave fewer rows for each run.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Expire(ref float left, ref int lives)
    {
        left -= 0.02f;
        if (left < -10)
        {
            left += 20;
            Interlocked.Increment(ref lives);
        }
    }
}

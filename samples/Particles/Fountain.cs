using System.Numerics;
using Ferrecs;

namespace Particles;

/// <summary>A fountain whose particles fly, bounce, expire and are replaced. Its steps make one frame.</summary>
internal sealed class Fountain : IDisposable
{
    private const float FrameSeconds = 1f / 60;
    private const float LongestLife = 4;
    private const float Gravity = 9.81f;
    private const float Drag = 0.02f;
    private const float Bounciness = 0.6f;

    private static readonly ComponentAction<Position, Velocity> s_fly = static (ref p, ref v) => Fly(ref p, ref v);

    private readonly int _size;
    private readonly World _world;
    private readonly Stream<Position, Velocity> _moving;
    private readonly Stream<Lifetime> _ageing;
    private uint _random = 1;

    /// <summary>Spawns <paramref name="size"/> particles in a world with that many threads.</summary>
    public Fountain(int size, int threads)
    {
        _size = size;
        _world = new World(size) { ThreadCount = threads };
        _moving = _world.Stream<Position, Velocity>();
        _ageing = _world.Stream<Lifetime>();
        Respawn();
        Replaced = 0;
    }

    /// <summary>How many particles have expired and been replaced.</summary>
    public long Replaced { get; private set; }

    /// <summary>Whether the particles fly by a delegate, as they would if lambdas were not compiled.</summary>
    public bool UsesDelegate { get; init; }

    /// <summary>A job spreads the rows over the world's threads, and its lambda is compiled to vector code.</summary>
    public void Move()
    {
        if (UsesDelegate)
        {
            _moving.Job(s_fly);
        }
        else
        {
            _moving.Job([RequireVectorized] static (ref position, ref velocity) => Fly(ref position, ref velocity));
        }
    }

    /// <summary>A loop ages the particles. Its despawns are deferred, and applied when it ends.</summary>
    public void Expire() => _ageing.For(static (in particle, ref lifetime) =>
    {
        lifetime.Seconds -= FrameSeconds;
        if (lifetime.Seconds <= 0)
        {
            particle.Despawn();
        }
    });

    /// <summary>New particles leave the nozzle until the fountain is full again.</summary>
    public void Respawn()
    {
        for (int missing = _size - _world.Count; missing > 0; missing--)
        {
            var velocity = new Vector3(Between(-3, 3), Between(6, 14), Between(-3, 3));
            _world.SpawnWith(new Position(Vector3.Zero), new Velocity(velocity), new Lifetime(Between(0, LongestLife)));
            Replaced++;
        }
    }

    /// <summary>A hash of every particle's exact position, in row order.</summary>
    public ulong Checksum()
    {
        ulong hash = 0xcbf29ce484222325;
        foreach (var (_, position, _) in _moving)
        {
            for (int axis = 0; axis < 3; axis++)
            {
                hash = (hash ^ BitConverter.SingleToUInt32Bits(position.Value[axis])) * 0x100000001b3;
            }
        }

        return hash;
    }

    /// <inheritdoc/>
    public void Dispose() => _world.Dispose();

    /// <summary>A move, then gravity, drag and a bounce.</summary>
    private static void Fly(ref Position position, ref Velocity velocity)
    {
        position.Value += velocity.Value * FrameSeconds;
        Vector3 acceleration = new Vector3(0, -Gravity, 0) - velocity.Value * (velocity.Value.Length() * Drag);
        velocity.Value += acceleration * FrameSeconds;
        if (position.Value.Y < 0 && velocity.Value.Y < 0)
        {
            velocity.Value *= new Vector3(1, -Bounciness, 1);
        }
    }

    /// <summary>A linear congruential generator, so that the Rust sample can draw the same numbers.</summary>
    private float Between(float low, float high)
    {
        _random = _random * 1_664_525 + 1_013_904_223;
        return low + (high - low) * ((float)(_random >> 8) / (1 << 24));
    }
}

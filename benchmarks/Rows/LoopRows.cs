using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Ferrecs.Benchmarks;

/// <summary>
/// Bodies from games as plain lambdas, which are compiled to vector programs, against loops over arrays.
/// </summary>
internal sealed class LoopRows : IRowGroup
{
    private const float Dt = 1f / 60;

    /// <inheritdoc/>
    public Row[] Rows =>
    [
        RowOf("bounce", "gravity, drag, a move and a bounce"),
        RowOf("steer", "steer to a goal, limit the speed, and move"),
        RowOf("cooldown", "count down, and fire when ready"),
        RowOf("regenerate", "heal the living up to a limit"),
        RowOf("wrap", "move, and wrap at the edges"),
        RowOf("spring", "a damped spring"),
        RowOf("fade", "an eased fade in and out"),
        RowOf("expire", "age, and count the one in 1,000 that expires"),
    ];

    private static Row RowOf(string name, string description) =>
        new($"loop/{name}", description, Row.IterationCounts, new Target(0.33, Contestant.Arrays, Count: 100_000));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Bounce(ref Vector3 position, ref Vector3 velocity)
    {
        velocity += (new Vector3(0, -9.81f, 0) - velocity * (velocity.Length() * 0.02f)) * Dt;
        position += velocity * Dt;
        if (position.Y < 0 && velocity.Y < 0)
        {
            velocity.Y = 1 - velocity.Y;
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Steer(ref Vector3 position, ref Vector3 velocity)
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
    private static void Cool(ref float left, ref int shots)
    {
        left -= Dt;
        if (left <= 0)
        {
            left += 0.25f;
            shots++;
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Regenerate(ref float health, ref float rate)
    {
        if (health > 0)
        {
            health = MathF.Min(health + rate * Dt, 100);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Wrap(ref Vector2 position, ref Vector2 velocity)
    {
        position += velocity * Dt;
        position.X = position.X > 10 ? position.X - 20 : position.X < -10 ? position.X + 20 : position.X;
        position.Y = position.Y > 10 ? position.Y - 20 : position.Y < -10 ? position.Y + 20 : position.Y;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Spring(ref Vector3 position, ref Vector3 velocity)
    {
        velocity += ((Vector3.One - position) * 40 - velocity * 0.001f) * Dt;
        position += velocity * Dt;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Fade(ref float time, ref float alpha)
    {
        time = time > 10 ? -10 : time + Dt;
        float t = Math.Clamp(MathF.Abs(time) / 8, 0, 1);
        alpha = t * t * (3 - 2 * t);
    }

    /// <summary>The call stands for a despawn, which would leave fewer rows for each run.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Expire(ref float left, ref int lives)
    {
        left -= 0.02f;
        if (left < -10)
        {
            left += 20;
            Interlocked.Increment(ref lives);
        }
    }

    [Entry("loop/bounce", Contestant.Ferrecs)]
    private static Trial FerrecsBounce(int count) => new Pairs<Vector3, Vector3>(count).InWorld(static stream =>
        stream.For(static (ref a, ref b) => Bounce(ref a.Value, ref b.Value)));

    [Entry("loop/bounce", Contestant.Arrays)]
    private static Trial ArraysBounce(int count) => new Pairs<Vector3, Vector3>(count).InArrays(static (a, b) =>
    {
        for (int row = 0; row < a.Length; row++)
        {
            Bounce(ref a[row], ref b[row]);
        }
    });

    [Entry("loop/steer", Contestant.Ferrecs)]
    private static Trial FerrecsSteer(int count) => new Pairs<Vector3, Vector3>(count).InWorld(static stream =>
        stream.For(static (ref a, ref b) => Steer(ref a.Value, ref b.Value)));

    [Entry("loop/steer", Contestant.Arrays)]
    private static Trial ArraysSteer(int count) => new Pairs<Vector3, Vector3>(count).InArrays(static (a, b) =>
    {
        for (int row = 0; row < a.Length; row++)
        {
            Steer(ref a[row], ref b[row]);
        }
    });

    [Entry("loop/cooldown", Contestant.Ferrecs)]
    private static Trial FerrecsCool(int count) => new Pairs<float, int>(count).InWorld(static stream =>
        stream.For(static (ref a, ref b) => Cool(ref a.Value, ref b.Value)));

    [Entry("loop/cooldown", Contestant.Arrays)]
    private static Trial ArraysCool(int count) => new Pairs<float, int>(count).InArrays(static (a, b) =>
    {
        for (int row = 0; row < a.Length; row++)
        {
            Cool(ref a[row], ref b[row]);
        }
    });

    [Entry("loop/regenerate", Contestant.Ferrecs)]
    private static Trial FerrecsRegenerate(int count) => new Pairs<float, float>(count).InWorld(static stream =>
        stream.For(static (ref a, ref b) => Regenerate(ref a.Value, ref b.Value)));

    [Entry("loop/regenerate", Contestant.Arrays)]
    private static Trial ArraysRegenerate(int count) => new Pairs<float, float>(count).InArrays(static (a, b) =>
    {
        for (int row = 0; row < a.Length; row++)
        {
            Regenerate(ref a[row], ref b[row]);
        }
    });

    [Entry("loop/wrap", Contestant.Ferrecs)]
    private static Trial FerrecsWrap(int count) => new Pairs<Vector2, Vector2>(count).InWorld(static stream =>
        stream.For(static (ref a, ref b) => Wrap(ref a.Value, ref b.Value)));

    [Entry("loop/wrap", Contestant.Arrays)]
    private static Trial ArraysWrap(int count) => new Pairs<Vector2, Vector2>(count).InArrays(static (a, b) =>
    {
        for (int row = 0; row < a.Length; row++)
        {
            Wrap(ref a[row], ref b[row]);
        }
    });

    [Entry("loop/spring", Contestant.Ferrecs)]
    private static Trial FerrecsSpring(int count) => new Pairs<Vector3, Vector3>(count).InWorld(static stream =>
        stream.For(static (ref a, ref b) => Spring(ref a.Value, ref b.Value)));

    [Entry("loop/spring", Contestant.Arrays)]
    private static Trial ArraysSpring(int count) => new Pairs<Vector3, Vector3>(count).InArrays(static (a, b) =>
    {
        for (int row = 0; row < a.Length; row++)
        {
            Spring(ref a[row], ref b[row]);
        }
    });

    [Entry("loop/fade", Contestant.Ferrecs)]
    private static Trial FerrecsFade(int count) => new Pairs<float, float>(count).InWorld(static stream =>
        stream.For(static (ref a, ref b) => Fade(ref a.Value, ref b.Value)));

    [Entry("loop/fade", Contestant.Arrays)]
    private static Trial ArraysFade(int count) => new Pairs<float, float>(count).InArrays(static (a, b) =>
    {
        for (int row = 0; row < a.Length; row++)
        {
            Fade(ref a[row], ref b[row]);
        }
    });

    [Entry("loop/expire", Contestant.Ferrecs)]
    private static Trial FerrecsExpire(int count) => new Pairs<float, int>(count).InWorld(static stream =>
        stream.For(static (ref a, ref b) => Expire(ref a.Value, ref b.Value)));

    [Entry("loop/expire", Contestant.Arrays)]
    private static Trial ArraysExpire(int count) => new Pairs<float, int>(count).InArrays(static (a, b) =>
    {
        for (int row = 0; row < a.Length; row++)
        {
            Expire(ref a[row], ref b[row]);
        }
    });

    private struct First<T>
    {
        public T Value;
    }

    private struct Second<T>
    {
        public T Value;
    }

    /// <summary>Rows of two values, whose words start as the same floats from -10 to 10 for each contestant.</summary>
    private sealed class Pairs<A, B>(int count) : IScene where A : unmanaged where B : unmanaged
    {
        private readonly A[] _first = Filled<A>(count, seed: 1);
        private readonly B[] _second = Filled<B>(count, seed: 2);
        private World? _world;

        public Trial InArrays(Action<A[], B[]> loop) => new(this, () => loop(_first, _second));

        public Trial InWorld(Action<Stream<First<A>, Second<B>>> loop)
        {
            _world = new World(count);
            for (int row = 0; row < count; row++)
            {
                _world.SpawnWith(new First<A> { Value = _first[row] }, new Second<B> { Value = _second[row] });
            }

            Stream<First<A>, Second<B>> stream = _world.Stream<First<A>, Second<B>>();
            return new Trial(this, () => loop(stream));
        }

        public long Checksum() => _world is null
            ? _first.Sum(Digest) + _second.Sum(Digest)
            : _world.Stream<First<A>, Second<B>>().Sum(row => Digest(row.Item2.Value) + Digest(row.Item3.Value));

        public void Dispose() => _world?.Dispose();

        private static long Digest<T>(T value) where T : unmanaged =>
            MemoryMarshal.Cast<T, int>(new ReadOnlySpan<T>(in value)).ToArray().Sum(word => (long)word);

        private static T[] Filled<T>(int count, int seed) where T : unmanaged
        {
            (T[] values, Random random) = (new T[count], new Random(seed));
            foreach (ref float word in MemoryMarshal.Cast<T, float>(values.AsSpan()))
            {
                word = random.NextSingle() * 20 - 10;
            }

            return values;
        }
    }
}

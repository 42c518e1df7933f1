using Ferrecs;
using Stride.Core.Mathematics;

namespace Asteroids;

internal record struct Orbit(float Radius, float Height, float Angle);

internal record struct Rock(float Size, Vector3 Axis, float Spin);

/// <summary>Tumbling asteroids in orbit. Stride's <see cref="Matrix"/> is a component as it is.</summary>
public sealed class Belt : IDisposable
{
    private readonly Stream<Orbit, Rock, Matrix> _asteroids;
    private Matrix[] _matrices = [];

    public Belt(int count)
    {
        var random = new Random(1);
        float Between(float low, float high) => MathUtil.Lerp(low, high, random.NextSingle());

        World.Template().Add(Matrix.Identity).Needs<Orbit>().Needs<Rock>().Spawn(count, _ => (
            new Orbit(Radius: Between(20, 40), Height: Between(-1, 1), Angle: Between(0, MathF.Tau)),
            new Rock(Size: Between(0.05f, 0.3f), Vector3.Normalize(new(Between(-1, 1), 1, Between(-1, 1))), Spin: 0)));
        _asteroids = World.Stream<Orbit, Rock, Matrix>();
    }

    public World World { get; } = new();

    public void Move(float seconds) =>
        _asteroids.Job(seconds, static (float seconds, ref Orbit orbit, ref Rock rock, ref Matrix matrix) =>
        {
            orbit.Angle = (orbit.Angle + seconds * 20 / MathF.Pow(orbit.Radius, 1.5f)) % MathF.Tau;
            rock.Spin = (rock.Spin + seconds * 0.2f / rock.Size) % MathF.Tau;
            (float sin, float cos) = MathF.SinCos(orbit.Angle);
            matrix = Matrix.Scaling(rock.Size) * Matrix.RotationAxis(rock.Axis, rock.Spin);
            matrix.TranslationVector = new Vector3(cos * orbit.Radius, orbit.Height, sin * orbit.Radius);
        });

    /// <summary>Copies each archetype's column into one array, which the next call uses again.</summary>
    public Matrix[] GatherMatrices(out int count)
    {
        if (_matrices.Length < _asteroids.Count)
        {
            _matrices = new Matrix[_asteroids.Count * 3 / 2];
        }

        count = 0;
        foreach (EntityChunk chunk in _asteroids.Chunks())
        {
            chunk.Read<Matrix>().CopyTo(_matrices.AsSpan(count));
            count += chunk.Count;
        }

        return _matrices;
    }

    public void Dispose() => World.Dispose();
}

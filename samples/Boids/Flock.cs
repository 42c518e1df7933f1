using System.Numerics;
using Ferrecs;
using Ferrecs.Spatial;

namespace Boids;

/// <summary>Boids in a square, each of which steers by the neighbours that it finds through a spatial index.</summary>
internal sealed class Flock : IDisposable
{
    private const float Dt = 1 / 30f;
    private const float Sight = 8;
    private const float Speed = 20;
    private const float AreaPerBoid = 25;
    private const int MostNeighbours = 64;

    private readonly World _world = new();
    private readonly SpatialIndex _index;
    private readonly Stream<Position, Velocity, Steering> _boids;

    /// <summary>Scatters boids at random, the same way each time.</summary>
    public Flock(int count)
    {
        Side = MathF.Sqrt(count * AreaPerBoid);
        var random = new Random(1);
        for (int boid = 0; boid < count; boid++)
        {
            (float sin, float cos) = MathF.SinCos(random.NextSingle() * MathF.Tau);
            var position = new Position(new Vector2(random.NextSingle(), random.NextSingle()) * Side);
            _world.SpawnWith(position, new Velocity(new Vector2(cos, sin) * Speed), default(Steering));
        }

        _world.UsePosition<Position>();
        _index = _world.CreateSpatialIndex(cellSize: Sight);
        _boids = _world.Stream<Position, Velocity, Steering>();
    }

    /// <summary>The length of the square's sides.</summary>
    public float Side { get; }

    /// <summary>Plays one frame.</summary>
    public void Step()
    {
        _index.Rebuild();
        _boids.Job(_index, static (index, in boid, ref position, ref velocity, ref steering) =>
            steering.Value = Steer(index, boid.Entity, position.Value, velocity.Value));
        _boids.For(Side, static (side, ref position, ref velocity, ref steering) =>
        {
            Vector2 heading = velocity.Value + steering.Value * Dt;
            velocity.Value = heading == Vector2.Zero ? velocity.Value : Vector2.Normalize(heading) * Speed;
            Vector2 next = position.Value + velocity.Value * Dt;
            position.Value = next - Vector2.Round(next / side, MidpointRounding.ToNegativeInfinity) * side;
        });
    }

    /// <summary>How many boids are in a part of the square.</summary>
    public int CountIn(Rectangle bounds) => _world.Query().WithinBounds(bounds).Count();

    /// <summary>
    /// The mean cosine between the headings of each boid and of the one nearest to a point just ahead of it.
    /// </summary>
    public float Alignment()
    {
        (float sum, int pairs) = (0, 0);
        _world.Query().ForEach((Entity boid, ref Position position, ref Velocity velocity) =>
        {
            Entity ahead = _index.Nearest(position.Value + velocity.Value * (Sight / Speed), Sight);
            if (ahead.Alive && ahead != boid)
            {
                sum += Vector2.Dot(velocity.Value, ahead.Read<Velocity>().Value) / (Speed * Speed);
                pairs++;
            }
        });
        return sum / Math.Max(pairs, 1);
    }

    /// <inheritdoc/>
    public void Dispose()
    {
        _index.Dispose();
        _world.Dispose();
    }

    /// <summary>Draws towards the neighbours, matches their heading, and keeps clear of the closest.</summary>
    private static Vector2 Steer(SpatialIndex index, Entity self, Vector2 position, Vector2 velocity)
    {
        Span<Entity> found = stackalloc Entity[MostNeighbours];
        int total = index.WithinRadius(position, Sight, found);
        (Vector2 towards, Vector2 along, Vector2 away, int count) = (default, default, default, 0);
        foreach (Entity other in found[..Math.Min(total, found.Length)])
        {
            if (other != self)
            {
                Vector2 offset = other.Read<Position>().Value - position;
                towards += offset;
                along += other.Read<Velocity>().Value - velocity;
                away -= offset / (offset.LengthSquared() + 0.01f);
                count++;
            }
        }

        return count == 0 ? Vector2.Zero : (towards * 2 + along * 4) / count + away * 12;
    }
}

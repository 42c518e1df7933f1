using Ferrecs;
using Microsoft.Xna.Framework;

namespace Galaxy;

internal record struct Position(Vector2 Value);

/// <summary>The point on its orbit that a star is drawn towards.</summary>
internal record struct Target(Vector2 Value);

/// <summary>An ellipse by its two half axes, and how far round it the star is.</summary>
internal record struct Orbit(Vector2 Major, Vector2 Minor, float Angle, float Speed);

internal record struct Sprite(Color Color, float Scale);

/// <summary>
/// Stars on ellipses, each turned a little more than the one inside it. Arms appear where they crowd.
/// </summary>
internal static class Stars
{
    public const int Count = 100_000;

    private const float Radius = 520;
    private const float Reach = 90;

    private static readonly Matrix s_view = Matrix.CreateScale(1, 0.52f, 1) * Matrix.CreateRotationZ(-0.24f);

    /// <summary>Scatters the stars over the window, from where they fall into their orbits.</summary>
    public static void Spawn(World world, Vector2 window)
    {
        var random = new Random(1);
        world.Template().Add<Target>().Needs<Position>().Needs<Orbit>().Needs<Sprite>().Spawn(Count, _ =>
        {
            var place = new Vector2(random.NextSingle() - 0.5f, random.NextSingle() - 0.5f) * window;
            float distance = -0.17f * MathF.Log((1 - random.NextSingle()) * (1 - random.NextSingle()));
            return (new Position(place), OrbitAt(distance, random), SpriteAt(distance, random));
        });
    }

    public static void AddSystems(World world)
    {
        Stream<Orbit, Target> orbiting = world.Stream<Orbit, Target>();
        world.AddSystem("Orbit", Phase.Update, (in SystemContext c) =>
            orbiting.Job(c.Time.Delta, static (float seconds, ref Orbit orbit, ref Target target) =>
            {
                orbit.Angle = (orbit.Angle + orbit.Speed * seconds) % MathF.Tau;
                (float sin, float cos) = MathF.SinCos(orbit.Angle);
                target.Value = orbit.Major * cos + orbit.Minor * sin;
            }));

        Stream<Position, Target> following = world.Stream<Position, Target>();
        world.AddSystem("Follow", Phase.Update, (in SystemContext c) =>
            following.Lerp(1 - Math.Exp(-3 * c.Time.Delta)));
    }

    /// <summary>Pushes the stars near a point away from it.</summary>
    public static void Scatter(World world, Vector2 point) =>
        world.Stream<Position>().Job(point, static (Vector2 point, ref Position position) =>
        {
            Vector2 away = position.Value - point;
            position.Value += away * Math.Max(0, 1 - away.Length() / Reach) * 0.5f;
        });

    private static Orbit OrbitAt(float distance, Random random)
    {
        Matrix turn = Matrix.CreateRotationZ(
            distance * 7.5f + (random.NextSingle() + random.NextSingle()) * 0.45f) * s_view;
        Vector2 major = Vector2.Transform(new Vector2(distance * Radius, 0), turn);
        Vector2 minor = Vector2.Transform(new Vector2(0, distance * Radius * 0.72f), turn);
        return new Orbit(major, minor, random.NextSingle() * MathF.Tau, Speed: -0.12f / (0.15f + distance));
    }

    private static Sprite SpriteAt(float distance, Random random)
    {
        Color color = Color.Lerp(new Color(255, 150, 80), new Color(70, 115, 255), Math.Min(distance * 2.8f, 1));
        return random.Next(100) switch
        {
            0 when distance > 0.25f => new Sprite(new Color(255, 90, 170, 170), Scale: 0.14f),
            1 => new Sprite(new Color(Color.Lerp(color, Color.White, 0.6f), 0.9f), Scale: 0.1f),
            < 10 => new Sprite(new Color(color, 0.035f), Scale: 0.6f + 1.2f * distance),
            _ => new Sprite(new Color(color, 0.06f + 0.45f * distance), Scale: 0.1f),
        };
    }
}

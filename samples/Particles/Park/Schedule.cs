using System.Numerics;
using Ferrecs;

namespace Particles.Park;

/// <summary>The park's systems. The explorer can put any value anywhere, so they trust none.</summary>
internal static class Schedule
{
    private const float LongestLife = 4;
    private const float Bounciness = 0.6f;

    /// <summary>Adds the systems to a world that has the <see cref="Scenery"/>.</summary>
    public static void Add(World world)
    {
        Stream<Position, Velocity> flying = world.Stream<Position, Velocity>();
        Stream<Nozzle, Flow, Position> nozzles = world.Stream<Nozzle, Flow, Position>();
        world.AddSystem("Spray", Phase.PreUpdate, nozzles).For(Spray);
        world.AddSystem("Apply forces", Phase.Update, flying).For(ApplyForces);
        world.AddSystem("Move", Phase.Update, (in context) => flying.AddScaled(context.Time.Delta));
        world.AddSystem("Stroll", Phase.Update, world.Stream<Position, Visitor, Pace>())
            .For((in SystemContext context, ref Position position, ref Visitor visitor, in Pace pace) =>
            {
                Vector3 way = visitor.Goal.Alive && visitor.Goal.TryRead(out Position goal)
                    ? goal.Value - position.Value
                    : Vector3.Zero;
                if (way.Length() > 2)
                {
                    position.Value += Vector3.Normalize(way) * (pace.MetresPerSecond * context.Time.Delta);
                }
                else if (nozzles.Count > 0)
                {
                    visitor = new Visitor(nozzles.Query.Random(), visitor.Visits + 1);
                }
            });
        world.AddSystem("Expire", Phase.PostUpdate, world.Stream<Lifetime>()).For(Expire);
    }

    private static void Spray(in SystemContext context, in Nozzle nozzle, ref Flow flow, in Position position)
    {
        int wanted = (int)Math.Clamp(context.World.ReadResource<Playback>().Particles * nozzle.Share, 0, 1e7f);
        int count = nozzle.Open ? Math.Min(wanted - Math.Clamp(flow.Flying, 0, wanted), wanted / 60 + 1) : 0;
        for (int n = 0; n < count; n++, flow.Flying++, flow.Sprayed++)
        {
            float angle = nozzle.Pattern == Pattern.Spiral ? (float)context.Time.Total : Next() * MathF.Tau;
            float spread = Next() * (nozzle.Pattern == Pattern.Column ? 0.1f : 0.5f);
            var velocity = new Vector3(MathF.Cos(angle) * spread, 1, MathF.Sin(angle) * spread) * nozzle.Speed;
            context.World.SpawnWith(position, new Velocity(velocity), new Lifetime(Next() * LongestLife))
                .ChildOf(context.Entity);
        }

        static float Next() => Random.Shared.NextSingle();
    }

    private static void ApplyForces(in SystemContext context, in Position position, ref Velocity velocity)
    {
        ref readonly Weather weather = ref context.World.ReadResource<Weather>();
        Vector3 airflow = velocity.Value - weather.Wind;
        Vector3 acceleration = new Vector3(0, -weather.Gravity, 0) - airflow * (airflow.Length() * weather.Drag);
        velocity.Value += acceleration * context.Time.Delta;
        if (position.Value.Y < 0 && velocity.Value.Y < 0)
        {
            velocity.Value *= new Vector3(1, -Bounciness, 1);
        }
    }

    private static void Expire(in SystemContext context, ref Lifetime lifetime)
    {
        if ((lifetime.Seconds -= context.Time.Delta) > 0)
        {
            return;
        }

        if (context.Entity.Parent is { Alive: true } nozzle && nozzle.Has<Flow>())
        {
            nozzle.Ref<Flow>().Flying--;
        }

        context.Entity.Despawn();
    }
}

using System.Numerics;
using Ferrecs;
using Ferrecs.Spatial;

namespace Tour;

/// <summary>The parts that use SIMD, native threads and the layouts of structs.</summary>
internal static class Loops
{
    /// <summary>Enough rows for a job to share them whatever they cost.</summary>
    private const int Rows = 100_000;

    public static string Kernels()
    {
        using var world = new World { ThreadCount = 3 };
        world.Template().Add(new Position(Vector3.Zero)).Needs<Velocity>()
            .Spawn(Rows, row => new Velocity(new Vector3(row, 1f / (row + 1), -2)));

        world.Stream<Position, Velocity>().AddScaled(0.1f);
        Stream<Position> positions = world.Stream<Position>();
        positions.Clamp(new Position(new(-1)), new Position(new(5000)));

        // The sum's last bits depend on the order of the additions, which must be the same everywhere.
        return $"kernels: {positions.Min().Value} to {positions.Max().Value}, sum {positions.Sum().Value}";
    }

    public static string Jobs()
    {
        using var world = new World { ThreadCount = 3 };
        world.Template().Needs<Health>().Spawn(Rows, row => new Health(row));

        using var buffers = new CommandBufferPool();
        using var workerRan = new ManualResetEventSlim();
        int caller = Environment.CurrentManagedThreadId;
        world.Stream<Health>().Job(buffers, (CommandBufferPool pool, in EntityRef entity, ref Health health) =>
        {
            if (Environment.CurrentManagedThreadId != caller)
            {
                workerRan.Set();
            }
            else if (health.Points == Rows / 2)
            {
                // On a busy machine, the caller could otherwise take every chunk before a worker wakes.
                workerRan.Wait(TimeSpan.FromMinutes(1));
            }

            if (health.Points % 4 == 0)
            {
                pool.Local.Despawn(entity);
            }

            health.Points = 2;
        });
        buffers.PlaybackAll(world);

        return $"jobs: {world.Count} left with {world.Stream<Health>().Sum().Points}, a worker ran: {workerRan.IsSet}";
    }

    public static string ThrowingJob()
    {
        using var world = new World { ThreadCount = 3 };
        world.Template().Add(new Health(1)).Spawn(Rows);
        try
        {
            world.Stream<Health>().Job(static (ref Health _) => throw new TimeoutException("rethrown"));
            return "throwing job: lost";
        }
        catch (AggregateException exception)
        {
            world.Spawn();
            return $"throwing job: {exception.InnerException!.Message}, then {world.Count} entities";
        }
    }

    public static string Spatial()
    {
        using var world = new World();
        world.UsePosition<Body>(nameof(Body.Centre));
        for (int step = 0; step < 100; step++)
        {
            world.SpawnWith(new Body(Mass: step, Centre: new Vector2(step, 0)), new Health(100 - step));
        }

        IReadOnlyList<Entity> weakest = world.Query().With<Health>().WithinRadius(Vector2.Zero, 10)
            .OrderBy(entity => entity.Ref<Health>().Points).Take(3).Execute();
        using SpatialIndex index = world.CreateSpatialIndex(cellSize: 2);
        Entity nearest = index.Nearest(new Vector2(49.8f, 1), maxRadius: 5);

        string points = string.Join(' ', weakest.Select(entity => entity.Ref<Health>().Points));
        return $"spatial: weakest {points}, nearest {nearest.Ref<Body>().Mass}";
    }
}

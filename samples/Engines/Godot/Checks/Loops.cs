using System.Collections.Concurrent;
using Ferrecs;
using Godot;

namespace Fireflies.Checks;

/// <summary>Checks, inside the engine, the loops that need native threads or the source generator.</summary>
internal static class Loops
{
    private const int Rows = 100_000;

    public static void Check()
    {
        using var world = new World { ThreadCount = 2 };
        world.Template().Needs<Position>().Add(new Velocity(Vector2.Right)).Spawn(Rows, Start);

        SystemHandle steer = world.AddSystem("Steer", Phase.Update, world.Stream<Position, Velocity>())
            .For([RequireVectorized] static (in SystemContext c, ref Position p, in Velocity v) =>
                p.Value += (v.Value - p.Value).Normalized() * c.Time.Delta);
        world.Progress(0.25);
        Playthrough.Expect("The loop's tier", LoopTier.Vector, steer.Stats.Tier);

        (int row, int wrong) = (0, 0);
        world.Stream<Position>().For((ref Position p) =>
        {
            Vector2 start = Start(row++).Value;
            wrong += p.Value == start + (Vector2.Right - start).Normalized() * 0.25f ? 0 : 1;
        });
        Playthrough.Expect("Rows that differ from Godot's own arithmetic", 0, wrong);

        // One row waits for a second thread, which on a busy machine could otherwise be too late.
        var threads = new ConcurrentDictionary<int, bool>();
        world.Stream<Position>().Job((ref Position p) =>
        {
            threads[System.Environment.CurrentManagedThreadId] = true;
            if (Mathf.RoundToInt(p.Value.X) == Rows / 2)
            {
                SpinWait.SpinUntil(() => threads.Count > 1, TimeSpan.FromMinutes(1));
            }

            p.Value = Vector2.One;
        });
        Playthrough.Expect(
            "A job's threads and sum", (2, Vector2.One * Rows), (threads.Count, world.Stream<Position>().Sum().Value));
    }

    private static Position Start(int row) => new(new Vector2(row, row % 7));
}

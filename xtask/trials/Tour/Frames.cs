using Ferrecs;

namespace Tour;

/// <summary>The parts that hold on to a game's delegates and objects.</summary>
internal static class Frames
{
    private static World? s_running;

    public static string Systems()
    {
        using World world = NewGame();
        for (int frame = 0; frame < 10; frame++)
        {
            world.Progress(0.25);
        }

        int health = world.Stream<Health>().Max().Points;
        return $"systems: health {health}, speed {world.Stream<Speed>().Max().Value}, {world.Count} entities";
    }

    public static string Observers()
    {
        using var world = new World();
        int bounty = 0;
        world.On((Entity victim, Entity _, in Hit hit) =>
            victim.Write(new Health(victim.Read<Health>().Points - hit.Damage)));
        world.OnRemove((Entity _, Entity _, in Owes debt) => bounty += debt.Coins);
        using ComponentIndex<Health, int> byHealth = world.CreateIndex((Health health) => health.Points);

        world.SpawnWith(new Health(5), new Owes(20)).Emit(new Hit(2));
        byHealth[3][0].Despawn();
        return $"observers: bounty {bounty}";
    }

    /// <summary>Leaves a world in a static field, undisposed, as a game does when an editor unloads it.</summary>
    public static void LeaveRunning()
    {
        s_running = NewGame();
        s_running.OnSet(static (Entity _, Entity _, in Health _) => { });
        s_running.Spawn().Add(new Caption("sign")).Add(Link.With(new Faction("Navy")));
        Tools.LeaveExploring(s_running);
        s_running.Progress(0.25);
    }

    private static World NewGame()
    {
        var world = new World { ThreadCount = 3 };
        world.Template().Add(new Health(100)).Add(new Speed(0)).Spawn(100_000);
        world.Spawn().AddBehavior<Fade>();
        world.Import(new Weather());
        world.AddSystem("Hurry", Phase.Update, world.Stream<Speed>())
            .For(static (in SystemContext _, ref Speed speed) => speed.Value++).Parallel();
        return world;
    }

    private sealed class Weather : IWorldModule
    {
        public void Import(World world)
        {
            world.SetResource(new Wind(3));
            world.AddSystem("Chill", Phase.Update, world.Stream<Health>())
                .For(static (in SystemContext c, ref Health h) => h.Points -= c.World.ReadResource<Wind>().Strength)
                .Reads<Wind>().Parallel();
        }
    }

    private sealed class Fade : Behavior
    {
        private float _seconds;

        public override void Update(FrameTime time)
        {
            if ((_seconds += time.Delta) > 1)
            {
                Entity.Despawn();
            }
        }
    }
}

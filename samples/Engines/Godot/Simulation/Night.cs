using System.Runtime.InteropServices;
using Ferrecs;
using Godot;

namespace Fireflies;

/// <summary>Lanterns and their fireflies. It uses only Godot's maths types, so it runs without the engine.</summary>
internal sealed class Night : IDisposable
{
    private readonly Stream<Instance, Velocity> _fireflies;

    public Night(Func<string, Entity, IEntityNode> instantiate)
    {
        // In an aspect of their own, the instances are one column whatever other components their entities have.
        World.AddAspect("fireflies", typeof(Instance), typeof(Velocity));
        _fireflies = World.Stream<Instance, Velocity>();

        World.AddSystem("Hatch", Phase.Update, World.Stream<Hive, Position>()).For(Hatch);
        World.AddSystem("Fly", Phase.Update, (in SystemContext c) => _fireflies.Job(c.Time.Delta, Fly));
        NodeLinks.AddTo(World, instantiate);
    }

    public World World { get; } = new();

    /// <summary>The column of instances itself, not a copy. Use it before the world changes again.</summary>
    public ReadOnlySpan<float> InstanceBuffer()
    {
        foreach (EntityChunk chunk in _fireflies.Chunks())
        {
            return MemoryMarshal.Cast<Instance, float>(chunk.Read<Instance>());
        }

        return [];
    }

    /// <summary>Replaces every entity with those of a level or a saved game. A bad file changes nothing.</summary>
    public void Load(ReadOnlySpan<byte> json) => World.LoadJson(json, new LoadOptions { Replace = true });

    public void Dispose()
    {
        // Disposing a world fires no observer, so the nodes would stay.
        World.DespawnAll();
        World.Dispose();
    }

    private static void Hatch(in SystemContext c, in Hive hive, in Position home)
    {
        (Vector2 centre, Color color) = (home.Value, hive.Color);
        c.World.Template().ChildOf(c.Entity).Needs<Instance>().Needs<Velocity>().Spawn(hive.Count, _ => (
            Instance.Of(new Transform2D(0, centre + Scatter(160)), color),
            new Velocity(Scatter(120))));
        c.Entity.Remove<Hive>();
    }

    private static void Fly(float seconds, in EntityRef firefly, ref Instance instance, ref Velocity velocity)
    {
        Vector2 lantern = firefly.Parent.Read<Position>().Value;
        velocity.Value += instance.Origin.DirectionTo(lantern) * 90 * seconds;
        var place = new Transform2D(velocity.Value.Angle(), instance.Origin + velocity.Value * seconds);
        instance = Instance.Of(place, instance.Color);
    }

    private static Vector2 Scatter(float radius) =>
        Vector2.FromAngle(Random.Shared.NextSingle() * Mathf.Tau) * Random.Shared.NextSingle() * radius;
}

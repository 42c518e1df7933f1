using System.Numerics;
using Ferrecs;

namespace Particles.Park;

/// <summary>What stands in the park before it opens.</summary>
internal static class Scenery
{
    /// <summary>Spawns the fountains, the visitors and a sign, and sets the resources.</summary>
    public static void Build(World world, int particles)
    {
        world.Share<Pace>();
        world.SetResource(new Weather(Gravity: 9.81f, Drag: 0.02f, Wind: new Vector3(1.5f, 0, 0)));
        world.SetResource(new Playback(Speed: 1, particles));

        Entity fountains = Spawn(world, "Fountains");
        Entity[] nozzles =
        [
            AddNozzle(Spawn(world, "Great jet").AddTag("landmark"), 0, new Nozzle(true, Pattern.Column, 14, 0.5f)),
            AddNozzle(Spawn(world, "East spray"), 20, new Nozzle(true, Pattern.Cone, 8, 0.3f)),
            AddNozzle(Spawn(world, "West spiral"), -20, new Nozzle(true, Pattern.Spiral, 10, 0.2f)),
        ];
        Array.ForEach(nozzles, nozzle => nozzle.ChildOf(fountains));

        Entity visitors = Spawn(world, "Visitors");
        Entity stroller = Spawn(world, "Stroller").Add<Abstract>().Add(new Pace(1.4f));
        foreach (int number in Enumerable.Range(1, 6))
        {
            Entity visitor = Spawn(world, $"Visitor {number}").IsA(stroller).ChildOf(visitors)
                .Add(new Position(new Vector3(number * 5, 0, 30))).Add(new Visitor(nozzles[number % 3], 0));
            if (number % 3 == 0)
            {
                visitor.Add(new Knows(number), world.GetEntityByName($"Visitor {number - 1}"));
            }
        }

        // The explorer shows markup as the text that it is.
        Spawn(world, "<b>Sign</b>").AddTag("<i>rich text</i>").Add(new Position(new Vector3(0, 0, 25)))
            .Add(new Sign { Heading = "<u>Welcome</u> to the park", Rules = ["No swimming", "No coins"] });

        static Entity AddNozzle(Entity entity, float x, Nozzle nozzle) =>
            entity.Add(new Position(new Vector3(x, 0, 0))).Add(nozzle).Add(new Flow());
    }

    private static Entity Spawn(World world, string name)
    {
        Entity entity = world.Spawn();
        entity.Name = name;
        return entity;
    }
}

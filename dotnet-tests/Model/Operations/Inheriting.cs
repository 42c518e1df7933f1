namespace Ferrecs.Tests.Model;

internal sealed class SpawnBase : Operation
{
    protected override int MaxLockDepth => 0;

    protected override void Run(Simulation simulation, Dice dice)
    {
        Entity above = dice.OneIn(2) ? dice.Base() : default;
        string tag = dice.Tag();
        Entity entity = simulation.World.Spawn().Add<Abstract>().AddTag(tag);
        simulation.Spawned(entity, [], new Traits { IsAbstract = true, Tags = [tag] });
        simulation.Log($"{entity} is a base tagged {tag}");

        for (int left = dice.Below(5); left > 0; left--)
        {
            Slot slot = dice.SlotOf(dice.OneIn(3) ? Kind.Shared : dice.KindIn());
            WriteOne.To(simulation, entity, slot, dice.ValueFor(slot));
        }

        Instantiate.From(simulation, entity, above);
    }
}

internal sealed class Instantiate : Operation
{
    protected override int Weight => 5;

    public static void From(Simulation simulation, Entity entity, Entity prototype)
    {
        if (prototype != default)
        {
            simulation.Change(
                entity, $"is a {prototype}", () => entity.IsA(prototype), model => model.Inherit(entity, prototype));
        }
    }

    protected override void Run(Simulation simulation, Dice dice) => From(simulation, dice.Concrete(), dice.Base());
}

namespace Ferrecs.Tests.Model;

internal sealed class WriteThroughRef : Operation
{
    protected override void Run(Simulation simulation, Dice dice)
    {
        Entity entity = dice.Living();
        if (dice.HeldBy(entity) is Slot slot)
        {
            object value = slot.Kind.Value(dice.Below(1000));
            simulation.Log($"{entity} write {slot} = {value}");
            slot.Kind.Write(entity, slot.Match, value);
            simulation.Model[entity][slot] = value;
        }
    }
}

internal sealed class Blit : Operation
{
    protected override int Weight => 1;

    protected override void Run(Simulation simulation, Dice dice)
    {
        Slot slot = dice.SlotOf(dice.KindIn());
        object value = slot.Kind.Value(dice.Below(1000));
        simulation.Log($"blit {slot} = {value}");

        slot.Kind.Blit(simulation.World, slot.Match, value);

        foreach (Entity entity in simulation.Model.Entities.Where(entity => simulation.Model[entity].ContainsKey(slot)))
        {
            simulation.Model[entity][slot] = value;
        }
    }
}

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

internal sealed class WriteOne : Operation
{
    protected override int Weight => 5;

    public static void To(Simulation simulation, Entity entity, Slot slot, object value) => simulation.Change(
        entity,
        $"add or overwrite {slot} = {value}",
        () => slot.Kind.AddOrOverwrite(entity, slot.Match, value),
        model => model.Write(entity, slot, value));

    protected override void Run(Simulation simulation, Dice dice)
    {
        Entity entity = dice.Subject();
        Slot slot = dice.SlotOf(dice.HeldBy(entity)?.Kind is { } held && dice.OneIn(2) ? held : dice.KindIn());
        To(simulation, entity, slot, dice.ValueFor(slot));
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

        foreach (Entity entity in new Selection("main", [(Clause.Has, Pattern.Exactly(slot))]).In(simulation.Model))
        {
            simulation.Model.Write(entity, slot, value);
        }
    }
}

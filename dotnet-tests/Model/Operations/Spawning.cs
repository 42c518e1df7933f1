namespace Ferrecs.Tests.Model;

internal sealed class SpawnBare : Operation
{
    protected override void Run(Simulation simulation, Dice dice) => simulation.Spawned(simulation.World.Spawn(), []);
}

internal sealed class SpawnWithSeveral : Operation
{
    protected override void Run(Simulation simulation, Dice dice)
    {
        int number = dice.Below(1000);
        var cargo = new Holder($"#{number}", number);

        simulation.Spawned(
            simulation.World.SpawnWith(cargo, number, new Tag()),
            [
                new(new Slot(Kind.Cargo), cargo),
                new(new Slot(Kind.Number), number),
                new(new Slot(Kind.Mark), new Tag()),
            ]);
    }
}

internal sealed class SpawnFromTemplate : Operation
{
    protected override int Weight => 4;

    protected override void Run(Simulation simulation, Dice dice)
    {
        using EntityTemplate template = simulation.World.Template();
        Dictionary<Slot, object> components = [];
        for (int left = dice.Below(5); left > 0; left--)
        {
            Slot slot = dice.SlotOf(dice.KindIn());
            slot.Kind.Add(template, slot, components[slot] = dice.ValueFor(slot));
        }

        var entities = new Entity[dice.OneIn(15) ? 40 : dice.Below(4)];
        var text = new Slot(Kind.Text);
        bool ownTexts = !components.ContainsKey(text) && dice.OneIn(2);
        if (ownTexts)
        {
            template.Needs<string>().Spawn(entities, index => $"row {index}");
        }
        else
        {
            template.Spawn(entities);
        }

        for (int index = 0; index < entities.Length; index++)
        {
            simulation.Spawned(entities[index], ownTexts ? components.Append(new(text, $"row {index}")) : components);
        }
    }
}

internal sealed class Duplicate : Operation
{
    protected override int MaxLockDepth => 0;

    protected override void Run(Simulation simulation, Dice dice)
    {
        Entity original = dice.Living();
        simulation.Log($"{original} duplicate");

        Entity copy = original.Duplicate();

        simulation.Spawned(copy, simulation.Model[original].ToDictionary(
            held => held.Key.Target == original ? held.Key with { Target = copy } : held.Key,
            held => held.Value));
    }
}

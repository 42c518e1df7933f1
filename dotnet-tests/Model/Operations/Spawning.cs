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
            if (!components.Keys.Any(slot.Excludes))
            {
                slot.Kind.Add(template, slot, components[slot] = dice.ValueFor(slot));
            }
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
        PlainWorld model = simulation.Model;
        bool descendants = !dice.OneIn(3);
        simulation.Log($"{original} duplicate{(descendants ? " with descendants" : "")}");

        Entity root = original.Duplicate(descendants);

        Entity[] originals = descendants ? [.. model.SubtreeOf(original)] : [original];
        Entity[] made = [root, .. root.Descendants];
        Assert.Equal(originals.Length, made.Length);
        Dictionary<Entity, Entity> copies = originals.Zip(made).ToDictionary();
        foreach ((Entity source, Entity copy) in originals.Zip(made))
        {
            Traits traits = model.TraitsOf(source);
            simulation.Spawned(
                copy,
                model[source].ToDictionary(held => Retarget(held.Key), held => held.Value),
                traits with { Name = null, Base = copies.GetValueOrDefault(traits.Base, traits.Base) });
            model.Attach(copy, copies.GetValueOrDefault(traits.Parent, traits.Parent));
        }

        Slot Retarget(Slot slot) =>
            slot.Target is Entity target ? slot with { Target = copies.GetValueOrDefault(target, target) } : slot;
    }
}

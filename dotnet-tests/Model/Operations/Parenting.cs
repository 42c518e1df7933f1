namespace Ferrecs.Tests.Model;

/// <summary>The model has no parts, whose instances would be entities that it cannot name.</summary>
internal sealed class Attach : Operation
{
    protected override int Weight => 6;

    protected override void Run(Simulation simulation, Dice dice)
    {
        Entity child = dice.Concrete();
        PlainWorld future = simulation.Forecast();
        Entity present = future.IsAlive(child) ? future.TraitsOf(child).Parent : default;
        IEnumerable<Entity> concrete = future.Entities.Where(entity => !future.TraitsOf(entity).IsAbstract);
        Entity parent = dice.OneIn(6) ? default : dice.Pick(concrete.Except([present]).DefaultIfEmpty());

        simulation.Change(
            child,
            $"child of {parent}",
            () => _ = parent == default ? child.Unparent() : child.ChildOf(parent),
            model => model.Attach(child, parent));
    }
}

internal sealed class Cascade : Operation
{
    protected override int Weight => 3;

    protected override void Run(Simulation simulation, Dice dice)
    {
        PlainWorld model = simulation.Model;
        (Slot number, Slot text) = (new Slot(Kind.Number), new Slot(Kind.Text));
        simulation.Log("cascade");

        simulation.World.Stream<int, string>().Cascade(
            "root", (in string parent, in int local, ref string path) => path = $"{parent}/{local}");

        foreach (Entity entity in model.ChildrenOf(default).SelectMany(model.SubtreeOf))
        {
            if (model.TraitsOf(entity).IsSeenByQueries && new[] { number, text }.All(model[entity].ContainsKey))
            {
                model[entity][text] = $"{TextOf(model.TraitsOf(entity).Parent)}/{model[entity][number]}";
            }
        }

        object TextOf(Entity entity) =>
            entity == default ? "root" : model[entity].GetValueOrDefault(text) ?? TextOf(model.TraitsOf(entity).Parent);
    }
}

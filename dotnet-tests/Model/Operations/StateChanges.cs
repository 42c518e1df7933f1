namespace Ferrecs.Tests.Model;

internal sealed class Rename : Operation
{
    protected override void Run(Simulation simulation, Dice dice)
    {
        // It could decide whether a queued spawn or attachment fails, and so overturn the forecasts of later changes.
        if (simulation.IsLocked)
        {
            return;
        }

        Entity entity = dice.Subject();
        string? name = dice.Name();

        simulation.ChangeNow($"{entity} name {name}", () => entity.Name = name, model => model.Rename(entity, name));
    }
}

internal sealed class ChangeTag : Operation
{
    protected override int Weight => 4;

    protected override void Run(Simulation simulation, Dice dice)
    {
        (Entity entity, string tag, bool adds) = (dice.Concrete(), dice.Tag(), !dice.OneIn(3));

        simulation.Change(
            entity,
            $"{(adds ? "tag" : "untag")} {tag}",
            () => _ = adds ? entity.AddTag(tag) : entity.RemoveTag(tag),
            model => model.Edit(entity, old => old with { Tags = adds ? old.Tags.Add(tag) : old.Tags.Remove(tag) }));
    }
}

internal sealed class SetActive : Operation
{
    protected override int Weight => 3;

    protected override void Run(Simulation simulation, Dice dice)
    {
        (Entity entity, bool active) = (dice.Concrete(), dice.OneIn(2));

        simulation.Change(
            entity,
            $"active = {active}",
            () => entity.IsActive = active,
            model => model.Edit(entity, traits => traits with { IsActive = active }));
    }
}

internal sealed class SetEnabled : Operation
{
    protected override int Weight => 4;

    protected override void Run(Simulation simulation, Dice dice)
    {
        (Entity entity, bool enabled) = (dice.Concrete(), dice.OneIn(3));
        Kind kind = dice.HeldBy(entity)?.Kind ?? dice.KindIn();

        simulation.ChangeNow(
            $"{entity} enabled {kind} = {enabled}",
            () => kind.SetEnabled(entity, enabled),
            model => model[entity].ContainsKey(new Slot(kind)) ? model.Edit(entity, Switch) : Outcome.Invalid);

        Traits Switch(Traits old) =>
            old with { SwitchedOff = enabled ? old.SwitchedOff.Remove(kind) : old.SwitchedOff.Add(kind) };
    }
}

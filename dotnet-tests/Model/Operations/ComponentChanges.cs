namespace Ferrecs.Tests.Model;

internal sealed class AddOne : Operation
{
    protected override int Weight => 16;

    protected override void Run(Simulation simulation, Dice dice)
    {
        Entity entity = dice.Subject();
        Slot slot = dice.SlotOf(dice.KindIn());
        object value = dice.ValueFor(slot);
        bool isSound = simulation.IsSound(model => model.Add(entity, (slot, value)));

        simulation.Change(
            entity,
            $"add {slot} = {value}",
            dice.OneIn(4) ? () => entity.Set(value, slot.Match) : () => slot.Kind.Add(entity, slot, value),
            model => isSound ? model.AddIdly(entity, slot, value) : model.Add(entity, (slot, value)));
    }
}

internal sealed class RemoveOne : Operation
{
    protected override int Weight => 6;

    protected override void Run(Simulation simulation, Dice dice)
    {
        Entity entity = dice.Subject();
        Slot held = dice.HeldBy(entity) ?? new Slot(dice.KindIn());
        Pattern pattern = dice.OneIn(3) ? dice.PatternOf(held.Kind) : Pattern.Exactly(held);
        RemoveConflict mode = dice.Pick(Enum.GetValues<RemoveConflict>());
        bool isSound = simulation.IsSound(model => model.Remove(entity, mode, pattern));

        simulation.Change(
            entity,
            $"remove {pattern} {mode}",
            mode == RemoveConflict.Strict
                ? () => held.Kind.Remove(entity, pattern.Match)
                : () => held.Kind.RemoveIfPresent(entity, pattern.Match),
            model => model.Remove(entity, isSound ? RemoveConflict.Allow : mode, pattern));
    }
}

internal sealed class AddSeveral : Operation
{
    protected override void Run(Simulation simulation, Dice dice)
    {
        Entity entity = dice.Subject();
        int seed = dice.Below(1000);
        (string text, Position place, byte octet) = ($"#{seed}", new Position(seed), (byte)seed);

        simulation.Change(
            entity,
            $"add all String, Position, Byte = {seed}",
            () => entity.AddAll(text, place, octet),
            model =>
                model.Add(
                    entity, (new Slot(Kind.Text), text), (new Slot(Kind.Place), place), (new Slot(Kind.Octet), octet)));
    }
}

internal sealed class RemoveSeveral : Operation
{
    protected override void Run(Simulation simulation, Dice dice)
    {
        Entity entity = dice.Subject();
        RemoveConflict mode = dice.Pick(Enum.GetValues<RemoveConflict>());
        Pattern[] both = [Pattern.Exactly(new Slot(Kind.Number)), Pattern.Exactly(new Slot(Kind.Cargo))];
        bool isSound = simulation.IsSound(model => model.Remove(entity, mode, both));

        simulation.Change(
            entity,
            $"remove all Int32, Holder {mode}",
            () => entity.RemoveAll<int, Holder>(mode),
            model => model.Remove(entity, isSound ? RemoveConflict.Allow : mode, both));
    }
}

internal sealed class SubmitBatch : Operation
{
    protected override int Weight => 4;

    protected override void Run(Simulation simulation, Dice dice)
    {
        Selection selection = dice.Terms();
        Slot added = dice.SlotOf(dice.KindIn(selection.Aspect));
        object value = dice.ValueFor(added);
        Pattern removed = dice.PatternOf(dice.KindIn(selection.Aspect));
        AddConflict mode = dice.OneIn(2) ? AddConflict.Preserve : AddConflict.Replace;
        bool removes = !dice.OneIn(3);
        bool adds = !removes || (!removed.Selects(added) && dice.OneIn(2));

        using Batch batch = selection.Compile(simulation.World).Batch(mode, RemoveConflict.Allow);
        if (adds)
        {
            added.Kind.Add(batch, added, value);
        }

        if (removes)
        {
            removed.Kind.Remove(batch, removed.Match);
        }

        string description = $"batch on {selection}:"
            + (adds ? $" {mode} {added} = {value}" : "")
            + (removes ? $" remove {removed}" : "");
        simulation.HasQueuedBatch = simulation.IsLocked;
        simulation.Change(description, batch.Submit, model =>
        {
            foreach (Entity entity in selection.In(model))
            {
                model.Remove(entity, RemoveConflict.Allow, removes ? [removed] : []);
                if (adds && (mode == AddConflict.Replace || !model[entity].ContainsKey(added)))
                {
                    model.Write(entity, added, value);
                }
            }

            return Outcome.Applied;
        });
    }
}

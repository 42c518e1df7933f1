namespace Ferrecs.Tests.Model;

internal sealed class StepsUnderLock : Operation
{
    protected override int Weight => 4;

    protected override int MaxLockDepth => 1;

    protected override void Run(Simulation simulation, Dice dice) => simulation.Locked("lock", () =>
    {
        using World.WorldLock held = simulation.World.Lock();
        for (int left = dice.Below(10); left > 0; left--)
        {
            Step(simulation, dice);
        }
    });
}

/// <summary>
/// Writes through the callback's refs after other operations have run, which must not have moved them.
/// </summary>
internal sealed class StepsInsideFor : Operation
{
    protected override int Weight => 3;

    protected override int MaxLockDepth => 1;

    protected override void Run(Simulation simulation, Dice dice) => simulation.Locked("for", () =>
    {
        int left = dice.Below(8);
        simulation.World.Stream<int>().For((in EntityRef self, ref int number) =>
        {
            for (; left > 0 && !dice.OneIn(3); left--)
            {
                Step(simulation, dice);
            }

            simulation.Model[self.Entity][new Slot(Kind.Number)] = ++number;
        });
    });
}

internal sealed class ChangesInsideJob : Operation
{
    protected override void Run(Simulation simulation, Dice dice) => simulation.Locked("job", () =>
    {
        var slot = new Slot(Kind.Cargo);
        var cargo = new Holder("from a job", dice.Below(1000));
        simulation.World.Stream<int>().Job((in EntityRef self, ref int _) =>
        {
            Entity entity = self;
            lock (simulation)
            {
                simulation.Change(
                    entity,
                    $"add {slot} = {cargo}",
                    () => entity.Add(cargo),
                    model => model.Add(entity, (slot, cargo)));
            }
        });
    });
}

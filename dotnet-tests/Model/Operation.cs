namespace Ferrecs.Tests.Model;

/// <summary>
/// One kind of step in a random sequence. Every subclass in this assembly takes part; none is listed anywhere.
/// </summary>
internal abstract class Operation
{
    private static readonly Lazy<Operation[]> Weighted = new(() =>
    [
        .. typeof(Operation).Assembly.GetTypes()
            .Where(type => type.IsSubclassOf(typeof(Operation)) && !type.IsAbstract)
            .OrderBy(type => type.FullName, StringComparer.Ordinal)
            .Select(type => (Operation)Activator.CreateInstance(type)!)
            .SelectMany(operation => Enumerable.Repeat(operation, operation.Weight)),
    ]);

    /// <summary>How often this operation is picked, relative to the others.</summary>
    protected virtual int Weight => 2;

    /// <summary>The most locks that may be held when this operation starts.</summary>
    protected virtual int MaxLockDepth => int.MaxValue;

    /// <summary>Runs one operation that fits the current state, then compares the world with its model.</summary>
    public static void Step(Simulation simulation, Dice dice)
    {
        Operation next = dice.Pick(Weighted.Value.Where(operation => simulation.LockDepth <= operation.MaxLockDepth));
        next.Run(simulation, dice);
        Invariants.Check(simulation.World);
        Agreement.Check(simulation);
    }

    protected abstract void Run(Simulation simulation, Dice dice);
}

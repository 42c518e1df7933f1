namespace Ferrecs.Tests.Model;

internal sealed class Collect : Operation
{
    protected override void Run(Simulation simulation, Dice dice)
    {
        simulation.Log("GC");
        if (simulation.IsLocked)
        {
            Expect.Invalid(simulation.World.GC);
        }
        else
        {
            simulation.World.GC();
        }
    }
}

internal sealed class WatchQuery : Operation
{
    protected override void Run(Simulation simulation, Dice dice)
    {
        Selection selection = dice.Terms();
        Query query = selection.Compile(simulation.World);
        bool disposed = dice.OneIn(5);
        simulation.Log($"watch {selection}{(disposed ? ", disposed" : "")}");
        if (disposed)
        {
            query.Dispose();
        }

        simulation.Watched.Enqueue((selection, query));
        if (simulation.Watched.Count > 5)
        {
            simulation.Watched.Dequeue();
        }
    }
}

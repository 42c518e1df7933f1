namespace Ferrecs.Tests.Model;

/// <summary>Observers come and go, since watched and unwatched types take different paths.</summary>
internal sealed class ToggleObservers : Operation
{
    protected override int Weight => 5;

    protected override int MaxLockDepth => 0;

    protected override void Run(Simulation simulation, Dice dice)
    {
        // Whether an instance that dies with its base first gets a copy of a shared value is not defined.
        Kind kind = dice.Pick(Kind.All.Except([Kind.Shared]));
        if (simulation.Observers.Remove(kind, out ObserverHandle[]? handles))
        {
            simulation.Log($"stop observing {kind}");
            Array.ForEach(handles, handle => handle.Dispose());
        }
        else
        {
            simulation.Log($"observe {kind}");
            simulation.Observers.Add(kind, kind.Observe(simulation.World, simulation.Heard.Add));
        }
    }
}

namespace Ferrecs.Tests.Model;

/// <summary>Records random commands, on entities and on the buffer's placeholders, and flushes them.</summary>
internal sealed class FlushBuffer : Operation
{
    protected override int Weight => 8;

    protected override void Run(Simulation simulation, Dice dice)
    {
        // A flush that throws returns no map, so the model could not learn its entities. Under a lock it does not
        // throw, but there a batch that is already queued could add to the entities before their spawns run.
        bool spawns = !simulation.HasQueuedBatch && !dice.OneIn(3);
        using var script = new Script(simulation, dice, mayFail: !spawns || simulation.IsLocked);
        for (int left = dice.Below(8); left > 0; left--)
        {
            if (spawns && dice.OneIn(3))
            {
                script.RecordSpawn();
            }
            else
            {
                script.RecordChange();
            }
        }

        script.Flush();
    }
}

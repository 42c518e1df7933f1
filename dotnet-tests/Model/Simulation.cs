namespace Ferrecs.Tests.Model;

/// <summary>A real world and its model, kept in step: every change goes to both, and must end the same way.</summary>
internal sealed class Simulation : IDisposable
{
    private readonly List<Func<PlainWorld, Outcome>> _queue = [];
    private readonly List<string> _log = [];

    public Simulation()
    {
        foreach (IGrouping<string, Kind> owned in Kind.All.GroupBy(kind => kind.Aspect))
        {
            (owned.Key == "main" ? World.Main : World.AddAspect(owned.Key)).Owns([.. owned.Select(kind => kind.Type)]);
        }

        World.ConfigureRelation<Likes>(RelationCleanup.Despawn);
        World.ConfigureRelation<Velocity>(RelationCleanup.Remove, exclusive: true);
        World.Share<Health>();
    }

    /// <summary>Has no spare capacity, so that indices are reused at once.</summary>
    public World World { get; } = new(0);

    /// <summary>What the world should show now, without the queued changes.</summary>
    public PlainWorld Model { get; } = new();

    /// <summary>Every handle ever spawned, dead ones included.</summary>
    public List<Entity> Handles { get; } = [];

    /// <summary>Entities on which <c>TryDespawn</c> succeeded under the current lock.</summary>
    public HashSet<Entity> Forgiven { get; } = [];

    /// <summary>Queries compiled earlier, which must stay correct.</summary>
    public Queue<(Selection Selection, Query Query)> Watched { get; } = [];

    public Dictionary<Kind, ObserverHandle[]> Observers { get; } = [];

    /// <summary>What the observers have reported since the last comparison with the model.</summary>
    public List<Event> Heard { get; } = [];

    /// <summary>Whether the world has been locked since the last comparison of events.</summary>
    public bool WasLocked { get; set; }

    public bool HasQueuedBatch { get; set; }

    public bool HasQueuedBuffer { get; set; }

    public int LockDepth { get; private set; }

    public bool IsLocked => LockDepth > 0;

    public string History => string.Join(Environment.NewLine, _log);

    public void Dispose() => World.Dispose();

    public void Log(string line) => _log.Add(new string(' ', 2 * LockDepth) + line);

    /// <summary>What the world would hold if the queue were applied now.</summary>
    public PlainWorld Forecast()
    {
        PlainWorld future = Model.Clone();
        _queue.ForEach(change => change(future));
        return future;
    }

    /// <summary>
    /// Whether a change would succeed now. If so, it is skipped once earlier ones leave it nothing to do.
    /// </summary>
    public bool IsSound(Func<PlainWorld, Outcome> change) => change(Model.Clone()) == Outcome.Applied;

    /// <summary>Records a spawn, which is immediate even under a lock.</summary>
    public void Spawned(Entity entity, IEnumerable<KeyValuePair<Slot, object>> components, Traits? traits = null)
    {
        Log($"spawned {entity} {string.Join(' ', components)}");
        Assert.DoesNotContain(entity, Handles);
        Handles.Add(entity);
        Model.Spawn(entity, components, traits);
    }

    /// <summary>Makes a change that is immediate even under a lock.</summary>
    public void ChangeNow(string description, Action real, Func<PlainWorld, Outcome> modelled)
    {
        Log(description);
        Expects(modelled(Model), Record.Exception(real));
        Model.Collateral.Clear();
    }

    /// <summary>Makes a change that a lock defers.</summary>
    public void Change(string description, Action real, Func<PlainWorld, Outcome> modelled)
    {
        if (IsLocked)
        {
            Log(description);
            real();
            _queue.Add(modelled);
        }
        else
        {
            ChangeNow(description, real, modelled);
        }
    }

    /// <summary>Makes a change to one entity, which an earlier <c>TryDespawn</c> cancels.</summary>
    public void Change(Entity entity, string description, Action real, Func<PlainWorld, Outcome> modelled) =>
        Change($"{entity} {description}", real, Forgiven.Contains(entity) ? _ => Outcome.Applied : modelled);

    /// <summary>Runs <paramref name="locking"/>, which takes a lock on the world and releases it.</summary>
    public void Locked(string description, Action locking)
    {
        Log(description);
        WasLocked = true;
        LockDepth++;
        Exception? thrown = Record.Exception(locking);
        LockDepth--;

        List<Outcome> outcomes = [];
        if (!IsLocked)
        {
            outcomes.AddRange(_queue.Select(change => change(Model)));
            _queue.Clear();
            Forgiven.Clear();
            Model.Collateral.Clear();
            (HasQueuedBatch, HasQueuedBuffer) = (false, false);
        }

        Expects(outcomes.Find(outcome => outcome != Outcome.Applied), thrown);
    }

    private static void Expects(Outcome outcome, Exception? thrown)
    {
        Type? expected = outcome switch
        {
            Outcome.Invalid => typeof(InvalidOperationException),
            Outcome.Dead => typeof(ObjectDisposedException),
            Outcome.NameTaken => typeof(ArgumentException),
            _ => null,
        };
        Assert.True(
            expected == thrown?.GetType(),
            $"Expected {expected?.Name ?? "success"}, got {thrown?.ToString() ?? "success"}");
    }
}

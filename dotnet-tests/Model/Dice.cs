namespace Ferrecs.Tests.Model;

/// <summary>Picks the arguments of an operation, leaning towards ones that hit something.</summary>
internal sealed class Dice(Simulation simulation, int seed)
{
    public static readonly string[] Names = ["", "Ann", "Bob", "Cy", "Di", "Ed"];

    private readonly Random _random = new(seed);

    public int Below(int limit) => _random.Next(limit);

    public bool OneIn(int odds) => Below(odds) == 0;

    public T Pick<T>(IEnumerable<T> choices)
    {
        T[] all = [.. choices];
        return all[Below(all.Length)];
    }

    /// <summary>A living entity, spawned if there is none.</summary>
    public Entity Living()
    {
        if (simulation.Model.Entities.Count == 0)
        {
            simulation.Spawned(simulation.World.Spawn(), []);
        }

        return Pick(simulation.Model.Entities);
    }

    /// <summary>Usually a living entity; now and then, while unlocked, any handle ever spawned.</summary>
    public Entity Subject() =>
        !simulation.IsLocked && simulation.Handles.Count > 0 && OneIn(10) ? Pick(simulation.Handles) : Living();

    /// <summary>A living entity that is not abstract, spawned if there is none.</summary>
    public Entity Concrete()
    {
        PlainWorld model = simulation.Model;
        IEnumerable<Entity> all = model.Entities.Where(entity => !model.TraitsOf(entity).IsAbstract);
        if (!all.Any())
        {
            simulation.Spawned(simulation.World.Spawn(), []);
        }

        return Pick(all);
    }

    /// <summary>An abstract entity with no despawn queued, or the default if there is none.</summary>
    public Entity Base()
    {
        PlainWorld future = simulation.Forecast();
        return Pick(future.Entities.Where(entity => future.TraitsOf(entity).IsAbstract).DefaultIfEmpty());
    }

    public string? Name() => OneIn(3) ? null : Pick(Names);

    public string Tag() => $"tag {Below(3)}";

    public Kind KindIn(string? aspect = null) => Pick(Kind.All.Where(kind => aspect is null || kind.Aspect == aspect));

    /// <summary>Targets are few, so that entities share them, and none has a despawn queued.</summary>
    public Slot SlotOf(Kind kind)
    {
        if (kind == Kind.Squad && !OneIn(3))
        {
            return new Slot(kind, Linked: new Team($"squad {Below(3)}"));
        }

        Entity[] targets = kind != Kind.Shared && OneIn(3) ? [.. simulation.Forecast().Entities.Take(4)] : [];
        return targets.Length > 0 ? new Slot(kind, Pick(targets)) : new Slot(kind);
    }

    public object ValueFor(Slot slot) => slot.Linked ?? slot.Kind.Value(Below(1000));

    public Pattern PatternOf(Kind kind) => OneIn(3) ? Pick(Pattern.Wildcards(kind)) : Pattern.Exactly(SlotOf(kind));

    /// <summary>One of the entity's components, if it has any.</summary>
    public Slot? HeldBy(Entity entity) =>
        simulation.Model.IsAlive(entity) && simulation.Model[entity].Count > 0
            ? Pick(simulation.Model[entity].Keys)
            : null;

    public Selection Terms()
    {
        string aspect = KindIn().Aspect;
        return new Selection(aspect, [.. Enumerable.Range(0, 1 + Below(3)).Select(_ => Term())]);

        (Clause, Pattern) Term() => (Pick(Enum.GetValues<Clause>()), PatternOf(KindIn(aspect)));
    }
}
